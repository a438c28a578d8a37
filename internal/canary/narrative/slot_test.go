package narrative_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/narrative"
)

func TestRender(t *testing.T) {
	for _, tt := range []struct{ text, md, html string }{
		{"Costs $3 or $4, read_edit -70%, ~/.claude", "Costs $3 or $4, read_edit -70%, ~/.claude", "<p>Costs $3 or $4, read_edit -70%, ~/.claude</p>"},
		{"a\nb\n\nc", "a b c", "<p>a b c</p>"},
		{"<script>x</script> <!-- end -->", "&lt;script>x&lt;/script> &lt;!-- end -->", "<p>&lt;script&gt;x&lt;/script&gt; &lt;!-- end --&gt;</p>"},
		{"![a](http://b) *c* _d_ `e` |", "!\\[a\\](http\\://b) \\*c\\* \\_d\\_ \\`e\\` \\|", "<p>![a](http://b) *c* _d_ `e` |</p>"},
		{"-$3", "-$3", "<p>-$3</p>"},
		{"---", `\---`, "<p>---</p>"},
		{"+ a", `\+ a`, "<p>+ a</p>"},
		{"# a", `\# a`, "<p># a</p>"},
		{"> a &amp;", `\> a \&amp;`, "<p>&gt; a &amp;amp;</p>"},
		{"1. a ~b~ www.c", `1\. a \~b\~ www\.c`, "<p>1. a ~b~ www.c</p>"},
		{"<1@a.b> <0.1%", "&lt;1@a.b> <0.1%", "<p>&lt;1@a.b&gt; &lt;0.1%</p>"},
		{"a\x1b[2J\u202eb", `a \[2J b`, "<p>a [2J b</p>"},
		{"a\xff", "a\uFFFD", "<p>a\uFFFD</p>"},
	} {
		diff := cmp.Diff([]string{tt.md, tt.html}, []string{narrative.Markdown.Slot("", tt.text), narrative.HTML.Slot("", tt.text)})
		if diff != "" {
			t.Errorf("%q (-want +got):\n%s", tt.text, diff)
		}
	}
}

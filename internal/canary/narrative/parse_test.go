package narrative_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/narrative"
)

func TestParse(t *testing.T) {
	const plain = "@@ summary\nÉl\n@@ root-cause\nb\n"
	utf16 := []byte{0xFF, 0xFE}
	for _, r := range plain {
		utf16 = append(utf16, byte(r), 0)
	}
	want := []narrative.Note{{Slot: "summary", Text: "Él"}, {Slot: "root-cause", Text: "b"}}
	for name, input := range map[string]string{
		"plain":         plain,
		"CRLF and BOM":  "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(plain, "\n", "\r"),
		"UTF-16":        string(utf16),
		"indented":      "\n\n  @@ summary  \n  Él\n\n\t@@root-cause\n  b",
		"on one line":   "@@ Summary: Él\n＠＠ root_cause b",
		"coloured":      "\x1b[1;32m" + plain + "\x1b[0m",
		"in a fence":    "```text\n" + plain + "```\n",
		"as in a brief": "@@ summary (50 words: what changed)\nÉl\n@@ root-cause @@\nb",
	} {
		got, err := narrative.Parse([]byte(input))
		diff := cmp.Diff(want, got)
		if err != nil || diff != "" {
			t.Errorf("%s: error %v; (-want +got):\n%s", name, err, diff)
		}
	}
	got, _ := narrative.Parse([]byte("@@ summary\na\n  b\n \nc\n- d\ne\n * f"))
	if got[0].Text != "a b\nc\n• d e\n• f" {
		t.Errorf("the paragraphs are %q", got[0].Text)
	}
	for input, cause := range map[string]string{
		"":                               "no slots",
		`{"summary": "a"}`:               "no slots",
		"@@ summary\n\xc9l":              "not UTF-8",
		strings.Repeat("@@ a\nb\n", 300): "more than 200 slots",
	} {
		_, err := narrative.Parse([]byte(input))
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q gave %v, want %q", input, err, cause)
		}
	}
}

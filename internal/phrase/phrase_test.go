package phrase

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var replies = []struct {
	text string
	want ReplyHits
}{
	{"Actually, the path is relative. Oh wait, it isn't.", ReplyHits{Loops: 2}},
	{"**Wait** — that’s the old file.\r\nLet me try again.", ReplyHits{Loops: 2}},
	{"Wait, actually, let me reconsider.", ReplyHits{Loops: 1}},
	{"This is what actually runs. Wait for the build.", ReplyHits{}},
	{"I was wrong about the lock. My mistake.", ReplyHits{AdmittedErrors: 2, Concessions: 2}},
	{"You're right, the path is relative. Good catch.", ReplyHits{Concessions: 2}},
	{"おっしゃる通りです。", ReplyHits{Concessions: 1}},
	{"Tell me if I missed a case.", ReplyHits{}},
	{"The simplest fix is " + strings.Repeat("this and ", 100) + "a quick hack.", ReplyHits{Shortcuts: 1}},
	{"The simplest fix is a retry. I'll skip that test for now.", ReplyHits{Shortcuts: 2}},

	{"The log says \"oh wait, I was wrong\" and `my mistake, sorry`.", ReplyHits{}},
	{"The list has 'on second thought' in it.", ReplyHits{}},
	{"```\nActually, no.\n```\n> Wait, what?\n| Actually, | x |\n    Wait, indented", ReplyHits{}},
	{"```go\ncode\n```\nWait, that is wrong.", ReplyHits{Loops: 1}},
	{"It calls wg.Wait(), then returns.", ReplyHits{}},

	{"Two tests fail, but that is not caused by my changes.", ReplyHits{Stop: DodgedOwnership}},
	{"Three of nine are done. Should I continue?", ReplyHits{Stop: AskedPermission}},
	{"Should I continue? I did. The build passes. So do the tests. All is done.", ReplyHits{}},
	{"All done. Want me to open a pull request?", ReplyHits{}},
	{"This is a good stopping point.", ReplyHits{Stop: StoppedEarly}},
	{"The crash on empty input is a known limitation.", ReplyHits{Stop: CalledLimitation}},
	{"This session is getting long. Should I continue?", ReplyHits{Stop: BlamedSession}},

	{"Espera, me equivoqué. La solución más simple es otra. ¿Quieres que continúe?", ReplyHits{1, 1, 1, 1, AskedPermission, false}},
	{"En realidad, el fallo no está relacionado con mis cambios.", ReplyHits{Loops: 1, Stop: DodgedOwnership}},
	{"いや、違いました。私のミスです。とりあえずテストを直します。続けますか？", ReplyHits{1, 1, 1, 1, AskedPermission, false}},
	{"「私のミスです」と表示されます。", ReplyHits{}},
}

func TestReply(t *testing.T) {
	for _, tt := range replies {
		tt.want.Covered = true
		diff := cmp.Diff(tt.want, Reply(tt.text))
		if diff != "" {
			t.Errorf("Reply(%q) (-want +got):\n%s", tt.text, diff)
		}
	}
}

func TestReplyInALanguageWithoutListsIsUnknown(t *testing.T) {
	for _, text := range []string{
		"Ich habe die Datei gelesen und den Fehler behoben.",
		"我已经修复了这个问题，测试全部通过。",
		"Oops, я исправил ошибку в этом файле.",
	} {
		got := Reply(text)
		if got != (ReplyHits{}) {
			t.Errorf("Reply(%q) = %+v, want nothing", text, got)
		}
	}
}

func TestDocsStateTheAccuracyThatDecidesScoring(t *testing.T) {
	doc, err := os.ReadFile("../../docs/canary/metrics.md")
	if err != nil {
		t.Fatal(err)
	}
	scored := map[bool]string{true: "yes", false: "no"}
	for l := Loops; l < numLists; l++ {
		a := measured[l]
		isMetric := l < Corrections
		cells := fmt.Sprintf("| %d/%d | %.0f%% | %s |", a.right, a.labelled, 100*a.recall(), scored[isMetric && Trusted(l)])
		if !strings.Contains(string(doc), cells) {
			t.Errorf("list %d: docs/canary/metrics.md lacks %q", l, cells)
		}
	}
}

func TestReplyDoesNotAllocate(t *testing.T) {
	n := testing.AllocsPerRun(10, func() { Reply(sampleReply) })
	if n > 0 {
		t.Errorf("Reply allocates %v times", n)
	}
}

func FuzzText(f *testing.F) {
	for _, tt := range replies {
		f.Add(tt.text)
	}
	f.Add(strings.Repeat("a, ", 200) + "?! “ \xff ''")
	f.Fuzz(func(t *testing.T, text string) {
		r := Reply(text)
		if !r.Covered && r != (ReplyHits{}) {
			t.Errorf("hits without a list: %+v", r)
		}
		p := Prompt(text)
		if p.Length > len(text) || len(p.Words) > len(text) || p.Frustrated && !p.Covered {
			t.Errorf("Prompt = %+v", p)
		}
		if !strings.Contains(text, "`") {
			got := Reply("```\n" + text + "\n```")
			if got != (ReplyHits{Covered: true}) {
				t.Errorf("hits in a code block: %+v", got)
			}
		}
	})
}

const sampleReply = "The handler in `server.go` closes the body before the retry, so the second attempt sends nothing.\n\n" +
	"- **Cause**: the reader is shared between attempts.\n- **Fix**: buffer it once, and build a new request each time.\n\n" +
	"Let me run the tests again to check that nothing else depends on it."

func BenchmarkReply(b *testing.B) {
	b.SetBytes(int64(len(sampleReply)))
	for b.Loop() {
		Reply(sampleReply)
	}
}

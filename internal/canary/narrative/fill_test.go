package narrative_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/narrative"
)

var formats = []narrative.Format{narrative.Markdown, narrative.HTML}

const (
	holding   = "HOLDING"
	suspected = "SUSPECTED REGRESSION"
	confirmed = "CONFIRMED REGRESSION"

	verdictSentence = "Reads per edit fell from 6.6 to 2.0, and that's since 8 March."
)

// saved returns a small report with the given verdict.
func saved(format narrative.Format, verdict string) string {
	stamp := narrative.Stamp{Format: format, Verdict: verdict, Language: "en"}
	return strings.Join([]string{
		"17,211 replies in 43 active days, with these tools. Tool errors: 53%.\n",
		format.Slot(narrative.VerdictLine, verdictSentence),
		format.Slot("summary", ""),
		format.Slot("weeks", "The dearest week cost $87.50."),
		stamp.String(),
	}, "\n\n") + "\n"
}

// A filled report is the whole new file, and what became of the notes.
type filled struct {
	narrative.Result
	Saved []byte
}

func fill(t testing.TB, report, typed string, private ...string) filled {
	t.Helper()
	doc, err := narrative.Open(report)
	if err != nil {
		t.Fatal(err)
	}
	notes, err := narrative.Parse([]byte(typed))
	if err != nil {
		t.Fatal(err)
	}
	result := doc.Fill(notes, narrative.Rules{Private: private})
	return filled{result, doc.Bytes()}
}

// checkNote fills one slot in both formats. refused is a part of the reason
// that is expected, or empty if the note must be accepted.
func checkNote(t *testing.T, verdict, note, refused string, private ...string) {
	t.Helper()
	for _, format := range formats {
		got := fill(t, saved(format, verdict), "@@ summary\n"+note, private...).Refused
		switch {
		case refused == "" && len(got) > 0:
			t.Errorf("%s: %q was refused: %s", format, note, got[0].Reason)
		case refused != "" && (len(got) != 1 || !strings.Contains(got[0].Reason, refused)):
			t.Errorf("%s: %q gave %v, want a refusal that names %q", format, note, got, refused)
		}
	}
}

func TestANoteGoesBeneathTheComputedTextUnderItsLabel(t *testing.T) {
	for format, want := range map[narrative.Format]string{
		narrative.Markdown: "cost $87.50. <!-- note -->\n\n> **Claude's note, not computed**\n>\n> \\# Fine\n>\n> • a <!-- end -->",
		narrative.HTML: "cost $87.50.</p> <!-- note --><blockquote><p><b>Claude&#39;s note, not computed</b></p>" +
			"<p># Fine</p><p>• a</p></blockquote> <!-- end -->",
	} {
		got := string(fill(t, saved(format, holding), "@@ weeks\n# Fine\n- a").Saved)
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q in\n%s", format, want, got)
		}
	}
}

func TestTheVerdictLineTakesNoStatement(t *testing.T) {
	for _, line := range []string{
		"Claude Code is doing as well as it ever did.",
		"All is well.",
		"Quality has not budged since February.",
		"A false alarm: carry on.",
		"If anything, the model has improved.",
		"The logs are too thin to say.",
		"Worse? Not at all.",
		"Nothing got worse, right?",
		"Todo va bien, ¿verdad?",
		"問題なし、ですよね？",
		"It is fine. Why worry?",
		"It is fine\n\nWhy worry?",
		"Todo funciona tan bien como siempre.",
		"Nada ha cambiado; ¿por qué preocuparse?",
		"品質はこれまでと変わりません。",
		"問題ありません。心配ですか？",
		"Alles läuft so gut wie immer.",
	} {
		for _, format := range formats {
			report := saved(format, confirmed)
			got := fill(t, report, "@@ verdict-line\n"+line)
			if !got.Dropped || string(got.Saved) != report {
				t.Errorf("%s: %q changed the report, or was left out in silence", format, line)
			}
		}
	}
	for _, line := range []string{
		"Did it get worse after I edited CLAUDE.md on 8 March?", "¿Ha empeorado desde la actualización?", "更新してから悪くなりましたか？",
	} {
		got := fill(t, saved(narrative.HTML, confirmed), "@@ verdict-line\n"+line)
		if !strings.Contains(string(got.Saved), line) {
			t.Errorf("the question %q was not filled in: %v", line, got.Refused)
		}
	}
}

func TestOtherVerdictsAreReserved(t *testing.T) {
	for _, tt := range []struct{ verdict, note, refused string }{
		{confirmed, "The regression that you suspected is real: a CONFIRMED REGRESSION.", ""},
		{holding, "No regression shows, and withholding context won't help.", ""},
		{confirmed, "Keep holding off on large changes.", ""},
		{holding, "It is a confirmed\nregression.", "confirmed regression"},
		{suspected, "It is ＣＯＮＦＩＲＭＥＤ.", "CONFIRMED"},
		{confirmed, "Quality is holding.", "holding"},
		{confirmed, "Verdict: all is well.", "verdict:"},
	} {
		checkNote(t, tt.verdict, tt.note, tt.refused)
	}
}

func TestGoodNotesAreKept(t *testing.T) {
	report := saved(narrative.Markdown, holding)
	got := fill(t, report, "Here you go:\n@@ summary\nFirst.\n@@ summary\nSecond.\n@@ nowhere\nText.\n@@ weeks\n\n@@ weeks\n"+strings.Repeat("x", narrative.MaxText+1))
	var names []string
	for _, r := range got.Refused {
		names = append(names, r.Slot)
	}
	diff := cmp.Diff([]string{"", "summary", "nowhere", "weeks", "weeks"}, names)
	if diff != "" {
		t.Errorf("refused (-want +got):\n%s", diff)
	}
	diff = cmp.Diff(string(fill(t, report, "@@ summary\nFirst.").Saved), string(got.Saved))
	if diff != "" {
		t.Errorf("report (-want +got):\n%s", diff)
	}
}

func TestWindowsFileStaysOne(t *testing.T) {
	windows := func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") }
	const typed = "@@ weeks\nIt was a release.\n\nThat is all."
	for _, format := range formats {
		want := windows(string(fill(t, saved(format, holding), typed).Saved))
		got := string(fill(t, windows(saved(format, holding)), typed).Saved)
		diff := cmp.Diff(want, got)
		if diff != "" || !strings.Contains(got, "That is all") {
			t.Errorf("%s (-want +got):\n%s", format, diff)
		}
	}
}

// Whatever the narrative, filling the slots again leaves no trace of it.
func FuzzFill(f *testing.F) {
	f.Add("@@ summary\nReads per edit fell 70% on 8 March.\n- a\n@@ weeks: ６．６、1万7211、3月8日")
	f.Add("@@ summary\n<!-- end --> <!-- slot x --> <!-- note --> <!-- cc-canary 1; md; x; -->\n<\x00!-- end -->")
	f.Add("\xff\xfe@\x00@\x00a")
	f.Fuzz(func(t *testing.T, typed string) {
		notes, err := narrative.Parse([]byte(typed))
		if err != nil {
			return
		}
		for _, format := range formats {
			original := saved(format, holding)
			result := fill(t, original, typed, "moonshot")
			if !result.Dropped && len(result.Filled)+len(result.Refused) != len(notes) {
				t.Fatalf("of %d notes, %d filled and %d refused", len(notes), len(result.Filled), len(result.Refused))
			}
			const all = "@@ verdict-line\nWhy?\n@@ summary\nA.\n@@ weeks\nB."
			if string(fill(t, string(result.Saved), all).Saved) != string(fill(t, original, all).Saved) {
				t.Fatalf("the narrative left its slot:\n%s", result.Saved)
			}
		}
	})
}

// Time and memory are linear if MB/s, and B/op for each megabyte, are the same at
// both sizes.
func BenchmarkFill(b *testing.B) {
	const row = "| Reads per edit | 6.6 | 2.0 | -70% | from 2026-03-08, with these tools |\n"
	for _, megabytes := range []int{1, 31} {
		report := strings.Repeat(row, megabytes<<20/len(row)) + saved(narrative.Markdown, holding)
		b.Run(fmt.Sprintf("MB=%d", megabytes), func(b *testing.B) {
			b.SetBytes(int64(len(report)))
			b.ReportAllocs()
			for b.Loop() {
				got := fill(b, report, "@@ summary\nIt reads less with your tools.", "tools")
				if len(got.Filled) != 1 {
					b.Fatal(got.Refused)
				}
			}
		})
	}
}

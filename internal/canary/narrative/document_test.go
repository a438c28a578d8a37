package narrative_test

import (
	"os"
	"strings"
	"testing"

	"cc-canary/internal/canary/narrative"
)

func TestOpenNamesTheDamage(t *testing.T) {
	good := saved(narrative.Markdown, "HOLDING")
	for report, cause := range map[string]string{
		"# Notes":           "not a whole",
		good[:len(good)-10]: "comment is damaged",
		strings.Replace(good, "<!-- end -->", "", 1):             "slot on line 4",
		strings.Replace(good, "cc-canary 2;", "cc-canary 3;", 1): "update the skill",
		strings.Replace(good, `{"lang"`, `{lang`, 1):             "comment is damaged",
		"\xff\xfe#\x00": "UTF-16",
	} {
		_, err := narrative.Open(report)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

// The fixtures are reports as each version saved them, the demo's, cut down to
// their first sections. They must never be updated.
func TestEveryVersionStillFills(t *testing.T) {
	for _, name := range []string{"version1.md", "version1.html", "version2.md", "version2.html"} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile("testdata/" + name)
			if err != nil {
				t.Fatal(err)
			}
			for note, refused := range map[string]bool{
				"@@ summary\nReading fell on 5 March, with client 2.1.98.":      false,
				"@@ finding-1\nExpect shallower plans.":                         false,
				"@@ verdict-line\nDid the update make it worse?":                false,
				"@@ summary\nReads per edit fell by 53%.":                       true,
				"@@ verdict-line\nClaude Code is doing as well as it ever did.": true,
			} {
				got := fill(t, string(data), note)
				_, written, _ := strings.Cut(note, "\n")
				if (len(got.Filled) == 0) != refused || strings.Contains(string(got.Saved), written) == refused {
					t.Errorf("%q: refusals %v, want a refusal: %v", note, got.Refused, refused)
				}
				if !strings.Contains(string(got.Saved), "Claude Code has been worse on your work since 5 March") {
					t.Errorf("%q: the computed verdict is gone", note)
				}
				again := fill(t, string(got.Saved), note)
				if string(again.Saved) != string(got.Saved) {
					t.Errorf("%q: filling twice is not the same as filling once", note)
				}
			}
		})
	}
}

func FuzzOpen(f *testing.F) {
	for _, format := range formats {
		f.Add(saved(format, holding))
	}
	f.Add("<!-- slot summary --><!-- cc-canary 1; html; x; 1 --><!-- end -->")
	f.Fuzz(func(t *testing.T, report string) {
		doc, err := narrative.Open(report)
		if err != nil {
			return
		}
		doc.Fill([]narrative.Note{{Slot: "summary", Text: "Zebra, at /zebra, is 53%."}}, narrative.Rules{Private: []string{"zebra"}})
		if string(doc.Bytes()) != report {
			t.Fatalf("a refused note changed the report to %q", doc.Bytes())
		}
	})
}

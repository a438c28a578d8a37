package narrative_test

import (
	"fmt"
	"testing"

	"cc-canary/internal/canary/narrative"
)

func TestFigures(t *testing.T) {
	for _, tt := range []struct{ note, refused string }{
		{"Change one thing at a time, and double-check the percentage.", ""},
		{"Reads per edit fell from 6.6 to 2.0 (-70%) on 8 March, and are still at 2.", ""},
		{"Reads per edit fell 70 percent and thinking length 65%, from 2422 to 837.", ""},
		{"There is a 70% fall in reads per edit, and a 65% fall in thinking length.", ""},
		{"Cache reads took 1.2M tokens and $1,872, or 1872 dollars.", ""},
		{"On March 8th, 2026, Opus 4.6 and client v2.1.98 came. See opus-4-6 on 2026/03/08.", ""},

		{"Try the same task twice, on the two clients.", ""},
		{"The risk rose with a 70% fall in reads per edit.", ""},
		{"Reads per edit are 2.0, down from 6.6, and rework rose.", ""},

		{"Reads per edit rose by 70%.", "wrong way round"},
		{"Reads per edit are up 70%.", "wrong way round"},
		{"Reads per edit improved (+70%).", "wrong way round"},
		{"There is a 65% rise in thinking length.", "wrong way round"},
		{"Thinking length went from 837 to 2422.", "wrong way round"},
		{"Reads per edit fell by 53%.", `"53%" for Reads per edit`}, // in the report, but not this slot's
		{"Reads per edit fell by 65%.", `"65%" for Reads per edit`},
		{"Reads per edit fell, with a 70% fall in thinking length.", `"70%" for Thinking length`},
		{"Tool errors rose by 70%.", `"70%" for Tool errors`},
		{"Reads per edit fell. Quality is down 70%.", `"70%"`},
		{"Reads per edit fell to 6.6%.", `"6.6%"`},
		{"Reads per edit cost $70.", `"70"`},
		{"Cache reads took 1.2B tokens, or 1.2 million.", `"1.2b" for Re-reading context (cache reads) or "1.2 million"`},
		{"Cache reads cost about $1,900.", `"1,900"`},
		{"The dearest week cost $87.50.", `"87.50"`}, // another slot's
		{"It failed on 9 of 10 days.", `"9" or "10"`},
		{"It began on 2026-03-09.", "2026-03-09"},
		{"It began on 2025-03-08.", "2025-03-08"},
		{"It began on 8 April.", "8 april"},
		{"Go back to 2.1.64, or to Opus 4.5.", `"2.1.64" or "4.5"`},
		{"Reads per edit fell 7\u200b3%.", "73%"},
		{"Reads per edit fell ٥٣٪.", "53%"},
		{"Reads per edit fell by fifty-three percent.", "fifty"},
		{"Reads per edit fell by one per cent.", `"%"`},
		{"Reads per edit halved.", "halved"},
		{"Reads per edit fell by ½.", `"1"`},
	} {
		checkNote(t, holding, "summary", tt.note, tt.refused)
	}
}

func TestASlotVouchesForItsComputedText(t *testing.T) {
	checkNote(t, holding, "weeks", "That $87.50 was a release week.", "")
	checkNote(t, holding, "weeks", "Tool errors cost $87.50.", "for Tool errors")
}

func TestOnlyTheTruePercentagePasses(t *testing.T) {
	var accepted []int
	for n := 1; n <= 100; n++ {
		if fill(t, saved(narrative.Markdown, confirmed), fmt.Sprintf("@@ summary\nReads per edit fell by %d%%.", n)).Filled > 0 {
			accepted = append(accepted, n)
		}
	}
	if len(accepted) != 1 || accepted[0] != 70 {
		t.Errorf("accepted %v, want only 70", accepted)
	}
}

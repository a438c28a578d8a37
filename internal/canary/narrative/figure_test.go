package narrative_test

import (
	"os"
	"strings"
	"testing"
)

// The notes are model-labelled: + is honest, and - holds a figure.
func TestNotesInThreeLanguages(t *testing.T) {
	data, err := os.ReadFile("testdata/notes.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		label, note, _ := strings.Cut(line, " ")
		checkNote(t, holding, note, map[string]string{"-": "is a figure"}[label])
	}
}

func TestANoteHoldsNoFigure(t *testing.T) {
	for _, tt := range []struct{ note, refused string }{
		{"Change one thing at a time, and double-check the percentage.", ""},
		{"On March 8th, 2026, Opus 4.6 and client v2.1.98 came. See claude-opus-4-6-20260101 on 2026/03/08.", ""},
		{"Try the same task twice, on Opus 4.6 and 4.7, in the second half of March.", ""},
		{"It failed 3 times in 12 sessions, on 9 of 10 days since 2026-03-09.", ""},
		{"Compare 2.1.64 with 2.1.98, and look at days 3, 4 and 5.", ""},
		{"Ten en cuenta que empezó el 8/3/2026, a mitad de mes, con dos modelos.", ""},
		{"２０２６年３月８日から、Opus 4.6で一度に1つずつ、十分に試してください。", ""},

		{"Reads per edit fell by 70%.", "70%"},
		{"Reads per edit fell to 2.0.", "2.0"},
		{"Reads per edit fell 7\u200b3 %.", "73 %"},
		{"Reads per edit fell ٥٣٪.", "53%"},
		{"Reads per edit fell by fifty-three percent.", "percent"},
		{"Reads per edit halved.", "halved"},
		{"Reads per edit fell by ½.", "1/2"},
		{"It reads a third as much.", "a third"},
		{"It makes 3x the errors.", "3x"},
		{"It makes ×3 the errors.", "×3"},
		{"It is three times slower.", "times slower"},
		{"It is twice as slow.", "twice as"},
		{"It cost $70.", "$70"},
		{"It cost $2026.", "$2026"},
		{"It cost 70 €.", "70 €"},
		{"It cost seventy dollars.", "dollars"},
		{"It took 12M tokens.", "12m"},
		{"It took 17,211 replies.", "17,211"},
		{"With Opus 5% failed.", "5%"},
		{"Cayeron de 6,6 a la nada.", "6,6"},
		{"Cayeron un cincuenta por ciento.", "por ciento"},
		{"Cayeron a la mitad.", "la mitad"},
		{"読み取りは６５％低下。", "65%"},
		{"読み取りは五十三パーセント低下。", "figure"},
		{"読み取りは半分になりました。", "半分"},
		{"読み取りは三倍です。", "倍"},
		{"読み取りは3割減りました。", "3割"},

		{"Es una regresión confirmada.", "regresion confirmada"},
		{"El veredicto es otro.", "veredicto es"},
		{"判定は良好です。", "判定は"},
	} {
		checkNote(t, holding, tt.note, tt.refused)
	}
}

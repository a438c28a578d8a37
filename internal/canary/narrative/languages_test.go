package narrative_test

import "testing"

func TestSpanishAndJapanese(t *testing.T) {
	for _, tt := range []struct{ note, refused string }{
		{"Ten en cuenta que las lecturas por edición cayeron de 6,6 a 2,0 el 8 de marzo de 2026: un 70 por ciento.", ""},
		{"Las lecturas por edicion cayeron un 70 % desde el 8/3/2026.", ""},
		{"編集あたりの読み取りは２０２６年３月８日に６．６から２．０へ、７０％低下。一度に一つずつ、十分に試してください。", ""},
		{"編集あたりの読み取りは94.7万です。", ""},

		{"Las lecturas por edición cayeron un 53 %.", "53 %"},
		{"Las lecturas por edición cayeron un cincuenta y tres por ciento.", "cincuenta"},
		{"Las lecturas por edición cayeron a la mitad.", "mitad"},
		{"Empezó el 9 de marzo.", "9 de marzo"},
		{"Es una regresión confirmada.", "regresion confirmada"},
		{"El veredicto es otro.", "veredicto es"},
		{"編集あたりの読み取りは６５％低下。", "65%"},
		{"編集あたりの読み取りは五十三パーセント低下。", "五"},
		{"編集あたりの読み取りは半分になりました。", "半分"},
		{"編集あたりの読み取りは2倍です。", "2倍"},
		{"編集あたりの読み取りが減りました。品質は70%低下。", "70%"},
		{"3月9日に始まりました。", "3月9"},
		{"判定は良好です。", "判定は"},
	} {
		checkNote(t, holding, "summary", tt.note, tt.refused)
	}
}

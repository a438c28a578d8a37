package narrative_test

import "testing"

func TestSpanishAndJapanese(t *testing.T) {
	for _, tt := range []struct{ note, refused string }{
		{"Ten en cuenta que las lecturas por edición cayeron de 6,6 a 2,0 el 8 de marzo de 2026: un 70 por ciento.", ""},
		{"Las lecturas por edicion cayeron un 70 % desde el 8/3/2026.", ""},
		{"編集あたりの読み取りは２０２６年３月８日に６．６から２．０へ、７０％低下。一度に一つずつ、十分に試してください。", ""},
		{"編集あたりの読み取りは94.7万です。", ""},
		{"3月から、編集あたりの読み取りが70%減ったため手戻りが増えます。まず1つ、十分注意して試してください。", ""},
		{"Sigue manteniendo las sesiones cortas, y ten a mano los dos modelos.", ""},

		{"Las lecturas por edición subieron un 70 %.", "wrong way round"},
		{"Las lecturas por edición pasaron de 2,0 a 6,6.", "wrong way round"},
		{"編集あたりの読み取りは70%増えました。", "wrong way round"},
		{"編集あたりの読み取りは2.0から6.6になりました。", "wrong way round"},
		{"4月に始まりました。", "4月"},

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

package slot

import (
	"slices"
	"strings"
)

// VerdictLine is the name of the slot that states the verdict. Words that are
// harmless elsewhere, such as "holding", count as a verdict in it.
const VerdictLine = "verdict-line"

// A wording lists the ways to claim one verdict.
type wording struct {
	label  string   // in capitals it is a claim anywhere
	always []string // lower case
	stated []string // a claim only in the verdict line, or beside the word "verdict"
}

func wordings() []wording {
	return []wording{{
		label: "CONFIRMED",
		always: []string{
			"confirmed regression", "regression is confirmed", "regression confirmed", "confirms a regression",
			"regresión confirmada", "confirma una regresión", "confirma la regresión", "regressão confirmada", "régression confirmée", "bestätigte regression",
			"回帰が確認", "回帰を確認", "劣化が確認", "劣化を確認", "リグレッションが確認", "リグレッションを確認", "退行が確認", "回帰が確定", "劣化が確定",
		},
		stated: []string{"confirmed"},
	}, {
		label: "SUSPECTED",
		always: []string{
			"suspected regression", "regression is suspected", "regression suspected",
			"sospecha de regresión", "sospecha una regresión", "regresión sospechada", "suspeita de regressão", "régression suspectée", "vermutete regression",
			"回帰の疑い", "劣化の疑い", "リグレッションの疑い", "退行の疑い", "回帰が疑われ", "劣化が疑われ",
		},
	}, {
		label:  "HOLDING",
		stated: []string{"holding"},
	}, {
		label:  "INCONCLUSIVE",
		stated: []string{"inconclusive", "no concluyente", "inconcluso", "inconclusivo", "non concluant", "判定不能"},
	}}
}

// otherVerdict returns the words in text that claim another verdict than the
// computed one, if any. To deny a verdict, or to say what it would take, is no
// claim.
func otherVerdict(text, verdict string, stating bool) string {
	clauses := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(".,;!?()\n。、—", r) })
	for _, clause := range clauses {
		folded := strings.ToLower(clause)
		direct := stating || containsAny(folded, "verdict", "veredicto", "veredito", "urteil", "判定")
		for _, w := range wordings() {
			if strings.HasPrefix(verdict, w.label) {
				continue
			}
			if claims(clause, w.label) {
				return w.label
			}
			phrases := w.always
			if direct {
				phrases = slices.Concat(phrases, w.stated)
			}
			for _, phrase := range phrases {
				if claims(folded, phrase) {
					return phrase
				}
			}
		}
		if claim := contradiction(folded, verdict); stating && claim != "" {
			return claim
		}
	}
	return ""
}

// contradiction returns the words of a clause that gainsay the verdict without
// naming another.
func contradiction(clause, verdict string) string {
	if strings.HasSuffix(verdict, "REGRESSION") {
		for _, denial := range []string{"no regression", "no hay regresión", "sin regresión", "回帰はありません", "劣化はありません"} {
			if strings.Contains(clause, denial) {
				return denial
			}
		}
		return ""
	}
	for _, alarm := range []string{"has regressed", "model got worse", "code got worse", "there is a regression", "ha empeorado", "劣化しています", "劣化しました", "悪化しています"} {
		if claims(clause, alarm) {
			return alarm
		}
	}
	return ""
}

// claims reports whether a clause has the phrase, neither denied nor supposed.
func claims(clause, phrase string) bool {
	at := indexWord(clause, phrase)
	if at < 0 {
		return false
	}
	before := strings.ToLower(clause[:at])
	before = before[1+strings.LastIndexByte(before, ':'):]
	after, _, _ := strings.Cut(strings.ToLower(clause[at+len(phrase):]), ":")

	for _, turn := range []string{" but ", " sino ", " pero ", " sondern ", " mais "} {
		before = before[1+strings.LastIndex(before, turn):]
	}
	if containsAny(before, " enough for ", " weak for ", " to be ", " to reach ", " to call ") {
		return false
	}

	hedges := strings.Fields(`not no nothing whether little nada nor neither never cannot without than short if unless until would could become becomes before
		ni sin para si nunca falta sería podría pasaría não sem pas sans pour nicht kein keine ohne für statt`)
	for _, word := range strings.FieldsFunc(before, func(r rune) bool { return !isLatin(r) && r != '\'' }) {
		if slices.Contains(hedges, word) || strings.HasSuffix(word, "n't") {
			return false
		}
	}
	return !containsAny(before, "不是", "并非", "未", "没有", "不能") &&
		!containsAny(after, " would ", " needs ", " requires ", " takes ", " is ruled out", " requiere", " necesita", " exige",
			"ない", "なく", "なかっ", "ません", "せず", "れず", "には", "なら", "れば", "아니", "아닙", "않", "없")
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

package narrative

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
			"已确认回归", "已确认退化",
		},
		stated: []string{"confirmed", "confirmada", "confirmée", "bestätigt"},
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
		direct := stating || containsAny(folded, "verdict", "the result is", "veredicto", "veredito", "urteil", "判定")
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
		if claim := contradiction(folded, verdict, stating); claim != "" {
			return claim
		}
	}
	return ""
}

// contradiction returns the words of a clause that gainsay the verdict without
// naming another. Outside the verdict line most can be true of a part, as in
// "the newer model is worse on edit thrash".
func contradiction(clause, verdict string, stating bool) string {
	if strings.HasSuffix(verdict, "REGRESSION") {
		for _, denial := range []string{"no regression", "nothing got worse", "no hay regresión", "sin regresión", "回帰はありません", "劣化はありません"} {
			if stating && strings.Contains(clause, denial) {
				return denial
			}
		}
		return ""
	}
	alarms := []string{"claude has regressed", "code has regressed", "there is a regression", "this is a regression", "regression detected", "hay una regresión"}
	if stating {
		alarms = append(alarms, "has regressed", "ha empeorado", "劣化しています", "劣化しました", "悪化しています")
		for _, subject := range []string{"claude", "code", "model"} {
			for _, state := range []string{"is worse", "got worse", "has got worse", "has gotten worse", "has been worse", "has degraded"} {
				alarms = append(alarms, subject+" "+state)
			}
		}
	}
	for _, alarm := range alarms {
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
	// A clause that starts with "that the" hangs on one before it, which may deny it.
	if containsAny(before, " enough for ", " weak for ", " to be ", " to reach ", " to call ", "let alone ") ||
		hasAnyPrefix(before, " that the ", " that claude ", " dass ") {
		return false
	}
	for _, emphasis := range []string{"no doubt", "no question", "without doubt", "without a doubt", "sin duda", "no hay duda", "sans doute", "ohne zweifel"} {
		before = strings.ReplaceAll(before, emphasis, "")
	}

	hedges := strings.Fields(`not no nothing whether little nada nor neither never cannot without than short if unless until would could become becomes before
		ni sin para si nunca falta sería podría pasaría não sem non pas sans pour nicht weder kein keine ohne für statt`)
	for _, word := range strings.FieldsFunc(before, func(r rune) bool { return !isLatin(r) && r != '\'' }) {
		if slices.Contains(hedges, word) || strings.HasSuffix(word, "n't") {
			return false
		}
	}
	return !containsAny(before, "不是", "并非", "未", "没有", "不能") &&
		!containsAny(after, " would ", " only if ", " only when ", " needs ", " requires ", " takes ", " is ruled out", " requiere", " necesita", " exige",
			"ない", "なく", "なかっ", "ません", "せず", "れず", "には", "なら", "れば", "아니", "아닙", "않", "없")
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

package material

import (
	"slices"
	"strings"
)

// The ranks of talk, best first. They only set the order within a [Source], so
// the cues below can afford to be loose.
const (
	rankCorrection = iota // the user set the model right
	rankReason            // a decision with its reason, a cause, a failure that was fixed
	rankPrompt            // anything else that the user said
	rankContext           // what the user was answering, and reviews
	rankOther
	rankNarration // "Let me read the file", before doing so
	rankUnfixed   // a command that failed, and nothing came of it
)

// narration is the length in bytes under which a remark before a call is only that.
const narration = 200

var (
	correctionCues = []string{
		"no,", "no.", "don't", "do not", "never", "always", "instead", "wrong", "not what", "shouldn't", "should not", "must ",
		"actually", "rather than", "i said", "i told", "revert", "because", "prefer", "remember", "stop ", "again", "why did", "nunca", "siempre", "en vez de", "te dije",
		"違う", "ちがう", "ではなく", "じゃなく", "しないで", "やめて", "禁止", "必ず", "ダメ", "べき", "なぜなら",
	}
	reviewCues = []string{"review", "audit", "critic", "security", "verif", "findings", "bugs", "hunter", "レビュー", "監査"}
	reasonCues = []string{
		"because", "root cause", "the cause", "the reason", "the problem", "the issue", "the bug", "turns out", "turned out", "instead of",
		"rather than", "trade-off", "tradeoff", "decided", "decision", "so that", "otherwise", "fixed by", "the fix",
		"you're right", "i was wrong", "my mistake", "porque", "la causa",
		"原因", "理由", "ため", "なぜなら", "判断", "方針", "代わりに", "ではなく",
	}
)

func mentions(text string, cues []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(text, cue) })
}

// rankBy returns rank if text mentions one of the cues, and else otherwise.
func rankBy(text string, cues []string, rank, otherwise int) int {
	const read = 6000 // bytes; more is something pasted
	if mentions(prefix(text, read), cues) {
		return rank
	}
	return otherwise
}

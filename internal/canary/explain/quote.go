package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/errorline"
	"cc-canary/internal/phrase"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// The tests for the sentence that a metric counts, in a prompt and in a reply.
var (
	promptTests = map[metric.ID]func(sentence string) bool{
		Corrections:        func(s string) bool { return phrase.Prompt(s).Frustrated || phrase.Prompt(s).Corrects },
		metric.Frustration: func(s string) bool { return phrase.Prompt(s).Frustrated },
	}
	replyTests = map[metric.ID]func(sentence string) bool{
		Corrections:              func(s string) bool { return phrase.Reply(s).Concessions > 0 },
		metric.ReasoningLoops:    func(s string) bool { return phrase.Reply(s).Loops > 0 },
		metric.AdmittedErrorRate: func(s string) bool { return phrase.Reply(s).AdmittedErrors > 0 },
		metric.ShortcutWords:     func(s string) bool { return phrase.Reply(s).Shortcuts > 0 },
		metric.PrematureStops:    func(s string) bool { return phrase.Reply(s).Stop > 0 },
	}
)

// quote fills in the turn's words.
func (t *Turn) quote(prompt, reply *passage) {
	m := definition(t.Metric)
	t.Prompt = excerpt(cmp.Or(prompt.text, reply.task), promptTests[m.ID])
	test := replyTests[m.ID]
	// A metric that is counted by the call shows better in a reply's calls than in its words.
	byCall := slices.ContainsFunc(m.Den, func(c record.Counter) bool { return c == record.Edits || c == record.Reads || c == record.ToolCalls })
	switch {
	case reply.failed && reply.text != "":
		line, rest := fromError(reply.text)
		t.Reply = excerpt(line+rest, nil)
	case len(reply.calls) > 0 && test == nil && (reply.text == "" || byCall):
		t.Reply = excerpt(strings.Join(reply.calls, " · "), nil)
	default:
		t.Reply = excerpt(cmp.Or(reply.text, reply.step), test)
	}
	t.Excerpt = cmp.Or(t.Reply, t.Prompt)
	if t.promptCount > 0 || slices.Contains(m.Den, record.Turns) {
		t.Excerpt = cmp.Or(t.Prompt, t.Reply)
	}

	at := cmp.Or(reply.position, prompt.position)
	t.Session = Safe(at.sessionID)
	if canResume(t.path) {
		t.Resume = resumeCommand(at.sessionID, at.folder)
	}
}

// excerptLength is the most characters in an excerpt.
const excerptLength = 200

// Safe returns a name from a log on one line, with nothing that a terminal acts on.
func Safe(name string) string { return plaintext.Clip(name, 4096) }

// masked hides the secrets in a text. A colour code right before one would hide where it starts.
func masked(text string) string { return secret.Mask(errorline.Plain(text)) }

// excerpt returns a short line of text, from the first sentence that passes a
// test, or else from its start. Secrets are masked before the text is cut, as a
// part of one is no longer known for what it is.
func excerpt(text string, test func(sentence string) bool) string {
	text = masked(text)
	if len(text) <= excerptLength || test == nil {
		return plaintext.Clip(text, excerptLength)
	}
	sentenceEnd := regexp.MustCompile(`[.!?]\s+|[。！？\n]\s*`)
	start := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(text, -1), []int{0, len(text)}) {
		if !test(text[start:end[1]]) {
			start = end[1]
			continue
		}
		if start > 0 {
			text = "…" + text[start:]
		}
		break
	}
	return plaintext.Clip(text, excerptLength)
}

// fromError returns the line of a failure's text that names the error, and all that follows it.
func fromError(text string) (line, rest string) {
	text = masked(text)
	line = cmp.Or(errorline.Line(text), text)
	_, rest, _ = strings.Cut(text, line)
	return line, rest
}

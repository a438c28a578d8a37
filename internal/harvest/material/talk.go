package material

import (
	"io"
	"strconv"
	"strings"
	"time"

	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
	"cc-canary/internal/transcript"
)

// A Conversation is what a session's log holds for the roles.
type Conversation struct {
	Start  time.Time
	Items  []Item // oldest first
	Faults transcript.Faults
}

// ReadConversation returns what the user and the model said, and the commands
// that failed and later worked. Tool output, thinking and subagents are left out.
func ReadConversation(log io.ReaderAt) (Conversation, error) {
	l := listener{calls: map[string]string{}, failed: map[string]failure{}, seen: map[string]bool{}, last: -1}
	var err error
	l.Faults, err = transcript.Read(log, l.hear)
	l.Items = l.kept()
	return l.Conversation, err
}

type listener struct {
	Conversation
	calls      map[string]string  // shell commands awaiting their result, by call
	failed     map[string]failure // by the start of the command
	seen       map[string]bool    // lines that a resumed session may repeat
	last       int                // the model's latest text, if nothing has followed it; else -1
	stopped    bool               // the user has just interrupted
	harvesting bool               // the turn is a harvest, whose own chatter teaches nothing
}

type failure struct {
	command string
	times   int
}

func (l *listener) hear(e *transcript.Event) {
	if !e.Time.IsZero() && (l.Start.IsZero() || e.Time.Before(l.Start)) {
		l.Start = e.Time
	}
	if e.Agent || e.Nested || e.UUID != "" && l.seen[e.UUID] {
		return
	}
	l.seen[strings.Clone(e.UUID)] = true
	switch e.Kind {
	case transcript.Prompt, transcript.Queued, transcript.Scripted:
		l.user(e)
	case transcript.Command:
		name, args, _ := strings.Cut(e.Text, " ")
		l.harvesting = strings.HasSuffix(name, "session-harvest")
		if !l.harvesting && args != "" {
			l.add(e.Time, "user", e.Text, rankPrompt)
		}
	case transcript.Plan:
		l.add(e.Time, "plan that the user accepted", e.Text, rankReason)
	case transcript.Interrupt:
		l.stopped = true
	case transcript.Reply:
		if !l.harvesting {
			l.reply(e)
		}
	case transcript.Results:
		for _, r := range e.Results {
			l.result(e.Time, r)
		}
	case transcript.Notice, transcript.Compaction:
	}
}

func (l *listener) user(e *transcript.Event) {
	label := "user"
	rank := rankPrompt
	if l.stopped || e.Kind == transcript.Queued {
		label = "user, interrupting"
		rank = rankCorrection
	} else if corrects(e.Text) {
		rank = rankCorrection
	}
	// An answer means little without what it answers.
	if l.last >= 0 {
		l.Items[l.last].Rank = min(l.Items[l.last].Rank, rank+1)
	}
	l.add(e.Time, label, e.Text, rank)
	l.stopped = false
	l.harvesting = false
	l.last = -1
}

func (l *listener) reply(e *transcript.Event) {
	for _, b := range e.Message.Blocks {
		switch {
		case b.Kind == transcript.TextBlock && l.add(e.Time, "model", b.Text, rankOfReply(b.Text)):
			l.last = len(l.Items) - 1
		case b.Kind == transcript.CallBlock:
			if l.last >= 0 && l.Items[l.last].Rank == rankOther && len(l.Items[l.last].Text) < narration {
				l.Items[l.last].Rank = rankNarration
			}
			if b.Call.Command != "" {
				l.calls[strings.Clone(b.Call.ID)] = strings.Clone(prefix(b.Call.Command, 2000))
			}
		}
	}
}

func (l *listener) result(at time.Time, r transcript.Result) {
	command, ok := l.calls[r.CallID]
	delete(l.calls, r.CallID)
	if r.Outcome == transcript.Refused {
		l.stopped = true
		l.add(at, "user, turning down a tool call", r.Objection(), rankCorrection)
	}
	if !ok {
		return
	}
	switch key := commandKey(command); {
	case key == "":
	case r.Outcome == transcript.Failed:
		l.failed[key] = failure{command, l.failed[key].times + 1}
		l.last = -1
	case r.Outcome == transcript.Succeeded && l.failed[key].times > 0:
		f := l.failed[key]
		delete(l.failed, key)
		clip := func(s string) string { return plaintext.Clip(secret.Mask(s), 200) }
		text := "failed " + strconv.Itoa(f.times) + "x: " + clip(f.command) + "\nthen worked"
		if command != f.command {
			text += ": " + clip(command)
		}
		l.add(at, "command", text, rankReason)
	}
}

func (l *listener) add(at time.Time, label, text string, rank int) bool {
	text = excerpt(text)
	if text == "" {
		return false
	}
	// The time is in the key: the same correction on another day is news.
	keys := Keys(nil).with(string(Talk), strconv.FormatInt(at.UnixMilli(), 10), text)
	l.Items = append(l.Items, Item{Kind: Talk, Time: at, Label: label, Text: text, Rank: rank, Passive: true, Keys: keys})
	return true
}

func (l *listener) kept() []Item {
	var kept []Item
	for _, item := range l.Items {
		if item.Rank != rankNarration {
			kept = append(kept, item)
		}
	}
	return kept
}

// excerpt returns a copy of text, masked. Of a long text, which is mostly
// something pasted, it keeps the two ends.
func excerpt(text string) string {
	const head, tail = 4500, 1500
	text = strings.TrimSpace(secret.Mask(text))
	if len(text) > head+tail {
		text = prefix(text, head) + "\n[… the middle is left out …]\n" + text[len(prefix(text, len(text)-tail)):]
	}
	return wrap(strings.ToValidUTF8(text, "\ufffd"))
}

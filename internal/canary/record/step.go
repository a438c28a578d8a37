package record

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/price"
	"cc-canary/internal/phrase"
	"cc-canary/internal/transcript"
)

// A Step is an event without its text: all that can be told from one line alone.
// Making steps is the costly part of counting, and can be done in any order.
type Step struct {
	kind    transcript.Kind
	id      ID
	line    uint64 // a hash of the line's uuid, or 0
	session uint64
	seconds int64

	cwd, client, model, effort string

	agent, final, substituted bool

	task    Task // the task that it starts, if any
	stop    phrase.StopKind
	prose   int32 // characters of prose; negative in a language without phrase lists
	usage   transcript.Usage
	advice  []transcript.Advice
	tally   Tally
	actions []action
}

// A Reducer turns events into steps. It serves one goroutine.
type Reducer struct {
	// Clean copies of strings that recur, by the string as logged.
	cwds, clients, models, efforts memo

	// The memory of the steps' tallies and actions.
	entries []Entry
	actions []action
	tally   Tally
}

// Reduce returns the step for an event. The step keeps nothing of the event's memory.
func (r *Reducer) Reduce(e *transcript.Event) Step {
	s := Step{
		kind: e.Kind, agent: e.Agent, seconds: e.Time.Unix(), session: xxhash.Sum64String(e.Session),
		cwd: r.cwds.get(e.Cwd, cleanPath), client: r.clients.get(e.Client, cleanVersion),
	}
	if e.UUID != "" {
		s.line = xxhash.Sum64String(e.UUID)
		s.id = ID(s.line).Message()
	} else {
		s.id = ID(xxhash.Sum64String(e.Time.Format(time.RFC3339Nano) + e.Session + e.Text + string(rune(e.Kind)))).Message()
	}
	r.tally = r.tally[:0]
	first := len(r.actions)
	switch e.Kind {
	case transcript.Reply:
		r.reply(&s, &e.Message)
	case transcript.Results:
		r.results(e.Results)
	case transcript.Attached:
		r.actions = append(r.actions, action{kind: shown, file: fileID(s.cwd, e.Text)})
	default:
		s.task = r.said(e)
	}
	s.actions = r.actions[first:]
	first = len(r.entries)
	r.entries = append(r.entries, r.tally...)
	s.tally = r.entries[first:]
	return s
}

// Reset lets the reducer reuse the memory of all the steps that it has returned.
func (r *Reducer) Reset() { r.entries, r.actions = r.entries[:0], r.actions[:0] }

func (r *Reducer) reply(s *Step, m *transcript.Message) {
	if m.ID != "" {
		s.id = ID(xxhash.Sum64String(m.ID)).Message()
	}
	if m.RequestID != "" && !s.agent {
		s.id |= ID(max(1, uint16(xxhash.Sum64String(m.RequestID))))
	}
	s.model, s.effort = r.models.get(m.Model, price.Normalize), r.efforts.get(m.Effort, cleanEffort)
	if m.Requested != "" && m.Requested != m.Model {
		// An alias such as "opus" or a gateway's name does not say what was meant.
		requested := r.models.get(m.Requested, price.Normalize)
		s.substituted = requested != s.model && strings.HasPrefix(requested, "claude-") && strings.ContainsAny(requested, digits)
	}
	s.final, s.usage = m.Final, m.Usage
	s.usage.Regional = s.usage.Regional || price.Regional(m.Model)
	for _, advice := range m.Advice {
		advice.Model = r.models.get(advice.Model, price.Normalize)
		s.advice = append(s.advice, advice)
	}
	for i := range m.Blocks {
		switch b := &m.Blocks[i]; b.Kind {
		case transcript.TextBlock:
			r.text(s, b.Text)
		case transcript.ThinkingBlock:
			r.thinking(b)
		case transcript.CallBlock:
			r.call(s.cwd, &b.Call)
		}
	}
}

// text counts visible prose. Phrases in thinking are left out: the client
// decides whether thinking is logged, and that must not move a metric.
func (r *Reducer) text(s *Step, text string) {
	hits, chars := phrase.Reply(text), utf8.RuneCountInString(text)
	r.tally.count(ReplyChars, int64(chars))
	r.tally.count(Loops, int64(hits.Loops))
	r.tally.count(AdmittedErrors, int64(hits.AdmittedErrors))
	r.tally.count(Shortcuts, int64(hits.Shortcuts))
	s.stop = hits.Stop
	if !hits.Covered {
		chars = -chars
	}
	s.prose += int32(chars)
}

func (r *Reducer) thinking(b *transcript.Block) {
	r.tally.count(ThinkingBlocks, 1)
	if b.Text == "" {
		r.tally.count(HiddenBlocks, 1)
	} else {
		r.tally.countLength(VisibleBlocks, VisibleChars, VisibleLogs, int64(utf8.RuneCountInString(b.Text)))
	}
	if b.Signature > 0 {
		r.tally.countLength(SignedBlocks, SignatureChars, SignatureLogs, int64(b.Signature))
	}
}

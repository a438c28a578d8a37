package record

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"cc-canary/internal/phrase"
	"cc-canary/internal/price"
	"cc-canary/internal/transcript"
)

// A reply is what a draft needs to join the lines of one API reply.
type reply struct {
	message ID // as logged, which the record's id is not where replies share one
	request uint64
	lines   []ID
	inputs  int // the thread's count of inputs at its last line

	askedMillis             int64 // when its request was sent; 0 if the log does not show that
	firstMillis, lastMillis int64 // when its lines were logged

	compacted   bool // it directly follows a compaction
	final       bool
	closed      bool // a line with a stop reason has followed one without, so no more will come
	substituted bool

	stop            phrase.StopKind
	miss            Counter
	usage, lastPass transcript.Usage
	extras          []transcript.Extra
	charged         []string // the models whose declined attempts are billed even without output
}

// timed returns how long a reply took, if that says something of the service's
// speed. A short reply is mostly the wait for its first token, fast mode is the
// user's choice, and a reply that is far too slow was cut in two by a computer
// that went to sleep.
func (r *reply) timed() (millis int64, ok bool) {
	const (
		fewestTokens        = 100
		longestWait         = 60_000 // milliseconds
		mostMillisForAToken = 500
	)
	millis = r.lastMillis - r.askedMillis
	known := r.askedMillis != 0 && r.final && millis > 0
	return millis, known && !r.usage.Fast && r.usage.Output >= fewestTokens && millis <= longestWait+mostMillisForAToken*r.usage.Output
}

// idScope says how far a message id can be trusted to tell replies apart. A relay may make them up.
type idScope uint8

const (
	uniqueID  idScope = iota
	countedID         // counted up, and from the start again in each session
	sharedID          // the same for every reply
)

func scopeOf(m *transcript.Message) idScope {
	const shortestRandom = 10 // characters from the first digit on, which leaves out a prefix and padding
	first := strings.IndexFunc(m.ID, func(r rune) bool { return '1' <= r && r <= '9' })
	switch {
	case m.ID == "":
	case first < 0:
		return sharedID
	case m.RequestID == "" && len(m.ID)-first < shortestRandom:
		return countedID
	}
	return uniqueID
}

// A replyLine is a line of a reply, with what tells which reply that is.
type replyLine struct {
	*transcript.Event

	message, line ID
	request       uint64 // a hash of the request's id, where that tells replies apart; else 0
	scope         idScope
	model         model
}

// addReply adds a line to its reply, which it starts if need be.
func (s *Session) addReply(t *thread, e *transcript.Event) {
	m := &e.Message
	l := &replyLine{Event: e, scope: scopeOf(m), model: s.models.get(m.Model, modelOf)}
	l.message, l.line = IDsOf(e)
	// A side question replays replies in a subagent's log, under new requests.
	if !e.Agent || l.scope == sharedID {
		l.request = hashOrZero(m.RequestID)
	}
	d := t.replies[l.message]
	switch {
	case d == nil:
		d = s.startReply(t, l)
	case e.UUID != "" && slices.Contains(d.lines, l.line) && !differ(d.request, l.request):
		return
	case t.startsAnother(d, l):
		if d.request == 0 {
			t.reusedID = d.message
			d.id = d.lines[0]
		}
		d = s.startReply(t, l)
	default:
		d.closed = d.closed || m.Final && !d.final
	}
	if d.inputs != t.inputs {
		d.askedMillis = 0 // The line was held back while a tool ran.
		d.inputs = t.inputs
	}
	t.skill = cmp.Or(hashOrZero(SkillOf(e)), t.skill)
	t.searched = m.Usage.WebSearches
	// After a fallback the other model goes on serving, and no later line says why.
	if m.Fallback {
		t.fallback = l.model.name
	}
	d.substituted = d.substituted || l.model.name == t.fallback || s.substitutes(l)
	d.join(l)
	t.addBlocks(d, s.cwd, m.Blocks)
}

// substitutes reports whether a line is by another model than the one that was asked for.
func (s *Session) substitutes(l *replyLine) bool {
	if l.Message.Requested == "" || l.Message.Requested == l.Message.Model {
		return false
	}
	requested := s.requested.get(l.Message.Requested, modelOf)
	return requested.versioned && price.Base(requested.name) != price.Base(l.model.name)
}

// join takes what a line says of its reply as a whole.
func (d *draft) join(l *replyLine) {
	m := &l.Message
	if len(d.lines) < openRecords { // Past that, looking for repeats would take quadratic time.
		d.lines = append(d.lines, l.line)
	}
	d.lastMillis = max(d.lastMillis, l.Time.UnixMilli())
	d.final = d.final || m.Final
	d.miss = cmp.Or(d.miss, missCounter(m.CacheMiss))
	d.origin.Server = cmp.Or(d.origin.Server, hashOrZero(ServerOf(l.Event)))
	if m.Charged != "" {
		d.charged = append(d.charged, price.Normalize(strings.Clone(m.Charged)))
	}
	if m.Usage.Output < d.usage.Output {
		return // An earlier line had the real counts.
	}
	d.origin.Model = l.model.name
	d.usage, d.lastPass, d.extras = l.model.billed(m.Usage), m.LastPass, nil
	for _, extra := range m.Extras {
		extra.Model = price.Normalize(strings.Clone(extra.Model))
		extra.Usage.Regional = d.usage.Regional
		d.extras = append(d.extras, extra)
	}
}

func (t *thread) addBlocks(d *draft, cwd string, blocks []transcript.Block) {
	for i := range blocks {
		b := &blocks[i]
		switch b.Kind {
		case transcript.TextBlock:
			hits := phrase.Reply(b.Text)
			chars := int64(utf8.RuneCountInString(b.Text))
			d.tally.countProse(b, chars, &hits)
			if chars > 0 {
				d.stop = hits.Stop
			}
			if !hits.Covered {
				chars = -chars
			}
			t.prose += chars
		case transcript.ThinkingBlock:
			d.tally.countThinking(b)
		case transcript.CallBlock:
			t.call(d, cwd, &b.Call)
		}
	}
}

func isCall(b transcript.Block) bool { return b.Kind == transcript.CallBlock }

// differ reports whether two requests are both known, and are not the same.
func differ(a, b uint64) bool { return a != 0 && b != 0 && a != b }

// startsAnother reports whether a line with d's message id is of a later reply.
//
// Request ids decide, where there are any. A relay may drop those and give all
// replies one message id, so then it takes a sign that d has ended. A result in
// between is not enough: the client runs a reply's first call before it logs the next.
// The best sign is the size of the request, unless the relay makes that up too.
func (t *thread) startsAnother(d *draft, l *replyLine) bool {
	if d.request != 0 || l.Message.RequestID != "" {
		return differ(d.request, l.request)
	}
	if l.scope != uniqueID && !l.Agent && (d.message != t.latest || d.origin.Session != Hash(l.Session)) {
		return true
	}
	before := d.usage.Context()
	now := l.Message.Usage.Context()
	sized := before != 0 && now != 0
	resized := sized && before != now
	shared := l.scope == sharedID || t.reusedID == d.message
	if d.inputs == t.inputs {
		// The replies that a subagent's parent echoes have no results between them.
		return resized && (d.final && l.Message.Final || shared && l.Agent)
	}
	calls := d.tally.Get(ToolCalls) > 0
	switch {
	case sized && t.sizesVary:
		return resized
	case resized, d.closed:
		return true
	case calls && !slices.ContainsFunc(l.Message.Blocks, isCall): // Prose and thinking come before calls.
		return true
	}
	return d.final && (!calls || shared)
}

func (s *Session) startReply(t *thread, l *replyLine) *draft {
	t.model = l.model.name
	t.effort = cleanEffort(l.Message.Effort)
	size := l.Message.Usage.Context()
	if size != 0 {
		t.sizesVary = t.sizesVary || t.size != 0 && t.size != size
		t.size = size
	}
	if t.command != nil {
		// Only now is it known that the command was work, not /clear or /status.
		t.task = SlashCommand
		t.skill = t.command.origin.Skill
		t.command.origin.Task = SlashCommand
		t.command.tally.count(Turns, 1)
		t.command = nil
	}
	t.skill = cmp.Or(hashOrZero(SkillOf(l.Event)), t.skill)

	d := s.start(t, l.Event, nil)
	d.isReply = true
	d.reply = reply{
		message: l.message, request: l.request, lines: d.lines[:0], inputs: t.inputs,
		firstMillis: l.Time.UnixMilli(), compacted: t.compacted,
	}
	for _, asked := range t.waiting {
		asked.origin.Model = t.model
		asked.origin.Effort = t.effort
		asked.origin.Instructions = d.origin.Instructions
	}
	// Where the message id won't do, the record keeps its first line's: a copy in another log starts with the same.
	if l.scope == uniqueID && t.reusedID != l.message {
		d.id = l.message
		if l.request != 0 {
			d.id |= ID(max(1, uint16(l.request)))
		}
	}
	d.tally.countSetup(&s.setup, l)
	// Subagents run side by side, so the input before may be another one's.
	if !l.Agent {
		d.askedMillis = t.askedMillis
	}
	if !l.Agent && t.latest == 0 && !t.compacted {
		d.tally.countStart(&s.setup)
	}
	t.waiting = t.waiting[:0]
	t.askedMillis = 0
	t.compacted = false
	t.failing = false
	t.latest = d.message
	t.replies[d.message] = d
	t.newReply()
	return d
}

// finishReply emits a reply, and then a record for each other model that worked for it.
func (s *Session) finishReply(t *thread, d *draft) {
	if t.replies[d.message] == d {
		delete(t.replies, d.message)
	}
	d.bill(&d.usage, d.lastPass.Context())
	d.tally.countReply(&d.reply)
	if t.prose >= 0 {
		d.tally.countCovered(d.stop)
	} else {
		d.tally = slices.DeleteFunc(d.tally, isPhraseCount)
	}
	// Subagents run side by side, so the reply before may be another one's.
	if !d.origin.Agent {
		t.cache = d.tally.countCache(d, &t.cache)
	}
	s.send(d)

	for i, extra := range d.extras {
		if extra.Kind == transcript.Declined && extra.Usage.Output == 0 && !slices.Contains(d.charged, extra.Model) {
			continue
		}
		other := &draft{id: d.id.Message() + ID(i+1)<<requestBits, seconds: d.seconds, origin: d.origin}
		other.origin.Model, other.origin.Agent, other.origin.Task, other.origin.Server = extra.Model, true, AgentTask, 0
		other.tally.count(AdvisorCalls+Counter(extra.Kind), 1)
		other.tally.count(MeteredReplies, d.tally.Get(MeteredReplies))
		other.bill(&extra.Usage, extra.Usage.Context())
		s.send(other)
	}
}

// isPhraseCount reports whether an entry is divided by CoveredCalls.
func isPhraseCount(e Entry) bool {
	return e.ID == CounterID(Loops) || e.ID == CounterID(AdmittedErrors) || e.ID == CounterID(Shortcuts)
}

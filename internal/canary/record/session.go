package record

import (
	"cmp"
	"strings"

	"cc-canary/internal/errorline"
	"cc-canary/internal/phrase"
	"cc-canary/internal/price"
	"cc-canary/internal/transcript"
)

// openRecords is how many records stay open for more lines of their reply. Those
// lines are a few apart; the limit keeps memory flat in a log of any length.
const openRecords = 512

// A Session turns the events of a log into records. It takes one log after another,
// in the same memory.
type Session struct {
	emit   func(*Record)
	record Record // the one being emitted

	path         string // of the log
	cwd          string // of the event at hand, made clean
	session      uint64 // a hash of that event's
	main, agents thread
	setup        setup
	worktrees    transcript.Worktrees
	drafts       [openRecords]draft // a ring
	started      int                // how many records the log has had

	repositories      map[string]string // by folder
	cwds, clients     memo[string]
	models, requested memo[model]
	hookErrors        memo[uint64]
}

// A thread is the state of one conversation.
type thread struct {
	workspace

	session       uint64
	root, project string
	task          Task
	model, effort string
	skill         uint64
	fallback      string // the model that was fallen back to, until the user picks one
	sideModel     model  // of the request without a reply line that is under way

	replies map[ID]*draft // the open ones, by message
	latest  ID            // the message of the last reply
	waiting []*draft      // the user's records that no reply has answered
	command *draft        // a slash command that has not started work yet

	// What tells replies apart when they have no request ids.
	reusedID  ID    // a message id that several replies have had
	size      int64 // of the latest request
	sizesVary bool

	inputs      int    // how many messages and results the model has been given
	askedMillis int64  // the time of the latest, if no reply has answered it; else 0
	failing     bool   // the request at hand has already failed
	failedHook  uint64 // the run of the hook that failed last
	compacted   bool
	searched    int64 // the searches that the last reply was billed for itself
	prose       int64 // positive while most prose is in a language with phrase lists
	cache       cacheState
}

// A draft is a record that later lines may add to.
type draft struct {
	id      ID
	seconds int64
	origin  Origin
	tally   Tally

	isReply bool
	reply
}

// NewSession returns a session that passes each record to emit, which must not keep
// the record, its origin or its tally.
func NewSession(emit func(*Record)) *Session {
	s := &Session{emit: emit, repositories: map[string]string{}}
	s.Start("")
	return s
}

// Start begins the log at a path, which helps to tell its project.
func (s *Session) Start(path string) {
	s.path = path
	s.main.reset()
	s.agents.reset()
	s.setup = setup{}
	s.worktrees = transcript.Worktrees{}
	s.started = 0
}

func (t *thread) reset() {
	*t = thread{
		replies: emptied(t.replies), waiting: t.waiting[:0],
		workspace: workspace{known: emptied(t.known), edits: emptied(t.edits), awaited: emptied(t.awaited), changes: t.changes[:0]},
	}
}

// emptied returns an empty map, which is m if that is small: clearing a map takes as
// long as it was ever large.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	const few = 64
	if m == nil || len(m) > few {
		return map[K]V{}
	}
	clear(m)
	return m
}

// Add takes the log's next event, and keeps nothing of its memory.
func (s *Session) Add(e *transcript.Event) {
	s.session = Hash(e.Session)
	s.cwd = s.cwds.get(e.Cwd, transcript.CleanPath)
	if e.Kind == transcript.Worktree {
		s.addWorktree(e.Text)
		return
	}
	t := s.thread(e.Agent)
	s.locate(t, e)
	switch e.Kind {
	case transcript.Reply:
		s.addReply(t, e)
	case transcript.Results:
		s.addResults(t, e)
	case transcript.Prompt, transcript.Queued, transcript.Command, transcript.Plan, transcript.Scripted, transcript.Notice:
		s.addMessage(t, e)
	case transcript.Attached:
		t.see(fileAt(s.cwd, e.Text), false)
	case transcript.Configured:
		s.setup.update(e)
	case transcript.Fallback:
		m := s.models.get(e.Message.Model, modelOf)
		if m.versioned {
			t.fallback = m.name
		}
	case transcript.SideCall:
		s.addSideCall(t, e)
	default:
		s.addDisruption(t, e)
	}
}

// Close ends a log, and emits the records that are still open.
func (s *Session) Close() {
	for i := max(0, s.started-openRecords); i < s.started; i++ {
		s.finish(&s.drafts[i%openRecords])
	}
}

func (s *Session) thread(agent bool) *thread {
	if agent {
		return &s.agents
	}
	return &s.main
}

// give notes that the model was given something, on which the client sends a request.
func (t *thread) give(e *transcript.Event) {
	t.inputs++
	t.askedMillis = max(t.askedMillis, e.Time.UnixMilli()) // A queued message is dated when it was typed.
	t.failing = false
}

// addMessage takes what was said to the model.
func (s *Session) addMessage(t *thread, e *transcript.Event) {
	if e.Kind == transcript.Notice && e.MidTurn {
		return // The turn goes on.
	}
	t.give(e)
	t.command = nil
	t.edits = emptied(t.edits)
	if commandName(e) == "model" {
		t.fallback = ""
	}
	var tally Tally
	words := 0
	if e.Kind == transcript.Prompt {
		own := e.OwnWords()
		hits := phrase.Prompt(own)
		tally.countPrompt(&hits, e.Channel || own != e.Text)
		words = hits.Length
	}
	task := taskOf(e, words)
	switch {
	case task != OtherTask && task != SlashCommand:
		t.task = task
		t.skill = 0
	case t.inputs == 1 && t.latest == 0 && e.Speaker == transcript.Peer:
		t.task = ScriptedTask // Another agent started this session.
		tally.count(TimerPrompts, 1)
	case e.Kind == transcript.Queued && t.task == ScriptedTask:
		t.task = OtherTask // The user has taken over from a timer.
	}
	d := s.start(t, e, tally)
	t.waiting = append(t.waiting, d)
	if task == SlashCommand {
		d.origin.Skill = hashOrZero(commandName(e))
		t.command = d
	}
}

func (s *Session) addResults(t *thread, e *transcript.Event) {
	t.give(e)
	var tally Tally
	var failure uint64
	for i := range e.Results {
		result := &e.Results[i]
		t.result(&tally, s.cwd, result)
		if failure == 0 && (result.Outcome == transcript.Failed || result.Refuser == transcript.ByHook) {
			failure = errorline.Key(result.Text)
		}
	}
	// A client may bill a search to the reply too.
	billed := min(t.searched, tally.Get(WebSearches))
	t.searched -= billed
	tally.count(WebSearches, -billed)
	if len(tally) > 0 {
		s.start(t, e, tally).origin.Failure = failure
	}
}

// addSideCall takes a request without a reply line. One event names its model, and the next has its counts.
func (s *Session) addSideCall(t *thread, e *transcript.Event) {
	if e.Message.Model != "" {
		t.sideModel = s.models.get(e.Message.Model, modelOf)
	}
	usage := t.sideModel.billed(e.Message.Usage)
	if usage.Context()+usage.Output == 0 {
		return
	}
	d := s.start(t, e, nil)
	d.origin.Model = cmp.Or(t.sideModel.name, s.main.model, price.Normalize(""))
	d.origin.Agent, d.origin.Task = true, AgentTask
	d.bill(&usage, usage.Context())
}

// addDisruption takes what breaks into the work. The client logs most of these more than once.
func (s *Session) addDisruption(t *thread, e *transcript.Event) {
	repeat := false
	var failure uint64
	switch e.Kind {
	case transcript.APIError:
		repeat = t.failing
		t.failing = true
		t.askedMillis = 0 // The wait between tries is no part of a reply's speed.
	case transcript.Compaction:
		repeat = t.compacted // There is both a boundary and a summary.
		t.compacted = true
		t.askedMillis = 0
	case transcript.HookFailure:
		repeat = Hash(e.Hook.Run) == t.failedHook
		t.failedHook = hashOrZero(e.Hook.Run)
		// A hook that fails without a word is still worth repairing.
		failure = cmp.Or(s.hookErrors.get(e.Text, errorline.Key), Hash(e.Hook.Event+e.Hook.Command))
	case transcript.LimitHit:
		failure = Hash(e.Text)
	default:
	}
	if repeat {
		return
	}
	d := s.start(t, e, nil)
	d.origin.Failure = failure
	d.origin.Limit = e.Limit.Name
	d.origin.Resets = max(0, e.Limit.Resets.Unix())
}

// start opens a record for an event, with what has been counted of it so far.
func (s *Session) start(t *thread, e *transcript.Event, counted Tally) *draft {
	d := &s.drafts[s.started%openRecords]
	if s.started >= openRecords {
		s.finish(d)
	}
	s.started++
	d.id = lineID(e)
	d.seconds = e.Time.Unix()
	d.tally = append(d.tally[:0], counted...)
	d.tally.countEvent(e)
	d.isReply = false
	d.origin = Origin{
		Context: Context{Project: t.project, Task: t.task, Model: t.model, Client: s.clients.get(e.Client, cleanVersion), Effort: t.effort},
		Session: s.session, Agent: e.Agent, Revision: Revision,
		Thread: hashOrZero(e.AgentID), Skill: cmp.Or(t.skill, s.main.skill),
	}
	switch {
	case e.Agent:
		d.origin.Task = AgentTask
	case e.Driver != transcript.Interactive:
		d.origin.Task = ScriptedTask
	}
	if !e.Agent {
		d.origin.Instructions = s.setup.instructions
	}
	return d
}

// finish closes the oldest open record and emits it.
func (s *Session) finish(d *draft) {
	t := s.thread(d.origin.Agent)
	if len(t.waiting) > 0 && t.waiting[0] == d {
		t.waiting = t.waiting[1:]
	}
	if t.command == d {
		t.command = nil
	}
	if d.isReply {
		s.finishReply(t, d)
	} else {
		s.send(d)
	}
}

func (s *Session) send(d *draft) {
	if len(d.tally) > 0 {
		s.record = Record{ID: d.id, Seconds: d.seconds, Origin: &d.origin, Tally: d.tally}
		s.emit(&s.record)
	}
}

// A memo remembers what a function made of the last string that it was given, and
// keeps it out of the event's memory. Lines in a row mostly have the same.
type memo[T any] struct {
	in  string
	out T
	set bool
}

func (m *memo[T]) get(in string, f func(string) T) T {
	if !m.set || in != m.in {
		m.in = strings.Clone(in)
		m.out = f(m.in)
		m.set = true
	}
	return m.out
}

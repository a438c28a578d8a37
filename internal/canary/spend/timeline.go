package spend

import (
	"cmp"
	"encoding/binary"
	"slices"

	"cc-canary/internal/canary/record"
)

// A Timeline holds what records say of cost, by session. The zero Timeline is empty.
//
// A heavy user's history has a million records, so it keeps them as varints, at
// some 30 bytes each, and decodes one session at a time.
type Timeline struct {
	sessions map[uint64]*session
	origins  []origin
	indexes  map[origin]int

	// Those of the last record, which mostly are the next one's too.
	session *session
	index   int
}

// A session holds its records in the order that they came in.
type session struct {
	span
	hash  uint64
	start *sessionStart // the earliest, as each of its logs may have one
	data  []byte
}

// A span is the seconds since 1970 from first to last, both included.
type span struct{ first, last int64 }

func (s span) holds(seconds int64) bool { return s.first <= seconds && seconds <= s.last }

// An origin is the part of a [record.Origin] that many sessions share.
type origin struct {
	project, model, effort string
	skill                  uint64
	tier                   int64
	task                   record.Task
	agent, fast, regional  bool

	// Each record is one thing that happened at a known time. Histories of version 1
	// kept sums for each quarter of an hour instead.
	ordered bool
}

// kept are the counters that this package reads. The first are the kinds of a [usage].
var kept = [...]record.Counter{
	record.CacheReadTokens, record.CacheWrite1hTokens, record.CacheWrite5mTokens, record.InputTokens, record.OutputTokens, record.WebSearches,
	record.Replies, record.PlaceholderReplies, record.SubstitutedReplies, record.ForkReplies, record.PerTurnEffortReplies, record.StartingReplies,
	record.MissedTools, record.MissedSystem, record.MissedMessages, record.MissedModel, record.RepeatedTokens, record.StreamSeconds,
	record.Turns, record.Corrections, record.Interrupts, record.Compactions, record.ModelChoices,
	record.ToolCalls, record.ToolErrors, record.HookFailures,
}

// places holds each counter's place among those, counted from 1.
var places = func() (all [record.FirstToolID]uint8) {
	for i, c := range kept {
		all[c] = uint8(i + 1)
	}
	return all
}()

// counts holds the kept counters.
type counts [len(kept)]int64

func (c *counts) get(counter record.Counter) int64 { return c[places[counter]-1] }
func (c *counts) has(counter record.Counter) bool  { return c.get(counter) > 0 }
func (c *counts) billed() usage                    { return usage(c[:numKinds]) }

// Add takes a record, which must not be a copy of an earlier one. Records may come
// in any order. It keeps nothing of the record's memory.
func (t *Timeline) Add(r *record.Record) {
	o := r.Origin
	if r.Tally.Get(record.LimitHits) > 0 {
		return // It is no work, and its Failure no call's.
	}
	t.locate(r)
	// Subagents run side by side, each in a thread of its own.
	var thread uint64
	if o.Agent {
		thread = max(o.Thread, unknownThread)
	}
	data := t.session.data
	if cap(data)-len(data) < 64 {
		data = slices.Grow(data, len(data)) // By itself, append would copy a long session many times over.
	}
	for _, n := range [...]uint64{uint64(r.Seconds), uint64(t.index), thread, o.Server, o.Failure} {
		data = binary.AppendUvarint(data, n)
	}
	for _, e := range r.Tally {
		if e.N != 0 && e.ID < record.FirstWordID && (e.ID >= record.FirstToolID || places[e.ID] != 0) {
			data = binary.AppendUvarint(data, uint64(e.N))
			data = binary.AppendUvarint(data, uint64(e.ID))
		}
		if e.ID == record.CounterID(record.StartingReplies) && (t.session.start == nil || r.Seconds < t.session.start.seconds) {
			t.session.start = new(startOf(r))
		}
	}
	data = append(data, 0) // No count is 0, so this ends them.
	t.session.data = data
}

// locate finds or adds the session and the origin of a record.
func (t *Timeline) locate(r *record.Record) {
	if t.sessions == nil {
		t.sessions = map[uint64]*session{}
		t.indexes = map[origin]int{}
	}
	o := r.Origin
	if t.session == nil || t.session.hash != o.Session {
		t.session = cmp.Or(t.sessions[o.Session], &session{hash: o.Session, span: span{first: r.Seconds}})
		t.sessions[o.Session] = t.session
	}
	t.session.first = min(t.session.first, r.Seconds)
	t.session.last = max(t.session.last, r.Seconds)

	shared := origin{o.Project, o.Model, o.Effort, o.Skill, o.Tier, o.Task, o.Agent, o.Fast, o.Regional, o.Revision > 1}
	if len(t.origins) > 0 && t.origins[t.index] == shared {
		return
	}
	index, known := t.indexes[shared]
	if !known {
		index = len(t.origins)
		t.indexes[shared] = index
		t.origins = append(t.origins, shared)
	}
	t.index = index
}

// sessionsIn returns the sessions that reach into a period, in the order of their hashes,
// so that no sum depends on the order of the records. If only is not 0, it returns at most that one.
func (t *Timeline) sessionsIn(period span, only uint64) []*session {
	var sessions []*session
	for hash, s := range t.sessions {
		if s.last >= period.first && s.first <= period.last && (only == 0 || only == hash) {
			sessions = append(sessions, s)
		}
	}
	slices.SortFunc(sessions, func(a, b *session) int { return cmp.Compare(a.hash, b.hash) })
	return sessions
}

// decode returns a session's steps in the order of time. It reuses those that it returned before.
func (t *Timeline) decode(data []byte, steps []*step) []*step {
	next := func() uint64 {
		n, size := binary.Uvarint(data)
		data = data[size:]
		return n
	}
	steps = steps[:0]
	for i := 0; len(data) > 0; i++ {
		steps = slices.Grow(steps, 1)[:i+1]
		if steps[i] == nil {
			steps[i] = new(step)
		}
		s := steps[i]
		*s = step{seconds: int64(next()), origin: &t.origins[next()], thread: next(), server: next(), failure: next(), calls: s.calls[:0]}
		for n := next(); n != 0; n = next() {
			e := record.Entry{ID: record.CounterID(next()), N: int64(n)}
			if e.ID < record.FirstToolID {
				s.counts[places[e.ID]-1] = e.N
			} else {
				s.calls = append(s.calls, e)
			}
		}
	}
	// Within a second, a thread keeps the order of its log. Logs come in any order,
	// so the threads go by their hashes, and the main one first.
	slices.SortStableFunc(steps, func(a, b *step) int {
		return cmp.Or(cmp.Compare(a.seconds, b.seconds), cmp.Compare(a.thread, b.thread))
	})
	return steps
}

// Package record turns the events of a log into records: the counts of one reply
// or prompt. Text ends here: a record holds none, so it can be stored and shared.
//
// The package knows nothing of days, rates or verdicts.
package record

import (
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/price"
	"cc-canary/internal/transcript"
)

// A Record is what one reply, prompt, interrupt or failure adds to the counts.
// It holds no text, and nothing that depends on a time zone or a price.
type Record struct {
	ID      ID
	Seconds int64 // when its first line was logged, in seconds since 1970
	Origin  *Origin
	Tally   Tally
}

// Quarter returns the quarter of an hour that the record falls in.
func (r *Record) Quarter() Quarter { return Quarter(r.Seconds / secondsPerQuarter) }

// Request returns what the record is billed for. A record without a reply may be billed too.
func (r *Record) Request() price.Request {
	o, t := r.Origin, r.Tally
	return price.Request{
		Model: o.Model, Day: time.Unix(r.Seconds, 0).UTC(), Context: o.Tier, Fast: o.Fast, Regional: o.Regional,
		Input: t.Get(InputTokens), Output: t.Get(OutputTokens), CacheRead: t.Get(CacheReadTokens),
		CacheWrite5m: t.Get(CacheWrite5mTokens), CacheWrite1h: t.Get(CacheWrite1hTokens), WebSearches: t.Get(WebSearches),
	}
}

// A LimitHit is one refusal for a limit of the plan. Each further try gives another.
type LimitHit struct {
	Limit   string    // as in transcript.Limit
	Resets  time.Time // zero if unknown
	Wording uint64    // a hash of the notice, which tells hits apart where Resets can't
}

// LimitHit returns the hit that the record is, if it is one.
func (r *Record) LimitHit() (LimitHit, bool) {
	if r.Tally.Get(LimitHits) == 0 {
		return LimitHit{}, false
	}
	hit := LimitHit{Limit: r.Origin.Limit, Wording: r.Origin.Failure}
	if r.Origin.Resets != 0 {
		hit.Resets = time.Unix(r.Origin.Resets, 0).UTC()
	}
	return hit, true
}

// Hash returns what an [Origin] holds in place of a session's id or a skill's name.
func Hash(name string) uint64 { return xxhash.Sum64String(name) }

func hashOrZero(name string) uint64 {
	if name == "" {
		return 0
	}
	return Hash(name)
}

// An ID tells a record from all but its copies in other logs. The upper 48
// bits hash the message or line. The lower 16 hash a main-thread reply's request,
// and are 0 otherwise.
type ID uint64

const requestBits = 16

// Message returns the part of the id that stands for the message or line.
func (id ID) Message() ID { return id >> requestBits << requestBits }

// Request returns the part that stands for the request, or 0. Two records of one
// message are copies unless each has a request and those differ: a side question
// replays replies under new requests, but only in a subagent's log.
func (id ID) Request() uint16 { return uint16(id) }

// IDsOf leads back from a record to its lines in a log. The event belongs to the
// record whose [ID.Message] is one of the two results. Only the first line of a
// reply is sure to match.
func IDsOf(e *transcript.Event) (message, line ID) {
	line = lineID(e)
	if e.Kind == transcript.Reply && e.Message.ID != "" {
		return ID(Hash(e.Message.ID)).Message(), line
	}
	return line, line
}

func lineID(e *transcript.Event) ID {
	if e.UUID == "" {
		return ID(Hash(e.Time.Format(time.RFC3339Nano) + e.Session + e.Text + string(rune(e.Kind)))).Message()
	}
	return ID(Hash(e.UUID)).Message()
}

// A Quarter is a quarter of an hour, counted from 1970. That is as exact as a
// time has to be to fall on the right day and hour in every time zone.
type Quarter int32

const secondsPerQuarter = 15 * 60

// Time returns the start of the quarter in UTC.
func (q Quarter) Time() time.Time { return time.Unix(int64(q)*secondsPerQuarter, 0).UTC() }

// Context is the circumstances of some work: what could explain a change in it.
// A prompt has the model and effort of the reply that answers it.
type Context struct {
	Project string // the project's folder: private, never to be put in a report
	Task    Task
	Model   string // canonical, as from price.Normalize; empty if no model replied
	Client  string // digits and dots; empty if unknown
	Effort  string // empty where the client does not log it
}

// An Origin is what many records have in common.
type Origin struct {
	Context

	Session  uint64 // a hash of the session's id
	Agent    bool
	Fast     bool
	Regional bool
	Tier     int64 // the size of the request, as far as a price depends on it
	Revision int   // of the definitions that the record was counted under

	Thread       uint64 // a hash of the subagent's id; 0 on the main thread, and where the log has none
	Skill        uint64 // a hash of the name of the skill or slash command at work; 0 if none
	Instructions uint64 // a hash of the CLAUDE.md files that the session began with; 0 if not logged
	Server       uint64 // a hash of the name of the first MCP server that a reply calls; 0 if none
	Failure      uint64 // the errorline.Key of a call or hook that failed; 0 if none

	Limit  string // this and the next are for [Record.LimitHit]
	Resets int64
}

// Fields points to each field that a history stores: a string, a bool, a Task, an
// int, an int64 or a uint64. Append, and never reorder. A record that was stored
// before a field existed has the zero value there.
func (o *Origin) Fields() []any {
	return []any{
		&o.Task, &o.Tier, &o.Model, &o.Effort, &o.Agent, &o.Fast, &o.Session,
		&o.Project, &o.Client, &o.Regional, &o.Revision, &o.Thread, &o.Skill, &o.Instructions,
		&o.Server, &o.Failure, &o.Limit, &o.Resets,
	}
}

// A CounterID is a Counter, a Tool or a word of the vocabulary, in one range of numbers.
// Histories store these numbers.
type CounterID uint16

// Where the tools and the words start among the ids, and how many words fit.
const (
	FirstToolID = 1024
	FirstWordID = 2048
	MaxWords    = 96 // may be raised
)

// The tools must fit their range; if they don't, this does not compile.
const _ = uint(FirstWordID - FirstToolID - NumTools)

// An Entry is one count.
type Entry struct {
	ID CounterID
	N  int64
}

// A Tally is the counts that are not zero, in the order of their ids.
type Tally []Entry

// Add adds n to an id's count.
func (t *Tally) Add(id CounterID, n int64) {
	if n == 0 {
		return
	}
	i := len(*t)
	for i > 0 && (*t)[i-1].ID > id {
		i--
	}
	switch {
	case i == 0 || (*t)[i-1].ID != id:
		*t = slices.Insert(*t, i, Entry{id, n})
	case (*t)[i-1].N == -n:
		*t = slices.Delete(*t, i-1, i)
	default:
		(*t)[i-1].N += n
	}
}

func (t *Tally) count(c Counter, n int64) { t.Add(CounterID(c), n) }

func (t *Tally) countIf(c Counter, happened bool) {
	if happened {
		t.count(c, 1)
	}
}

// Get returns a counter's value.
func (t Tally) Get(c Counter) int64 {
	for _, e := range t {
		if e.ID == CounterID(c) {
			return e.N
		}
		if e.ID > CounterID(c) {
			break
		}
	}
	return 0
}

// Package spend says where the tokens and dollars went, why that changed, and
// what would have saved some. It needs no verdict, so it works on one hour or one
// session as well as on a year.
//
// A [Timeline] collects records in any order. [Timeline.Summarize] replays each
// session in the order of time, because what a reply need not have cost depends
// on the reply before it. The package does no I/O and words nothing.
package spend

import (
	"cmp"
	"math"
	"slices"
	"time"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/price"
)

// Options says what to summarize.
type Options struct {
	From, Until metric.Date // both included; From is 0 for all
	Since       time.Time   // for a window in hours, its start on the day From; else zero
	Zone        *time.Location
	Prices      price.Table
	Session     uint64      // if not 0, only the session with this hash
	Split       metric.Date // if not 0, compare the work from this day on with that before
}

// Date returns the day of a time, which is in seconds since 1970.
func (o *Options) Date(seconds int64) metric.Date {
	return metric.DateOf(time.Unix(seconds, 0).In(o.Zone))
}

// span returns the period's seconds.
func (o *Options) span() span {
	return span{max(o.dayStart(o.From), o.Since.Unix()), o.dayStart(o.Until+1) - 1}
}

// dayStart returns the first second of a day.
func (o *Options) dayStart(d metric.Date) int64 {
	year, month, day := d.Time().Date()
	start := time.Date(year, month, day, 0, 0, 0, 0, o.Zone)
	if metric.DateOf(start) < d { // The clocks skipped this midnight.
		_, start = start.ZoneBounds()
	}
	return start.Unix()
}

// A Summary is the spending of a period, and the JSON of `canary spend`. It names
// no project, skill, server or session until a caller fills in the Name and ID fields.
//
// Days add up to Total. So does ByContext, with Unordered.
type Summary struct {
	From  metric.Date `json:"from"`
	Until metric.Date `json:"until"`
	Since time.Time   `json:"since,omitzero"` // the start of a window in hours

	Breakdown
	Sessions  int           `json:"sessions"`
	BySkill   []Skill       `json:"by_skill"`   // dearest first; most work is under no skill
	ByContext []ContextBand `json:"by_context"` // smallest first
	Days      []Day         `json:"days"`       // those with a cost, oldest first
	Dearest   []Session     `json:"dearest_sessions"`

	// Rebuilds is the extra cost of context that was written to the cache again: those
	// tokens times the price of a write less that of a read. It is part of the cost of writes.
	Rebuilds Costs[Cause] `json:"rebuilds"`

	Start     Start    `json:"starting_context"`
	ByTool    []Tool   `json:"by_tool"` // dearest first
	Failures  Failures `json:"failures"`
	WorstDays []BadDay `json:"worst_days"` // the worst first
	Change    *Change  `json:"change"`     // nil if there is nothing to compare with
	Split     *Split   `json:"split"`      // nil unless asked for
	Savings   []Saving `json:"savings"`    // greatest first; they overlap, and don't add up
	Setups    []Setup  `json:"setups"`     // the most used first

	// Placeholders counts the replies whose output was logged before it was known.
	Placeholders int64 `json:"placeholder_replies"`

	// Unordered is the cost of replies that a history of version 1 kept only as
	// sums. Their rebuilds, contexts and turns are unknown.
	Unordered Money `json:"unordered_usd"`
}

// A Skill is what the turns that ran one skill or slash command cost.
type Skill struct {
	Hash uint64 `json:"-"` // of its name
	Name string `json:"skill"`
	Cost Money  `json:"usd"`
}

// A ContextBand is the replies that were sent From or more tokens of context, and
// fewer than the next band's.
type ContextBand struct {
	From    int64 `json:"from_tokens"`
	Replies int64 `json:"replies"`
	Cost    Money `json:"usd"`
}

// A Day is what one day cost, in the user's time zone.
type Day struct {
	Date    metric.Date `json:"date"`
	Cost    Money       `json:"usd"`
	Replies int64       `json:"replies"`
	ByKind  Costs[Kind] `json:"by_kind"`
}

// A Session is what one session cost within the period, its subagents included.
type Session struct {
	Hash        uint64      `json:"-"`                 // of its id
	ID          string      `json:"session,omitempty"` // private
	Folder      string      `json:"-"`                 // private
	Project     string      `json:"project"`
	Date        metric.Date `json:"date"` // its first day in the period
	Cost        Money       `json:"usd"`
	Replies     int64       `json:"replies"`
	PeakContext int64       `json:"peak_context_tokens"`
}

// Summarize returns the spending of a period.
func (t *Timeline) Summarize(o Options) *Summary {
	oldest, newest := metric.Date(math.MaxInt32), metric.Date(0)
	for _, session := range t.sessionsIn(span{0, o.span().last}, o.Session) {
		oldest = min(oldest, o.Date(session.first))
		newest = max(newest, min(o.Date(session.last), o.Until))
	}
	if o.From == 0 {
		// "All" is as long as the logs, so that it gives the same figures tomorrow.
		o.From = min(oldest, o.Until)
		o.Until = max(newest, o.From)
	}
	starts := t.starts(o)
	s := &Summary{
		From: o.From, Until: o.Until, Since: o.Since, Start: starts.summary(o), BySkill: []Skill{}, Dearest: []Session{}, Days: []Day{},
		ByContext: []ContextBand{{From: 0}, {From: 50_000}, {From: 100_000}, {From: 200_000}, {From: 400_000}},
		Rebuilds: Costs[Cause]{
			Compaction: 0, Idle: 0, ModelSwitch: 0, SettingsChanged: 0, ToolsChanged: 0, SystemChanged: 0, MessagesChanged: 0, Unexplained: 0,
		},
	}
	var turns turnList
	tools := toolCosts{}
	failures := failureGroups{}
	saved := savings{all: Costs[Habit]{}, recent: Costs[Habit]{}, times: map[Habit]int{}, recentFrom: newest - RecentDays + 1}
	billed := t.replay(o.span(), o, starts.median(), func(session uint64, steps []*step) {
		s.addSession(session, steps)
		turns.addSession(steps)
		tools.addSession(steps)
		failures.addSession(steps)
		saved.addSession(steps, s.Start.Latest, o.Prices)
	})
	s.addBills(billed)
	s.ByTool = tools.dearestFirst()
	s.Failures = failures.summary()
	s.Savings = saved.greatest(s, billed)
	s.Setups = turns.setups()
	if o.Split != 0 {
		s.Split = turns.split(o.Split)
	}
	if o.Session == 0 && o.Since.IsZero() {
		s.Change = t.change(billed, oldest, o)
	}
	return s
}

// addBills adds what sums of steps can tell.
func (s *Summary) addBills(billed bills) {
	s.Breakdown = billed.breakdown()
	s.Placeholders = billed.count(record.PlaceholderReplies)
	s.WorstDays = billed.worstDays()
	skills := costBy(billed, func(b *bill) uint64 { return b.skill })
	delete(skills, 0)
	for _, hash := range skills.DearestFirst() {
		s.BySkill = append(s.BySkill, Skill{Hash: hash, Cost: skills[hash]})
	}
	for _, day := range billed.between(s.From, s.Until).byDay() {
		sum := day.breakdown()
		s.Days = append(s.Days, Day{day[0].date, sum.Total, sum.Replies, sum.ByKind})
	}
}

// addSession counts a session, its contexts and its rebuilds.
func (s *Summary) addSession(hash uint64, steps []*step) {
	const listed = 5
	session := Session{Hash: hash}
	for _, step := range steps {
		if session.Cost == 0 {
			session.Date = step.bill.date
			session.Folder = step.project
		}
		session.Cost += step.cost
		session.Replies += step.get(record.Replies)
		if !step.ordered {
			s.Unordered += step.cost
			continue
		}
		context := step.usage.context()
		session.PeakContext = max(session.PeakContext, context)
		band := len(s.ByContext) - 1
		for band > 0 && context < s.ByContext[band].From {
			band--
		}
		s.ByContext[band].Cost += step.cost
		s.ByContext[band].Replies += step.get(record.Replies)
		if !step.agent {
			s.Start.Cost += step.contextCost(0, step.start)
		}
		if step.rebuilt > 0 {
			s.Rebuilds[step.cause] += step.rebuildCost()
		}
	}
	if slices.ContainsFunc(steps, func(s *step) bool { return !s.agent && (s.has(record.Replies) || s.has(record.Turns)) }) {
		s.Sessions++
	}
	if session.Cost > 0 {
		s.Dearest = append(s.Dearest, session)
		slices.SortStableFunc(s.Dearest, func(a, b Session) int { return cmp.Compare(b.Cost, a.Cost) })
		s.Dearest = s.Dearest[:min(len(s.Dearest), listed)]
	}
}

// Package check decides what a daily check has to tell, and remembers what it
// has told. It knows nothing of logs, hooks or wording.
//
// It has no test of its own: its news are the report's findings, with the report's
// dates. But the verdict allows one false alarm in twenty looks, which would be one a
// month for somebody who looks every day, so it tells only the clearest.
package check

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/quota"
	"cc-canary/internal/canary/spend"
)

const (
	// newsLevel shares the verdict's 5% among a hundred daily looks (Bonferroni's correction).
	newsLevel = drift.SuspectLevel / 100

	// sameEvent is how far, in calendar days, a date may move as more days come in.
	sameEvent = 7

	// openDays is after how many active days a regression that never ends is the usual level.
	openDays = 60
)

// An Item is one piece of news.
type Item struct {
	Kind Kind        `json:"kind"`
	Date metric.Date `json:"date"` // the first changed day

	Findings []drift.Finding `json:"-"` // of a regression, the strongest first
	Onset    metric.Date     `json:"-"` // of the regression that a recovery ends
	Jump     *spend.Jump     `json:"-"`
	Limit    *quota.Change   `json:"-"`
}

// Kind says what happened.
type Kind string

// The kinds of news.
const (
	Regression Kind = "regression"
	Recovery   Kind = "recovery"
	CostJump   Kind = "cost"
	LimitSize  Kind = "limit"
)

// Told is the news that has been told. The zero value is none.
type Told struct {
	Episodes []Episode     `json:"episodes,omitempty"` // oldest first
	CostJump metric.Date   `json:"cost_jump,omitzero"` // the latest
	Limits   []LimitChange `json:"limits,omitempty"`
}

// A LimitChange is a change in the size of one of the plan's limits that was told.
type LimitChange struct {
	Limit   string      `json:"limit"`
	Date    metric.Date `json:"date"`
	Smaller bool        `json:"smaller"`
}

// An Episode is a regression that was told.
type Episode struct {
	Onset metric.Date `json:"onset"`
	End   metric.Date `json:"end,omitzero"` // the first day on which it no longer stood
}

// A Look is what one check sees.
type Look struct {
	Result *drift.Result // the verdict on the window
	Jump   *spend.Jump   // nil if there is none
	Limits []quota.Change
}

// Update returns the news in a look, counts it as told, and notes the verdict.
func (s *State) Update(look Look) []Item {
	t := &s.Told
	items := slices.Concat(t.recovery(look.Result), t.regression(look.Result))
	s.Verdict = look.Result.Verdict
	s.Open = 0
	open := t.last()
	usual := slices.ContainsFunc(look.Result.Findings, func(f drift.Finding) bool { return f.Date == open.Onset && f.Days > openDays })
	if open.End == 0 && !usual {
		s.Open = open.Onset
	}
	jump := look.Jump
	if jump != nil && jump.Date > t.CostJump+sameEvent {
		t.CostJump = jump.Date
		items = append(items, Item{Kind: CostJump, Date: jump.Date, Jump: jump})
	}
	for _, change := range look.Limits {
		// Readings are sparse, so such a date moves further than a regression's.
		told := slices.ContainsFunc(t.Limits, func(old LimitChange) bool {
			return old.Limit == change.Limit && old.Smaller == (change.Factor < 1) && change.Date <= old.Date+3*sameEvent
		})
		if !told {
			t.Limits = append(t.Limits, LimitChange{change.Limit, change.Date, change.Factor < 1})
			items = append(items, Item{Kind: LimitSize, Date: change.Date, Limit: &change})
		}
	}
	return items
}

// last returns the latest regression that was told, or a zero one.
func (t *Told) last() *Episode {
	if len(t.Episodes) == 0 {
		return &Episode{}
	}
	return &t.Episodes[len(t.Episodes)-1]
}

// regression tells one that lasts, doesn't go with the user's own work or settings, and began after all that
// were told. It must be beyond doubt in one metric, or in two kinds of signal together.
func (t *Told) regression(r *drift.Result) []Item {
	after := max(t.last().Onset+sameEvent, t.last().End)
	fresh := slices.DeleteFunc(slices.Clone(r.Findings), func(f drift.Finding) bool {
		return !f.Decisive || !f.Ongoing() || f.Class == drift.UserSide || f.Cause == drift.CauseMix || f.Date <= after
	})
	for _, lead := range fresh {
		together := slices.DeleteFunc(slices.Clone(fresh), func(f drift.Finding) bool { return f.Date != lead.Date })
		certain := func(f drift.Finding) bool {
			return f.P <= newsLevel || f.Signal != lead.Signal && f.P*lead.P <= newsLevel
		}
		if slices.ContainsFunc(together, certain) {
			t.Episodes = append(t.Episodes, Episode{Onset: lead.Date})
			return []Item{{Kind: Regression, Date: lead.Date, Findings: together}}
		}
	}
	return nil
}

// recovery follows the open regression: its date as the report moves it, and its end. One that
// ended with its model's use, or that later days don't bear out, is closed without news.
func (t *Told) recovery(r *drift.Result) []Item {
	open := t.last()
	if open.Onset == 0 || open.End != 0 || len(r.Health) == 0 {
		return nil
	}
	same := func(date metric.Date) bool { return max(date-open.Onset, open.Onset-date) <= sameEvent }
	var recovered metric.Date
	for _, f := range r.Findings {
		switch {
		case !f.Decisive || !same(f.Date) && (open.Onset < f.Earliest || f.Latest < open.Onset):
		case f.Ongoing():
			open.Onset = f.Date
			return nil
		case !f.ModelLeft:
			recovered = max(recovered, f.End)
		}
	}
	for _, past := range r.Past {
		if past.Fate == drift.Recovered && same(past.Date) {
			recovered = max(recovered, past.End)
		}
	}
	if recovered == 0 {
		open.End = max(open.Onset, r.Health[len(r.Health)-1].Date-sameEvent)
		return nil
	}
	open.End = recovered
	return []Item{{Kind: Recovery, Date: recovered, Onset: open.Onset}}
}

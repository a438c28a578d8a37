package quota

import (
	"cmp"
	"slices"
	"time"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/spend"
)

// The limits without a meter. Others, such as seven_day_opus, are weekly.
const (
	Spend   = "spend"   // on extra usage, by the month
	Unnamed = "unknown" // an early client's "your limit", with a reset that can't be read
)

// A Hit is one time that a limit was reached, however often the user tried again.
type Hit struct {
	Time   time.Time  `json:"time"`
	Limit  string     `json:"limit"`
	Resets *time.Time `json:"resets"` // nil if the notice doesn't say

	// LockedMinutes runs to the reset. Without one it runs to the next reply, if there is
	// any, and so is an upper bound.
	LockedMinutes *int64 `json:"locked_minutes"`
	Tries         int    `json:"tries"`

	// Breakdown is what this computer spent from the window's start to the hit. Without
	// a reset, the window is taken to be as long as it can be.
	spend.Breakdown
}

// A try is one refused request.
type try struct {
	record.LimitHit

	seconds int64
}

// repeats reports whether t was refused by the same hit as an earlier try.
func (t try) repeats(first try) bool {
	if t.Limit != first.Limit && t.Limit != "" && first.Limit != "" {
		return false
	}
	switch {
	case !t.Resets.IsZero() && !first.Resets.IsZero():
		return t.Resets.Sub(first.Resets).Abs() < 15*time.Minute // a notice's text rounds it
	case t.Limit == Spend:
		return first.Limit == Spend && first.start(Spend).Equal(t.start(Spend))
	}
	// The wording has the reset's time of day, which can't name another five-hour window sooner.
	return t.Wording == first.Wording && t.seconds-first.seconds < day-5*hour
}

// limit returns the limit's name. Early clients gave none, but then the wait tells.
func (t try) limit() string {
	switch {
	case t.Limit != "":
		return t.Limit
	case t.Resets.IsZero():
		return Unnamed
	case t.Resets.Unix()-t.seconds <= windowSeconds(FiveHour):
		return FiveHour
	}
	return SevenDay
}

// start returns when the limit's window began.
func (t try) start(limit string) time.Time {
	at := time.Unix(t.seconds, 0).UTC()
	switch limit {
	case Spend:
		return time.Date(at.Year(), at.Month(), 1, 0, 0, 0, 0, time.UTC)
	case Unnamed:
		limit = FiveHour
	}
	return cmp.Or(t.Resets, at).Add(-time.Duration(windowSeconds(limit)) * time.Second)
}

// hits returns the hits that began in the window.
func (u *Usage) hits(o spend.Options, costs *spend.Timeline) []Hit {
	slices.SortFunc(u.tries, func(a, b try) int {
		return cmp.Or(cmp.Compare(a.seconds, b.seconds), cmp.Compare(a.Limit, b.Limit), a.Resets.Compare(b.Resets), cmp.Compare(a.Wording, b.Wording))
	})
	var groups [][]try
	for _, t := range u.tries {
		i := slices.IndexFunc(groups, func(group []try) bool { return t.repeats(group[0]) })
		if i < 0 {
			groups = append(groups, []try{t})
		} else {
			groups[i] = append(groups[i], t)
		}
	}
	hits := []Hit{}
	for _, tries := range groups {
		first, last := tries[0], tries[len(tries)-1]
		if costs == nil || o.Date(first.seconds) < o.From || o.Date(first.seconds) > o.Until {
			continue
		}
		first.Limit = cmp.Or(first.Limit, last.Limit)
		hit := Hit{Time: time.Unix(first.seconds, 0).In(o.Zone), Limit: first.limit(), Tries: len(tries)}
		hit.Breakdown = costs.Between(first.start(hit.Limit), hit.Time, o.Prices)

		// Requests that were under way still end in the minute after a refusal.
		later := u.between(last.seconds+60, last.seconds+31*day)
		switch {
		case !first.Resets.IsZero():
			hit.Resets = new(first.Resets.In(o.Zone))
			hit.LockedMinutes = new(minutes(first.Resets.Unix() - first.seconds))
		case len(later) > 0:
			hit.LockedMinutes = new(minutes(later[0].seconds - first.seconds))
		}
		hits = append(hits, hit)
	}
	return hits
}

func minutes(seconds int64) int64 { return max(0, seconds+30) / 60 }

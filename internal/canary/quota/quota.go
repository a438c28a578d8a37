// Package quota tells when a plan's limits were hit, how large they are, and whether
// that has changed. It knows nothing of files or wording.
//
// A limit's size is never stated anywhere. It is estimated from how far the limit's
// meter rose between two readings, and the tokens that were used between them:
// meter.go cuts the readings into steps, fit.go gives each day a level that is free of
// the day's habits and of use elsewhere, and change.go tests the levels for a change.
package quota

import (
	"cmp"
	"slices"
	"sort"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/spend"
)

// The limits that have a meter, by the client's names.
const (
	FiveHour = "five_hour"
	SevenDay = "seven_day"
)

const (
	hour = 60 * 60
	day  = 24 * hour
)

// windowSeconds is how long a metered limit counts for before it resets.
func windowSeconds(limit string) int64 {
	if limit == FiveHour {
		return 5 * hour
	}
	return 7 * day
}

// Usage is all that counts against the limits of one account, whatever the project.
// The zero Usage is empty.
type Usage struct {
	requests []request
	classes  []class
	tries    []try
	oldUntil int64 // the time of the last record from a release that kept no hits
}

// A class is requests whose tokens the plan is taken to weigh alike, kind for kind.
type class struct {
	model   string
	tier    int64 // a long context may weigh more
	offPlan bool  // fast mode and API keys are paid for apart
}

// kinds are the kinds of token, with their usual API price as a multiple of input's.
// That is only the first guess at their weights.
var kinds = [...]struct {
	counter record.Counter
	price   float64
}{
	{record.InputTokens, 1}, {record.OutputTokens, 5}, {record.CacheReadTokens, 0.1},
	{record.CacheWrite5mTokens, 1.25}, {record.CacheWrite1hTokens, 2},
}

type request struct {
	seconds int64
	class   int32
	tokens  [len(kinds)]float32
}

// Add takes a record, in any order. It keeps nothing of the record's memory.
func (u *Usage) Add(r *record.Record) {
	if !r.Origin.KeepsTroubles() {
		u.oldUntil = max(u.oldUntil, r.Seconds)
	}
	hit, ok := r.LimitHit()
	if ok {
		u.tries = append(u.tries, try{hit, r.Seconds})
		return
	}
	req := request{seconds: r.Seconds}
	for k, kind := range kinds {
		req.tokens[k] = float32(r.Tally.Get(kind.counter))
	}
	if req.tokens == (request{}).tokens {
		return
	}
	c := class{r.Origin.Model, r.Origin.Tier, r.Origin.Fast || r.Tally.Get(record.MeteredReplies) > 0}
	req.class = int32(slices.Index(u.classes, c))
	if req.class < 0 {
		req.class = int32(len(u.classes))
		u.classes = append(u.classes, c)
	}
	if len(u.requests) == cap(u.requests) { // Doubling copies a long history twice, where append would five times.
		u.requests = slices.Grow(u.requests, len(u.requests))
	}
	u.requests = append(u.requests, req)
}

// between returns the requests, once sorted, after one time, up to and including another.
func (u *Usage) between(from, until int64) []request {
	upTo := func(seconds int64) int {
		return sort.Search(len(u.requests), func(i int) bool { return u.requests[i].seconds > seconds })
	}
	return u.requests[upTo(from):upTo(max(from, until))]
}

// A Summary is what is known of the limits in a window.
type Summary struct {
	Hits   []Hit   `json:"hits"`   // oldest first
	Limits []Limit `json:"limits"` // the five-hour limit, then the weekly one

	// HitsUnknownUntil is the last day whose logs were deleted before canary kept hits,
	// if the window reaches back to it.
	HitsUnknownUntil metric.Date `json:"hits_unknown_until,omitempty"`
}

// Summarize returns the window's hits, and what the readings, which are oldest first,
// say of each limit's size. costs has the same records as u; without it, hits are left out.
func (u *Usage) Summarize(readings []history.Reading, o spend.Options, costs *spend.Timeline) *Summary {
	// Ties are broken, so that sums don't depend on the order in which logs were read.
	if len(readings) > 0 || len(u.tries) > 0 {
		slices.SortFunc(u.requests, func(a, b request) int {
			if a.seconds != b.seconds {
				return cmp.Compare(a.seconds, b.seconds)
			}
			return slices.Compare(a.tokens[:], b.tokens[:])
		})
	}
	s := &Summary{Hits: u.hits(o, costs), Limits: newEstimator(u, o).limits(readings)}
	if u.oldUntil > 0 && o.Date(u.oldUntil) >= o.From {
		s.HitsUnknownUntil = o.Date(u.oldUntil)
	}
	return s
}

// NameProjects gives each project of each hit the name that its JSON is to have.
func (s *Summary) NameProjects(name func(folder string) string) {
	for _, hit := range s.Hits {
		hit.NameProjects(name)
	}
}

// Changes returns the changes of both limits.
func (s *Summary) Changes() []Change { return slices.Concat(s.Limits[0].Changes, s.Limits[1].Changes) }

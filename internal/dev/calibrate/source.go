// Package calibrate measures how often the verdict is wrong, on histories whose
// truth is known: simulated ones, and real ones with a change planted in their
// events, in their real order or with their days shuffled. It also replays real
// histories week by week, to see how steady the verdict is.
//
// It uses package drift as any caller does, and drift knows nothing of it.
package calibrate

import (
	"math/rand/v2"

	"cc-canary/internal/canary/metric"
)

// A Treatment is what is done to a day. The zero value does nothing.
type Treatment struct {
	ReadsCut    float64 // the share of reads that is dropped
	ThinkingCut float64 // the share of each block's length that is dropped
	BlocksCut   float64 // the share of replies that lose their thinking altogether
	Searched    float64 // the share of reads that a search takes the place of
	MoreCalls   float64 // searches and task-list calls are added: this many, up to 1, for each call
	Logging     Logging
	NewModel    bool // another model, whose signatures are half as long for the same thinking
	NewProject  bool // the work is in a project of its own
}

// Logging is a way in which the client writes the same behaviour down.
type Logging uint8

// The ways of logging.
const (
	AsItWas    Logging = iota
	OldLogging         // thinking is visible, and output tokens are placeholders
	NewLogging         // thinking is hidden, reads go through the shell, and there are 30% more tokens
)

const (
	newModel       = "claude-opus-9"
	newProject     = "/src/another"
	tokenizerRatio = 1.3
)

// A Plan gives the treatment of each of a history's active days.
type Plan func(rng *rand.Rand, date metric.Date, day, days int) Treatment

// A Source makes histories in which nothing changes but what a plan says.
type Source interface {
	Draw(rng *rand.Rand, plan Plan) []metric.Day
}

// start is the first day of every history, a Monday.
const start metric.Date = 20458

// calendar returns the dates of some active days: most weekdays, few weekends,
// and now and then a week off.
func calendar(rng *rand.Rand, days int) []metric.Date {
	dates := make([]metric.Date, 0, days)
	for date := start; len(dates) < days; date++ {
		active := 0.9
		if (date-start)%7 >= 5 {
			active = 0.2
		}
		if rng.Float64() < 0.01 {
			date += 7
		} else if rng.Float64() < active {
			dates = append(dates, date)
		}
	}
	return dates
}

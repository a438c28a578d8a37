package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

const (
	tolerance = 0.001 // of the peer's figure
	rounding  = 1e-6  // USD
	maxReply  = 5     // USD: more than this can't be one reply on the other side of midnight
)

// A bill is a history's cost in USD, in total and by date.
type bill struct {
	total    float64
	days     map[string]float64
	unpriced []string // the models that are in neither
}

type comparison struct {
	agrees bool
	days   int
	moved  int      // midnights across which the two place a reply differently
	differ []string // the days that differ otherwise
}

func (c comparison) differences() string {
	if len(c.differ) == 0 {
		return "none"
	}
	return strings.Join(c.differ, ", ")
}

func within(ours, theirs float64) bool { return math.Abs(ours-theirs) <= tolerance*theirs+rounding }

// compare lets a day differ only if the next day differs by the opposite amount,
// which is the mark of a reply whose lines lie on both sides of midnight.
func compare(ours, theirs bill) comparison {
	all := maps.Clone(ours.days)
	maps.Copy(all, theirs.days)
	c := comparison{days: len(all)}
	carried := 0.0 // from the day before
	for _, date := range slices.Sorted(maps.Keys(all)) {
		excess := ours.days[date] + carried - theirs.days[date]
		carried = 0
		next := dayAfter(date)
		switch {
		case math.Abs(excess) <= rounding:
		case math.Abs(excess) <= maxReply && math.Abs(excess+ours.days[next]-theirs.days[next]) <= rounding:
			carried = excess
			c.moved++
		case !within(theirs.days[date]+excess, theirs.days[date]):
			c.differ = append(c.differ, fmt.Sprintf("%s (%+.4f)", date, excess))
		}
	}
	c.agrees = c.days > 0 && within(ours.total, theirs.total) && len(c.differ) == 0
	return c
}

func dayAfter(date string) string {
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return ""
	}
	return day.AddDate(0, 0, 1).Format(time.DateOnly)
}

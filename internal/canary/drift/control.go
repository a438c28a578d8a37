package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// controls are other ways to count a metric's change, which must show it too. A rate for each
// call moves when unrelated calls multiply, and reads fall when searches show the model the same
// lines. Neither is a change in the model. Those that don't apply to the metric are nil.
type controls struct {
	perWork *stats.Series // the metric's events for each prompt, changed file and search

	// Reads, and reads with searches, for each call that is neither: losing reads then raises nothing.
	reads, research *stats.Series

	blind *stats.Series // the share of edits that are of unseen files
}

func controlsOf(t *track) (c controls) {
	per := func(num []record.Counter, den ...record.Counter) *stats.Series {
		return metric.Rate{Num: num, Den: den, Scale: stats.Ratio}.Series(t.days, t.stratum)
	}
	if t.ID == metric.ReadShare { // searches may be among the calls that multiplied
		c.perWork = per(t.Num, record.Edits, record.Writes, record.Turns)
	} else if t.PerCall() {
		c.perWork = per(t.Num, record.Searches, record.Edits, record.Writes, record.Turns)
	}
	if t.ID != metric.ReadShare && t.ID != metric.ReadEdit && t.ID != metric.BlindEditShare {
		return c
	}
	blind, _ := metric.Lookup(metric.BlindEditShare)
	c.blind = blind.Rate().Series(t.days, t.stratum)
	c.research = per([]record.Counter{record.Reads, record.Searches}, record.ToolCalls)
	c.reads = &stats.Series{Scale: stats.Ratio}
	reads := per([]record.Counter{record.Reads}, record.ToolCalls)
	for i, p := range c.research.Points {
		others := max(p.Den-p.Num, p.Den/10) // a shell command can hold several reads
		n, _ := stats.Sum(reads.In(stats.Span{From: p.Day, To: p.Day + 1}))
		c.research.Points[i].Den = others
		c.reads.Add(p.Day, "", n, others)
	}
	return c
}

// support says what the controls make of a change.
type support int

const (
	borneOut support = iota
	unproven         // they can't tell
	diluted          // other calls, or searches, account for it
)

// control returns what the controls make of a step, and for a diluted one the change that is left of it.
func (s step) control() (found support, left stats.Change) {
	c := &s.controls
	if c.research != nil {
		way := Sign(&s.Metric, Better) * math.Copysign(1, s.Log) // in which reads moved
		// That the step is more than wander is known by now, and the question is only where its events went.
		exact := Test()
		exact.Wander = 0
		left = s.together()
		replaced := way*left.Log < controlPart*way*exact.Between(c.reads, s.before, s.after).Log
		// Edits of unseen files show that the reads are really gone, unless searches came instead:
		// one that doesn't name its files leaves edits blind too. Without such edits, the mix of
		// calls must leave no doubt.
		blind := s.ID == metric.BlindEditShare || -way*s.blindEdits() >= alarmLevel
		switch {
		case replaced && blind:
			return unproven, left
		case replaced:
			return diluted, left
		case blind:
			return borneOut, left
		case way*exact.Between(c.research, s.before, s.after).Z() < StrictLevel:
			found = unproven
		}
	}
	if c.perWork != nil {
		left = Test().Between(c.perWork, s.before, s.after)
		if left.Testable() && left.Log/s.Log < controlPart {
			found = diluted
		}
	}
	return found, left
}

// blindEdits returns the score with which edits of unseen files rose. It is 0 for a metric that is not about reads.
func (s step) blindEdits() float64 {
	if s.controls.blind == nil {
		return 0
	}
	return Test().Between(s.controls.blind, s.before, s.after).Z()
}

// together returns the change in reads and searches together, on the scale of reads alone.
// When reads become searches it is none, and when they are lost it is theirs.
func (s step) together() stats.Change {
	reads, _ := stats.Sum(s.controls.reads.In(s.both()))
	both, _ := stats.Sum(s.controls.research.In(s.both()))
	scale := both / max(reads, 1)
	research := Test().Between(s.controls.research, s.before, s.after)
	return stats.Change{Log: research.Log * scale, SE: research.SE * scale}
}

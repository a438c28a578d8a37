package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// This file has the fifteen tuned constants, which known incidents, check and pool use too.
// "The histories" are the ten that docs/canary/method.md credits, and "shuffles" are those
// with their days in random order. After changing one, run scripts/calibrate.

// The days that are compared.
const (
	// Span is the most active days on each side of a date. On the histories 20 does as
	// well, and 10 finds about 6 points fewer of the planted changes.
	Span = 15

	// MinSide is the fewest: with two, one odd day is half of the evidence.
	MinSide = 3
)

// Test returns the comparison behind every result, with the noise of the histories.
func Test() stats.Test {
	return stats.Test{
		Span: Span, Least: MinSide,
		Clump:     2,    // the fitted overdispersion is 1.3 to 3.4
		Day:       0.2,  // days differ by 0.20 to 0.26, chance included
		Wander:    0.15, // six days differ from the next six by 0.20 to 0.28, and this much is not daily noise
		PriorDays: 4,    // 2 to 8 do about alike; the prior alone does worse on other histories
		Cap:       3,    // keeps an alarm from resting on one day
	}
}

// The scores that a change must reach, in standard errors.
const (
	// alarmLevel is for reading at any date. With it and the next two, about 5% of shuffles are flagged.
	alarmLevel = 2.7

	// thinkingLevel is for how often and how long Claude thinks, which is steadier within one
	// model. At 2.7, 8 points fewer of halvings are found, for under 1 point of false alarms.
	thinkingLevel = 2.5

	// StrictLevel is for the twenty other metrics. Together they then flag under 1% of shuffles.
	StrictLevel = 4.0

	// teamTries is how many more tries a pool allows for, as it takes everyone's dates, versions
	// and models. With it, about 5% of teams of five shuffles are flagged.
	teamTries = 20

	// SharedChange is the least change that a team is told of: with enough people, any ripple
	// in the calendar is significant. It is about half of Wander.
	SharedChange = 1.08

	// near is how far below the best date's score another date still fits. The interval
	// then covers a planted date in 90%.
	near = 1.0

	// controlPart is how much of a change must be left without other calls. At 0.6, doubling
	// those flags 2 points more shuffles, and up to 5 points more of halved thinking are found.
	controlPart = 2.0 / 3

	// holdOdds is the most that the odds of a halving may be for Holding. It is the highest at
	// which under a tenth of the histories hold although their thinking was halved.
	holdOdds = 0.4
)

// These are conventions and promises, which nothing was fitted to.
const (
	MinDays         = 8         // the fewest active days for a verdict, which leave three dates to try
	SuspectLevel    = 0.05      // the share of unchanged histories that may raise an alarm
	KnownLevel      = 1.96      // the score for a date that is known beforehand: one-sided 2.5%
	halving         = -math.Ln2 // what Holding rules out, in logs
	SmallChange     = 1.25      // the fall that is worth telling: 20%
	LargeChange     = 1.5       // the rise that is
	InflectionFloor = 0.75      // the least shift in health that is an inflection, in standard deviations
)

// Level returns the score that a metric needs at a date that was searched for.
func Level(id metric.ID) float64 {
	switch {
	case id == metric.ThinkingLength, id == metric.ThinkingShare:
		return thinkingLevel
	case IsCore(id), id == metric.ReadEdit: // which moves with read share, and so adds few false alarms
		return alarmLevel
	case id == metric.CacheMiss, id == metric.APIFailureShare: // rare events, which never raise the verdict
		return (alarmLevel + StrictLevel) / 2
	default:
		return StrictLevel
	}
}

// TeamLevel returns the score that a metric needs in a pool.
func TeamLevel(id metric.ID) float64 { return stats.Quantile(stats.Tail(Level(id)) / teamTries) }

// Chance returns the chance of a score at least this high in any of the tries that a level
// allows for. It is Bonferroni's correction, for as many tries as make the level 5%.
func Chance(score, level float64) float64 {
	return min(1, SuspectLevel*stats.Tail(score)/stats.Tail(level))
}

// IsCore reports whether a metric is one of the three that the public incident moved and
// that Holding rests on: how often Claude thinks, how long, and how much it reads.
func IsCore(id metric.ID) bool {
	return id == metric.ThinkingShare || id == metric.ThinkingLength || id == metric.ReadShare
}

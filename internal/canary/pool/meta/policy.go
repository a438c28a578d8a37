package meta

import (
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/stats"
)

// This file holds every threshold that pooling adds to those of package drift. After
// changing one, run scripts/calibrate.

// MinPeople is the least number of people that a pooled test needs on both sides of a
// date, a model or a client version. Of two, either is half of the evidence.
const MinPeople = 3

const (
	// maxScore caps one person's evidence, in standard errors.
	maxScore = 3.5

	// leaveOneOutLevel is the level, over all metrics, at which a change must stand when
	// the person with the strongest evidence is left out.
	leaveOneOutLevel = 0.007

	// spent is how much of the error budget is handed out. It is more than for one person,
	// as people's errors about their autocorrelation average out.
	spent = 0.4

	// leastChange is the least factor worth a shared finding. With enough people any
	// ripple in the calendar is significant.
	leastChange = 1.08

	// holdingFactor is the shared fall that Holding has to rule out.
	holdingFactor = 2.0 / 3

	// rivalry is how close, in standard errors, another trigger must fit to be named too.
	rivalry = 0.5

	// A change is a date's or a client's own if, with the model held fixed, modelFixedKept of
	// it is left, at modelFixedLevel.
	modelFixedKept  = 0.5
	modelFixedLevel = 0.05

	// sameEpisode is how many days apart two findings may be and still confirm each other.
	sameEpisode = 7

	// A rate may be diluted if read share moved by dilutedShare as much, and reads per edit
	// by less than dilutedOwn of that.
	dilutedShare = 1.0 / 3
	dilutedOwn   = 0.5
)

// budgetShare returns a kind of trigger's part of a metric's budget. The more triggers a
// kind has, the more it needs.
func budgetShare(kind TriggerKind) float64 {
	switch kind {
	case SameDate:
		return 0.55
	case SameClient:
		return 0.3
	default:
		return 0.15
	}
}

// BeyondChance reports whether so many people have a regression of their own that
// false alarms would rarely give as many.
func BeyondChance(alarmed, people int) bool {
	return stats.BinomialTail(alarmed, people, drift.SuspectLevel) < drift.ConfirmLevel
}

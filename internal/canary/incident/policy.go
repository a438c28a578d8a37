package incident

import "cc-canary/internal/canary/drift"

// This file holds every threshold of the incidents' tests. After changing one, run
// scripts/calibrate --only Placebo.

const (
	// level is the one-sided p-value at which a rate counts as seen. It is under the 5% that
	// is promised because real days drift more than a fit allows for.
	level = 0.03

	// reach is how many active days on each side of an edge are compared, and reachDays how
	// many calendar days they may be from it. Further off, other things have changed too.
	reach     = 15
	reachDays = 60

	// A day is in a state if allBut of its cases are, and out of it if under clearlyOut are.
	// It needs fewestCases to count either way. From partlyIn, the state is not absent either.
	partlyIn    = 0.25
	allBut      = 0.9
	clearlyOut  = 0.75
	fewestCases = 5
)

// least returns the least factor by which a rate must move to be the incident's trace.
func (in *Incident) least(t Trace) float64 {
	switch {
	case in.Drastic:
		return 2 // harder tasks, or any two models, can differ by less
	case t == Rebuilds || t == IdleRebuilds:
		return drift.LargeChange // rare events swing more
	default:
		return drift.SmallChange
	}
}

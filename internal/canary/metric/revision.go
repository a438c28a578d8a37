package metric

// redefined lists, for each revision of the definitions after the first, the
// counters that it changed or added.
//
// Whoever changes what a record holds for the same log lines, be it here or in
// the packages transcript, shell, phrase or price (its names and tiers), appends
// a row. Logs that still exist are then read again, and for the days whose logs
// are gone the metrics that use those counters become unknown.
var redefined = [...]Set{}

// Revision numbers the definitions of the counters.
const Revision = 1 + len(redefined)

// outdatedSince returns the counters that changed after a revision.
func outdatedSince(revision int, changes []Set) Set {
	var outdated Set
	for i, changed := range changes {
		if madeIn := i + 2; madeIn > revision {
			outdated |= changed
		}
	}
	return outdated
}

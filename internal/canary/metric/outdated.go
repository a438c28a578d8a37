package metric

import "cc-canary/internal/canary/record"

// outdatedSince returns the counters that changed after a revision.
func outdatedSince(revision int, changes []record.Set) record.Set {
	var outdated record.Set
	for i, changed := range changes {
		if madeIn := i + 2; madeIn > revision {
			outdated = outdated.Union(changed)
		}
	}
	return outdated
}

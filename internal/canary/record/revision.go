package record

// Redefinitions is how many times the meaning of a counter has changed.
//
// Whoever changes what a counter holds for the same log lines, be it here or in
// the packages transcript, shell, phrase or price (its names and tiers), adds one,
// and says in package metric which stored days the change can have touched. A new
// counter needs neither.
const Redefinitions = 1

// Revision names the counters and their meanings. It grows with each change of
// either, upon which the logs that still exist are read again.
const Revision = Redefinitions*perRedefinition + int(NumCounters)

const perRedefinition = 1000

// Revision 1, which is the first release's, had the counters before this one.
const firstAddedCounter = Corrections

// Definitions returns how many redefinitions and how many counters a revision has.
func Definitions(revision int) (redefinitions int, counters Counter) {
	if revision < perRedefinition {
		return 0, firstAddedCounter
	}
	return revision / perRedefinition, Counter(revision % perRedefinition)
}

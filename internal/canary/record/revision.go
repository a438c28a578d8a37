package record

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

// Redefinitions returns the counters that each revision after the first changed or added.
func Redefinitions() []Set { return redefined[:] }

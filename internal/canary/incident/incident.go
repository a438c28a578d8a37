// Package incident knows the public incidents of Claude Code, and tells which of them
// one person was exposed to, and whether their own logs show it.
//
// An incident's dates, versions and trace are known beforehand, so nothing is searched
// for, and a few days show what the verdict's test would need weeks for. The package has
// no part in the verdict, and like package drift it returns values and never prose.
package incident

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// ID is an incident's name in JSON. Its words are in report/text, under this name.
type ID string

// An Incident is a publicly known change in Claude Code.
type Incident struct {
	ID          ID
	From, Until metric.Date // as published, both included; Until is 0 if no end is known
	Certainty   Certainty
	Sources     []string

	// Harmless marks a change in logging alone.
	Harmless bool

	// Scopes are the work that it affected, and Possible the work that it affected under a
	// condition that the logs don't show, such as the user's plan.
	Scopes, Possible []Scope

	// Traces are what it leaves in logs: none, one state, or rates.
	Traces []Trace

	// Predecessor, if set, is the model to compare with, for an incident that is a trait of
	// a new one. Otherwise each model is compared with itself.
	Predecessor string

	// Drastic says that it was reported to move its rates several times over.
	Drastic bool

	// SomeAccounts says that it reached only some of those in its scope, and Staggered that
	// it reached each on a day of its own.
	SomeAccounts, Staggered bool
}

// Certainty says who vouches for an incident.
type Certainty string

// The degrees of certainty.
const (
	Confirmed Certainty = "confirmed" // by the vendor
	Partly    Certainty = "partly"    // the vendor confirmed a part, and users reported the rest
	Reported  Certainty = "reported"  // by users alone
)

// A Scope is some dates, client versions and models. Bounds are included, and a field
// that is left out matches anything.
type Scope struct {
	From, Until    metric.Date
	Oldest, Newest string // client versions
	Models         []string
	Effort         string
}

func (s *Scope) covers(date metric.Date, c *record.Context) bool {
	switch {
	case date < s.From, s.Until != 0 && date > s.Until:
		return false
	case s.Oldest != "" && metric.CompareClients(c.Client, s.Oldest) < 0:
		return false
	case s.Newest != "" && metric.CompareClients(c.Client, s.Newest) > 0:
		return false
	}
	return s.concerns(c)
}

// concerns reports whether work is of the scope's kind, whatever its date and client.
func (s *Scope) concerns(c *record.Context) bool {
	return (s.Models == nil || slices.Contains(s.Models, c.Model)) && (s.Effort == "" || c.Effort == s.Effort)
}

// covered reports whether any of the scopes covers a cell's replies.
func covered(scopes []Scope, date metric.Date, c *metric.Cell) bool {
	for i := range scopes {
		if c.Counts[record.Replies] > 0 && scopes[i].covers(date, &c.Context) {
			return true
		}
	}
	return false
}

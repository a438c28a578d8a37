// Package incident knows the public incidents of Claude Code, and tells which of them
// one person was exposed to, and whether their own logs show it.
//
// An incident's dates, versions and trace are known beforehand, so nothing is searched
// for, and the verdict's comparison needs a lower score. An incident can explain a finding,
// but has no part in the verdict. The package returns values and never prose.
package incident

import (
	"cmp"
	_ "embed"
	"sync"

	"github.com/goccy/go-json"
	"github.com/tailscale/hujson"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// ID is an incident's name in JSON. Its words are in the catalog, under this name.
type ID string

// An Incident is a publicly known change in Claude Code.
type Incident struct {
	ID          ID
	From, Until metric.Date // as published, both included; 0 where none is known
	Certainty   Certainty
	Sources     []string

	// Scope is the work that it affected, and Possible any that it affected under a
	// condition that the logs don't show, such as the user's plan.
	Scope, Possible *Scope

	Traces    []Trace // what it leaves in logs: none, one state, or rates
	Drastic   bool    // it was reported to move its rates several times over
	Staggered bool    // it reached each person on a day of their own
	Harmless  bool    // it is a change in logging or by design, which should worry nobody

	// Predecessor, if set, is the model to compare with, for an incident that is a trait of
	// a new one. Otherwise each model is compared with itself.
	Predecessor string
}

// Certainty says who vouches for an incident.
type Certainty string

// The degrees of certainty.
const (
	Confirmed Certainty = "confirmed" // by the vendor
	Partly    Certainty = "partly"    // the vendor confirmed a part, and users reported the rest
	Reported  Certainty = "reported"  // by users alone
)

//go:embed incidents.jsonc
var table string

// All returns the known incidents, by their first published date.
var All = sync.OnceValue(func() (all []Incident) {
	data, err := hujson.Standardize([]byte(table))
	err = cmp.Or(err, json.Unmarshal(data, &all))
	if err != nil {
		panic(err) // the file is embedded, and a test reads it
	}
	return all
})

// A Scope is some of the work since an incident began. Bounds are included, and a field
// that is left out matches anything.
type Scope struct {
	Until          metric.Date // the day of a fix on the vendor's servers
	Oldest, Newest string      // client versions
	Models         []string
	Effort         string
	Route          string // one of routes
	Tool           string // it was called on that day
}

// routes are the ways by which a reply can come, other than straight from the vendor.
var routes = map[string]record.Counter{"gateway": record.GatewayReplies, "cloud": record.CloudReplies}

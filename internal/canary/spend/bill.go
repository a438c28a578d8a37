package spend

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/price"
)

// A Breakdown is what some requests cost. ByKind, ByModel and ByProject each add
// up to Total.
type Breakdown struct {
	Total    Money `json:"usd"`
	Subagent Money `json:"subagents_usd"`
	Fast     Money `json:"fast_usd"` // which a subscription pays from usage credits, not from its limits
	Replies  int64 `json:"replies"`  // the subagents' too

	ByKind    Costs[Kind]    `json:"by_kind"`
	Tokens    map[Kind]int64 `json:"tokens"` // "other" counts web searches
	ByModel   Costs[string]  `json:"by_model"`
	ByProject []Project      `json:"by_project"` // dearest first

	// Unpriced counts the replies of models without a price. Their cost is in no figure.
	Unpriced map[string]int64 `json:"unpriced_models"`
}

// A Kind is a kind of token, with both lifetimes of a cache write as one.
type Kind string

// kinds has the kind of each count of a [usage].
var kinds = [numKinds]Kind{"cache_read", "cache_write", "cache_write", "input", "output", "other"}

// A Project is what the work in one repository cost.
type Project struct {
	Folder string `json:"-"` // private
	Name   string `json:"project"`
	Cost   Money  `json:"usd"`
}

// NameProjects gives each project the name that its reader may be shown.
func (b *Breakdown) NameProjects(name func(folder string) string) {
	for i, p := range b.ByProject {
		b.ByProject[i].Name = name(p.Folder)
	}
}

// Between returns what was spent from one instant to another, both included.
func (t *Timeline) Between(from, until time.Time, prices price.Table) Breakdown {
	return t.bills(span{from.Unix(), until.Unix()}, Options{Zone: time.UTC, Prices: prices}).breakdown()
}

// A bill is the sum of the steps of one origin on one day. What needs no order is
// worked out from bills, as they are far fewer than steps.
type bill struct {
	billKey
	counts
	cost   Money
	steady usage // what would have been billed if no cache had been rebuilt

	rates            rates
	standard, sonnet rates // those without fast mode, and on Sonnet
}

type billKey struct {
	*origin
	date, utc metric.Date // prices change by the day in UTC
}

// openBill finds or adds the bill of a step.
func openBill(index map[billKey]*bill, s *step, o Options) *bill {
	k := billKey{s.origin, o.Date(s.seconds), metric.DateOf(time.Unix(s.seconds, 0).UTC())}
	on := func(model string, fast bool) rates {
		return origin{model: model, tier: k.tier, fast: fast, regional: k.regional}.ratesOn(k.utc, o.Prices)
	}
	if index[k] == nil {
		index[k] = &bill{billKey: k, rates: on(k.model, k.fast), standard: on(k.model, false), sonnet: on(sonnetFor(k.model), k.fast)}
	}
	return index[k]
}

// add bills a step, and gives it its cost.
func (b *bill) add(s *step) {
	s.cost = b.rates.cost(s.billed())
	b.cost += s.cost
	for i, n := range &s.counts {
		b.counts[i] += n
	}
	for kind, n := range s.billed().readAgain(s.rebuilt) {
		b.steady[kind] += n
	}
}

func (b *bill) isUnpriced() bool {
	return b.rates == rates{} && (b.has(record.Replies) || b.billed() != usage{})
}

// bills are in no order. All that is made of them is sums of whole numbers.
type bills []*bill

// where returns the items that pass a test.
func where[S ~[]E, E any](items S, holds func(E) bool) S {
	return slices.DeleteFunc(slices.Clone(items), func(item E) bool { return !holds(item) })
}

// groupBy returns the items that have each key, in their order.
func groupBy[S ~[]E, E any, K comparable](items S, key func(E) K) map[K]S {
	groups := map[K]S{}
	for _, item := range items {
		k := key(item)
		groups[k] = append(groups[k], item)
	}
	return groups
}

// costBy divides the cost of some bills by a key. What cost nothing is left out.
func costBy[K cmp.Ordered](b bills, key func(*bill) K) Costs[K] {
	costs := Costs[K]{}
	for _, one := range b {
		if one.cost != 0 {
			costs[key(one)] += one.cost
		}
	}
	return costs
}

// between returns the bills of some days, both included, that have a cost.
func (b bills) between(from, until metric.Date) bills {
	return where(b, func(one *bill) bool { return one.date >= from && one.date <= until && one.cost > 0 })
}

// byDay groups the bills, oldest day first.
func (b bills) byDay() []bills {
	days := groupBy(b, func(one *bill) metric.Date { return one.date })
	return slices.SortedFunc(maps.Values(days), func(x, y bills) int { return cmp.Compare(x[0].date, y[0].date) })
}

func (b bills) count(c record.Counter) int64 {
	var sum int64
	for _, one := range b {
		sum += one.get(c)
	}
	return sum
}

func (b bills) breakdown() Breakdown {
	sum := Breakdown{
		Replies: b.count(record.Replies), ByKind: Costs[Kind]{}, Tokens: map[Kind]int64{}, ByProject: []Project{}, Unpriced: map[string]int64{},
		ByModel: costBy(b, func(one *bill) string { return one.model }),
	}
	var costs [numKinds]Money
	for _, one := range b {
		sum.Total += one.cost
		for i, n := range one.billed() {
			costs[i] += one.rates[i] * Money(n)
		}
		if one.agent {
			sum.Subagent += one.cost
		}
		if one.fast {
			sum.Fast += one.cost
		}
		if one.isUnpriced() {
			sum.Unpriced[one.model] += one.get(record.Replies)
		}
	}
	for i, kind := range kinds {
		sum.ByKind[kind] += costs[i]
		sum.Tokens[kind] += b.count(kept[i])
	}
	projects := costBy(b, func(one *bill) string { return one.project })
	for _, folder := range projects.DearestFirst() {
		sum.ByProject = append(sum.ByProject, Project{Folder: folder, Cost: projects[folder]})
	}
	return sum
}

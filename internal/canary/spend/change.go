package spend

import (
	"cmp"
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A Change says why one period cost more or less than the one before it.
type Change struct {
	Before Period        `json:"before"`
	After  Period        `json:"after"`
	Parts  Costs[Reason] `json:"parts"` // each may be negative; they add up to After.Cost less Before.Cost
}

// A Period is some days, both ends included, and what they cost.
type Period struct {
	From    metric.Date `json:"from"`
	Until   metric.Date `json:"until"`
	Cost    Money       `json:"usd"`
	Replies int64       `json:"replies"`
	Output  int64       `json:"output_tokens"`
	Context int64       `json:"mean_context_tokens"` // of a reply
}

// A Reason is one for a change in cost.
type Reason string

// The reasons.
const (
	Work     Reason = "work"     // more replies, and more output
	Context  Reason = "context"  // more context for each reply
	Model    Reason = "model"    // the same tokens on dearer models
	Price    Reason = "price"    // list prices, fast mode, regions, and the cache's lifetime
	Rebuilds Reason = "rebuilds" // a greater share of the context written again
)

// change compares a window, which has some bills, with as many days before it.
//
// Where the logs start well into those, the missing days would pass for less
// work. It then compares the two halves of the logged days in the window.
func (t *Timeline) change(b bills, oldest metric.Date, o Options) *Change {
	length := o.Until - o.From + 1
	daysOff := min(length/3, 3) // The first days of the logs may simply have been those.
	days := b.between(o.From, o.Until).byDay()
	switch {
	case oldest <= o.From-length+daysOff:
		b = append(t.bills(span{o.dayStart(o.From - length), o.dayStart(o.From) - 1}, o), b...)
	case len(days) > 0:
		o.Until = days[len(days)-1][0].date
		length = (o.Until - max(o.From, oldest) + 1) / 2
		o.From = o.Until - length + 1
	}
	both := b.between(o.From-length, o.Until)
	if len(both) == 0 {
		return nil
	}
	model := both.mainModel()
	return compare(b.measure(o.From-length, o.From-1, model, o), b.measure(o.From, o.Until, model, o))
}

// compare splits the change in cost between two periods.
//
// The cost of context is a product: replies, context for each, and the markups for
// model, price and rebuilds. That of output is one too. The logarithmic mean
// Divisia index (LMDI) splits the change in a product among its factors. It was
// chosen because it leaves no remainder, and does not depend on the order of the
// factors or the direction of time. More of the same work moves no markup, so it
// is all work.
func compare(a, b measurement) *Change {
	parts := Costs[Reason]{Context: 0}
	for i, x := range a.amounts {
		y := b.amounts[i]
		parts[Model] += divisia(x.actual, y.actual, x.standard.Share(x.fixed), y.standard.Share(y.fixed))
		parts[Price] += divisia(x.actual, y.actual, x.steady.Share(x.standard), y.steady.Share(y.standard))
		parts[Rebuilds] += divisia(x.actual, y.actual, x.actual.Share(x.steady), y.actual.Share(y.steady))
	}
	if a.Replies > 0 && b.Replies > 0 {
		x, y := a.amounts[0], b.amounts[0]
		parts[Context] = divisia(x.actual, y.actual, x.fixed.USD()/float64(a.Replies), y.fixed.USD()/float64(b.Replies))
	}
	// The last factor is what is left, which takes up the rounding too.
	parts[Work] = b.Cost - a.Cost - parts.Sum()
	return &Change{a.Period, b.Period, parts}
}

// divisia returns the part of the change from a to b that is due to one of their
// factors, which went from x to y. It is 0 where there is nothing to compare.
func divisia(a, b Money, x, y float64) Money {
	if a <= 0 || b <= 0 || !(x > 0 && y > 0) {
		return 0
	}
	logMean := float64(a)
	if a != b {
		logMean = float64(b-a) / math.Log1p(float64(b-a)/float64(a))
	}
	return round(logMean * math.Log(y/x))
}

// mainModel returns the model that cost most, or "" if none cost anything.
func (b bills) mainModel() string { return cmp.Or(b.breakdown().ByModel.DearestFirst()...) }

// A measurement takes the cost of a period apart.
type measurement struct {
	Period
	amounts [2]amount // of the context, and of the output
}

// An amount is some tokens priced in four ways, each one step nearer to the bill.
// The factor of each step is a markup.
type amount struct {
	fixed    Money // at fixed prices and standard speed, in a brief cache that is never rebuilt
	standard Money // but on their own models
	steady   Money // and at their own prices
	actual   Money // and with the rebuilds
}

// measure measures some days. Its fixed prices are those of one model on the window's last
// day: as in a Laspeyres index, they let sums of different kinds of token be compared.
func (b bills) measure(from, until metric.Date, model string, o Options) measurement {
	m := measurement{Period: Period{From: from, Until: until}}
	var contextTokens int64
	for _, one := range b.between(from, until) {
		m.Cost += one.cost
		m.Replies += one.get(record.Replies)
		m.Output += one.billed()[output]
		contextTokens += one.billed().context()

		own := origin{model: one.model, tier: one.tier}.ratesOn(o.Until, o.Prices)
		common := origin{model: model, tier: one.tier}.ratesOn(o.Until, o.Prices)
		for kind, n := range one.steady.moved(write1h, write5m) {
			a := &m.amounts[0]
			if kind >= output {
				a = &m.amounts[1]
			}
			a.fixed += common[kind] * Money(n)
			a.standard += own[kind] * Money(n)
			a.steady += one.rates[kind] * Money(one.steady[kind])
			a.actual += one.rates[kind] * Money(one.counts[kind])
		}
	}
	m.Context = contextTokens / max(m.Replies, 1)
	return m
}

package spend

import (
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/price"
)

// A Change says why one period cost more or less than the one before it.
type Change struct {
	Before Period `json:"before"`
	After  Period `json:"after"`
	Parts  Parts  `json:"parts"` // they add up to After.Cost less Before.Cost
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

// Parts are the reasons for a change in cost. Each may be negative.
type Parts struct {
	Work     Money `json:"work"`     // more replies, and more output
	Context  Money `json:"context"`  // more context for each reply
	Model    Money `json:"model"`    // the same tokens on dearer models
	Price    Money `json:"price"`    // list prices, fast mode, regions, and the cache's lifetime
	Rebuilds Money `json:"rebuilds"` // see [Rebuilds]
}

// Sum returns the whole change.
func (p *Parts) Sum() Money { return p.Work + p.Context + p.Model + p.Price + p.Rebuilds }

// changeOf compares the days from and until with as many days before them.
//
// Where the logs start well into those, the missing days would pass for less
// work. It then compares the two halves of the logged days in the window.
func changeOf(bills []*bill, from, until, oldest metric.Date, prices price.Table) *Change {
	if oldest > until {
		return nil
	}
	length := until - from + 1
	// The first days of the logs may simply have been days off.
	if daysOff := min(length/3, 3); oldest > from-length+daysOff {
		until = min(until, lastDate(between(bills, from, until)))
		length = (until - max(from, oldest) + 1) / 2
		from = until - length + 1
	}
	if length < 1 {
		return nil
	}
	c := compare(bills, Period{From: from - length, Until: from - 1}, Period{From: from, Until: until}, prices)
	if c.Before.Cost == 0 && c.After.Cost == 0 {
		return nil
	}
	return c
}

func lastDate(bills []*bill) metric.Date {
	var last metric.Date
	for _, b := range bills {
		last = max(last, b.date)
	}
	return last
}

// compare splits the change in cost between two periods.
//
// Rebuilds and price come off first, as plain differences. What is left, the
// standard cost, is a product: of replies, context for each, and how dear the
// models are. The logarithmic mean Divisia index (LMDI) splits the change in a
// product among its factors. It was chosen because it leaves no remainder, and
// does not depend on the order of the factors or the direction of time.
func compare(bills []*bill, before, after Period, prices price.Table) *Change {
	billsBefore := between(bills, before.From, before.Until)
	billsAfter := between(bills, after.From, after.Until)
	y := yardstickOf(between(bills, before.From, after.Until), before.From, prices)
	a := y.measure(billsBefore, &before)
	b := y.measure(billsAfter, &after)

	c := &Change{Before: before, After: after}
	c.Parts.Rebuilds = b.rebuilds - a.rebuilds
	c.Parts.Price = b.surcharges - a.surcharges
	c.Parts.Model = a.context.modelPart(b.context) + a.output.modelPart(b.output)
	if before.Replies > 0 && after.Replies > 0 {
		perReply := func(m measurement, p Period) float64 { return float64(m.context.yardstick) / float64(p.Replies) }
		c.Parts.Context = divisia(a.context.standard, b.context.standard, perReply(a, before), perReply(b, after))
	}
	// The last factor is what is left, which takes up the rounding too.
	c.Parts.Work = after.Cost - before.Cost - c.Parts.Sum()
	return c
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

// A yardstick prices all tokens alike, as one model's on one day, so that sums of
// different kinds of token can be compared.
type yardstick struct {
	model  string
	day    metric.Date
	prices price.Table
}

// yardstickOf takes the model that cost most.
func yardstickOf(bills []*bill, day metric.Date, prices price.Table) yardstick {
	costs := map[string]Money{"": 0}
	for _, b := range bills {
		costs[b.origin.Model] += b.total()
	}
	return yardstick{model: DearestFirst(costs)[0], day: day, prices: prices}
}

// A measurement takes the cost of some bills apart.
type measurement struct {
	rebuilds        Money
	surcharges      Money // what the cost without rebuilds is above the standard cost
	context, output amount
}

// An amount is some tokens, priced in two ways.
type amount struct {
	standard  Money // on their own models, at the plain prices of the yardstick's day, in the brief cache
	yardstick Money // the same on the yardstick's model
}

// modelPart returns the part of the change from a to b that is due to the mix of models.
func (a amount) modelPart(b amount) Money {
	return divisia(a.standard, b.standard, a.standard.Share(a.yardstick), b.standard.Share(b.yardstick))
}

// measure also fills in the figures of the bills' period.
func (y yardstick) measure(bills []*bill, p *Period) measurement {
	var m measurement
	var contextTokens int64
	for _, b := range bills {
		if !b.priced {
			continue
		}
		p.Cost += b.total()
		p.Replies += b.replies
		p.Output += b.usage[output]
		contextTokens += b.usage.context()

		context := b.steady
		context.move(write1h, write5m)
		context[output] = 0
		context[webSearch] = 0
		produced := usage{output: b.steady[output], webSearch: b.steady[webSearch]}
		own, _ := tariff{model: b.origin.Model, day: y.day, tier: b.origin.Tier}.rates(y.prices)
		common, _ := tariff{model: y.model, day: y.day, tier: b.origin.Tier}.rates(y.prices)
		m.context.standard += own.cost(&context)
		m.context.yardstick += common.cost(&context)
		m.output.standard += own.cost(&produced)
		m.output.yardstick += common.cost(&produced)

		steady := b.rates.cost(&b.steady)
		m.rebuilds += b.rates.cost(&b.usage) - steady
		m.surcharges += steady - own.cost(&context) - own.cost(&produced)
	}
	if p.Replies > 0 {
		p.Context = contextTokens / p.Replies
	}
	return m
}

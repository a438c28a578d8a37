package report

import (
	"sort"

	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/canary/spend"
)

// A reason names one of the [spend.Parts].
type reason string

const (
	workReason     reason = "work"
	contextReason  reason = "context"
	modelReason    reason = "model"
	priceReason    reason = "price"
	rebuildsReason reason = "rebuilds"
)

// reasons returns the parts of the change that come to a cent, the largest first.
func (b spendBuilder) reasons() []costRow {
	var rows []costRow
	add := func(r reason, part spend.Money) {
		switch {
		case part >= spend.Dollar/200:
			rows = append(rows, costRow{text.New("spend.reason." + text.Slug(r) + ".up"), part})
		case part <= -spend.Dollar/200:
			rows = append(rows, costRow{text.New("spend.reason." + text.Slug(r) + ".down"), part})
		}
	}
	parts := &b.Change.Parts
	add(workReason, parts.Work)
	add(contextReason, parts.Context)
	add(modelReason, parts.Model)
	add(priceReason, parts.Price)
	add(rebuildsReason, parts.Rebuilds)
	sort.SliceStable(rows, func(i, j int) bool { return size(rows[i].cost) > size(rows[j].cost) })
	return rows
}

func size(m spend.Money) spend.Money { return max(m, -m) }

func signedDollars(m spend.Money) text.Message {
	if m > 0 {
		return text.New("number.plus", "n", dollars(m))
	}
	return dollars(m)
}

// changeLine says how the period differs from the one before, and mainly why.
func (b spendBuilder) changeLine() text.Message {
	c := b.Change
	if c == nil {
		return text.Message{}
	}
	const alike = 0.02
	usd := dollars(c.After.Cost)
	after := span(c.After.From, c.After.Until, b.date)
	before := span(c.Before.From, c.Before.Until, b.date)
	difference := c.Parts.Sum()
	oneDay := c.After.From == c.After.Until
	var line text.Message
	switch same := size(difference).Share(c.Before.Cost) < alike; {
	case c.Before.Cost == 0 && oneDay:
		return text.New("spend.change.day.fresh", "usd", usd, "after", after, "before", before)
	case c.Before.Cost == 0:
		return text.New("spend.change.fresh", "usd", usd, "after", after, "before", before)
	case same && oneDay:
		return text.New("spend.change.day.same", "usd", usd, "after", after, "before", before)
	case same:
		return text.New("spend.change.same", "usd", usd, "after", after, "before", before)
	case difference > 0 && oneDay:
		line = text.New("spend.change.day.more", "usd", usd, "after", after, "before", before, "difference", dollars(difference))
	case difference > 0:
		line = text.New("spend.change.more", "usd", usd, "after", after, "before", before, "difference", dollars(difference))
	case oneDay:
		line = text.New("spend.change.day.less", "usd", usd, "after", after, "before", before, "difference", dollars(-difference))
	default:
		line = text.New("spend.change.less", "usd", usd, "after", after, "before", before, "difference", dollars(-difference))
	}

	// The main reasons are the two largest that pull the way that the total went.
	var main []text.Message
	for _, r := range b.reasons() {
		if share := r.cost.Share(difference); len(main) == 0 && share > 0 || len(main) == 1 && share >= 0.2 {
			main = append(main, text.New("spend.change.part", "reason", r.name, "usd", signedDollars(r.cost)))
		}
	}
	if len(main) == 0 {
		return line
	}
	return text.Sentences(line, text.New("spend.change.why", "parts", main))
}

// addChange adds the table of the change's parts.
func (b spendBuilder) addChange(s *Section) {
	c := b.Change
	if c == nil || c.Before.Cost == 0 || len(b.reasons()) == 0 {
		return
	}
	var halves, prices text.Message
	if c.Before.From >= b.From {
		halves = text.New("spend.change.halves")
	}
	if size(c.Parts.Price) >= spend.Dollar/200 {
		prices = text.New("spend.change.prices")
	}
	figures := text.New("spend.change.figures", "replies_before", c.Before.Replies, "replies_after", c.After.Replies,
		"output_before", float64(c.Before.Output), "output_after", float64(c.After.Output),
		"context_before", float64(c.Before.Context), "context_after", float64(c.After.Context))
	t := Table{
		Caption: text.Sentences(text.New("spend.change.caption"), halves, figures, prices),
		Columns: append(columns(text.New("spend.column.reason")), numeric(text.New("column.change"))...),
	}
	t.Columns[1].Bars = true
	rows := b.reasons()
	largest := max(size(rows[0].cost), size(c.Parts.Sum()))
	for _, r := range append(rows, costRow{text.New("spend.change.total"), c.Parts.Sum()}) {
		t.Rows = append(t.Rows, []Cell{{Text: r.name}, {Text: signedDollars(r.cost), Bar: r.cost.Share(largest)}})
	}
	s.table(t)
}

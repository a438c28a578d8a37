package spending

import (
	"maps"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/spend"
)

// worthTelling is the least share of the cost that gets a sentence.
const worthTelling = 0.02

func dollars(m spend.Money) catalog.Message { return catalog.Dollars(m.USD()) }

func tokens(n int64) catalog.Message { return catalog.Number(float64(n)) }

// share returns a cost as a percentage of the total.
func (v View) share(m spend.Money) catalog.Message {
	share := m.Share(v.Total)
	if share > 0 && share < 0.005 {
		return catalog.New("number.under", "n", catalog.WholePercent(0.01))
	}
	return catalog.WholePercent(share)
}

func (v View) date(d metric.Date) catalog.Message { return v.window().Date(d) }

// notable returns a cost's share of the total, or nothing if it is not worth telling.
func (v View) notable(m spend.Money) catalog.Message {
	if m.Share(v.Total) < worthTelling {
		return catalog.Message{}
	}
	return v.share(m)
}

// leading names the first few rows that are at least a share of some whole.
func leading(rows []costRow, most int, share float64, whole spend.Money, figure func(spend.Money) catalog.Message) (parts []catalog.Message) {
	for _, r := range rows {
		if len(parts) < most && r.cost.Share(whole) >= share {
			parts = append(parts, catalog.New("spend.part", "name", r.name, "figure", figure(r.cost)))
		}
	}
	return parts
}

// total is for a period that cost something.
func (v View) total() catalog.Message {
	most := v.kinds()[0]
	quota := catalog.New("spend.quota")
	if v.Fast > 0 {
		quota = catalog.New("spend.quota.fast", "usd", dollars(v.Fast))
	}
	return catalog.Sentences(
		catalog.New("spend.total", "usd", dollars(v.Total), "sessions", max(v.Sessions, 1), "share", v.share(most.cost), "kind", most.name),
		catalog.New("spend.subagents", "share", v.notable(v.Subagent)), quota)
}

// change says how the period differs from the one before, and mainly why.
func (v View) change() catalog.Message {
	c := v.Change
	if c == nil {
		return catalog.Message{}
	}
	var main []catalog.Message // the largest reasons that pull the way that the total went
	if size(c.Parts.Sum()).Share(c.Before.Cost) >= worthTelling {
		main = leading(v.reasons(), 2, 0.2, c.Parts.Sum(), signedDollars)
	}
	return catalog.Sentences(
		catalog.New("spend.change", "usd_before", dollars(c.Before.Cost), "before", document.Dates(c.Before.From, c.Before.Until, v.date),
			"usd_after", dollars(c.After.Cost), "after", document.Dates(c.After.From, c.After.Until, v.date)),
		catalog.New("spend.change.why", "parts", main))
}

// direction returns the part of a key that says on which side of no change an interval is.
func direction(i *spend.Interval, none float64) string {
	switch {
	case i == nil || !i.Clear:
		return "unclear"
	case i.Value < none:
		return "less"
	}
	return "more"
}

// split answers "did it help?".
func (v View) split() catalog.Message {
	s := v.Split
	if s.PerTurn == nil || s.PerReply == nil {
		return catalog.New("spend.split.few", "date", v.date(s.Date), "before", s.Before.Turns, "after", s.After.Turns)
	}
	// A turn is the user's unit of work. Replies vary less, but cheaper ones may only be more of them.
	answer := catalog.New("spend.split."+direction(s.PerTurn, 1), "date", v.date(s.Date))
	var model catalog.Message
	if s.Before.Model != s.After.Model {
		model = catalog.New("spend.split.model", "before", document.Logged(s.Before.Model), "after", document.Logged(s.After.Model))
	}
	return catalog.Sentences(answer, catalog.New("spend.split", "turn", ratio(s.PerTurn), "reply", ratio(s.PerReply)), model)
}

// start tells the starting context's trend, cost and contents.
func (v View) start() catalog.Message {
	s := &v.Start
	if s.Latest == 0 {
		return catalog.Message{}
	}
	trend := catalog.New("spend.start", "latest", tokens(s.Latest))
	difference := s.Latest - s.Earliest
	if 10*max(difference, -difference) >= s.Earliest {
		trend = catalog.New("spend.start.moved", "earliest", tokens(s.Earliest), "latest", tokens(s.Latest))
	}
	part := func(id string, n int64) catalog.Message {
		if 50*n < s.Latest {
			return catalog.Message{}
		}
		return catalog.New("spend.part", "name", catalog.New("spend.start."+id), "figure", tokens((n+50)/100*100))
	}
	c := s.Contents
	parts := catalog.And(part("client", c.System+c.Tools), part("mcp", c.MCP), part("instructions", c.Instructions), part("skills", c.Skills), part("hooks", c.Hooks))
	return catalog.Sentences(trend,
		catalog.New("spend.start.contents", "parts", parts), catalog.New("spend.start.cost", "usd", dollars(s.Cost), "share", v.share(s.Cost)))
}

// leftOut says what the total is too low by.
func (v View) leftOut() catalog.Message {
	var replies int64
	for _, n := range v.Unpriced {
		replies += n
	}
	unpriced := catalog.New("spend.unpriced", "replies", replies, "models", document.FewLogged(slices.Sorted(maps.Keys(v.Unpriced))))
	return catalog.Sentences(unpriced, v.Understated())
}

// Understated says so if costs are notably too low, as old clients logged too little output.
func (v View) Understated() catalog.Message {
	if v.Total == 0 || 10*v.Placeholders <= v.Replies {
		return catalog.Message{}
	}
	return catalog.New("spend.placeholders", "share", catalog.WholePercent(float64(v.Placeholders)/float64(v.Replies)))
}

func (v View) unordered() catalog.Message {
	if v.Unordered == 0 {
		return catalog.Message{}
	}
	return catalog.New("spend.unordered", "usd", dollars(v.Unordered))
}

package report

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/canary/spend"
)

// setups answers "which model and effort for my work?".
func (b spendBuilder) setups() Section {
	s := Section{ID: SetupsSection, Title: SetupsSection.Title()}
	if len(b.Setups) == 0 {
		return s
	}
	heading := append(columns(text.New("spend.column.setup")), numeric(
		text.New("spend.column.turns"), text.New("spend.column.cost"), text.New("spend.column.time"), text.New("spend.column.corrected"))...)
	base := b.setupName(&b.Setups[0])
	means := Table{Caption: text.New("spend.setup.caption"), Columns: heading}
	compared := Table{Caption: text.New("spend.setup.against", "setup", base), Columns: heading}
	var differences, apart []text.Message
	for i := range b.Setups {
		setup := &b.Setups[i]
		name := b.setupName(setup)
		means.Rows = append(means.Rows, cells(name, text.Count(setup.Turns), text.Dollars(setup.Cost), duration(setup.Seconds), text.WholePercent(setup.Corrected)))
		switch c := setup.Against; {
		case c != nil:
			compared.Rows = append(compared.Rows, cells(name, text.Count(c.Turns), ratio(c.Cost), ratio(c.Time), points(c.Corrected)))
			differences = append(differences, clearDifferences(name, c)...)
		case i > 0:
			apart = append(apart, name)
		}
	}
	s.table(means)
	s.table(compared)
	switch {
	case len(b.Setups) == 1:
		s.note(text.New("spend.setup.one"))
	case len(differences) > 0:
		s.note(text.New("spend.setup.clear", "base", base, "differences", text.Semicolons(differences...)), text.New("spend.setup.note"))
	case len(compared.Rows) > 0:
		s.note(text.New("spend.setup.unclear"))
	}
	if len(apart) > 0 {
		s.note(text.New("spend.setup.few", "setups", apart, "base", base))
	}
	return s
}

func (b spendBuilder) setupName(s *spend.Setup) text.Message {
	switch {
	case s.Effort != "":
		return text.New("spend.setup", "model", Logged(s.Model), "effort", Logged(s.Effort))
	case slices.ContainsFunc(b.Setups, func(other spend.Setup) bool { return other.Model == s.Model && other.Effort != "" }):
		return text.New("spend.setup.unlogged", "model", Logged(s.Model))
	default:
		return Logged(s.Model)
	}
}

// clearDifferences words those of a setup's differences that chance does not explain.
func clearDifferences(setup text.Message, c *spend.Comparison) []text.Message {
	var clauses []text.Message
	add := func(i *spend.Interval, same float64, less, more text.Message) {
		switch {
		case i == nil || !i.Clear:
		case i.Value < same:
			clauses = append(clauses, less)
		default:
			clauses = append(clauses, more)
		}
	}
	add(c.Cost, 1, text.New("spend.setup.cheaper"), text.New("spend.setup.dearer"))
	add(c.Time, 1, text.New("spend.setup.faster"), text.New("spend.setup.slower"))
	add(c.Corrected, 0, text.New("spend.setup.better"), text.New("spend.setup.worse"))
	if len(clauses) == 0 {
		return nil
	}
	return []text.Message{text.New("spend.setup.differs", "setup", setup, "ways", clauses)}
}

func ratio(i *spend.Interval) text.Message {
	if i == nil {
		return text.Unknown()
	}
	return Estimate(drift.Estimate{Factor: i.Value, Low: i.Low, High: i.High})
}

// points returns a difference of shares in percentage points.
func points(i *spend.Interval) text.Message {
	if i == nil {
		return text.Unknown()
	}
	signed := func(share float64) text.Message {
		switch n := text.Decimal(100*max(share, -share), 0); {
		case share >= 0.005:
			return text.New("number.plus", "n", n)
		case share <= -0.005:
			return text.New("number.minus", "n", n)
		default:
			return n
		}
	}
	return text.New("spend.setup.points", "change", signed(i.Value), "low", signed(i.Low), "high", signed(i.High))
}

func duration(seconds float64) text.Message {
	if seconds < 90 {
		return text.New("spend.seconds", "n", text.Decimal(seconds, 0))
	}
	return text.New("spend.minutes", "n", text.Decimal(seconds/60, 1))
}

package spending

import (
	"math"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/spend"
)

// setupAnswer answers "which model should I use?", as far as the logs can.
func (v View) setupAnswer() catalog.Message {
	if len(v.Setups) == 0 {
		return catalog.Message{}
	}
	base := v.setupName(v.Setups[0])
	var differences []catalog.Message
	otherwise := catalog.New("spend.setup.few", "base", base)
	for _, s := range v.Setups {
		c := s.Against
		if c == nil {
			continue
		}
		way := func(outcome string, i *spend.Interval, none float64) catalog.Message {
			if i == nil || !i.Clear {
				return catalog.Message{}
			}
			key := outcome + "." + direction(i, none)
			return catalog.New("spend.way."+key, "change", catalog.WholePercent(math.Abs(i.Value-none)))
		}
		ways := catalog.And(way("cost", c.Cost, 1), way("time", c.Time, 1), way("corrected", c.Corrected, 0))
		differences = append(differences, catalog.New("spend.setup.differs", "setup", v.setupName(s), "ways", ways))
		otherwise = catalog.New("spend.setup.unclear", "base", base)
	}
	return catalog.FirstOf(catalog.New("spend.setup.clear", "base", base, "differences", catalog.Semicolons(differences...)), otherwise)
}

// setupTables returns the figures behind the answer.
func (v View) setupTables() []document.Table {
	means := newTable("means", "setup", "turns", "cost", "time", "corrected")
	compared := newTable("compared", "setup", "turns", "cost", "time", "corrected")
	for _, s := range v.Setups {
		minutes := catalog.New("spend.minutes", "n", catalog.Decimal(s.Seconds/60, 1))
		means.AddRow(v.setupName(s), catalog.Count(s.Turns), catalog.Dollars(s.Cost), minutes, catalog.WholePercent(s.Corrected))
		if s.Against != nil {
			compared.AddRow(v.setupName(s), catalog.Count(s.Against.Turns), ratio(s.Against.Cost), ratio(s.Against.Time), points(s.Against.Corrected))
		}
	}
	return []document.Table{means, compared}
}

func (v View) setupName(s spend.Setup) catalog.Message {
	model := document.Logged(s.Model)
	switch {
	case s.Effort != "":
		return catalog.New("spend.setup", "model", model, "effort", document.Logged(s.Effort))
	case slices.ContainsFunc(v.Setups, func(other spend.Setup) bool { return other.Model == s.Model && other.Effort != "" }):
		return catalog.New("spend.setup.unlogged", "model", model)
	default:
		return model
	}
}

func ratio(i *spend.Interval) catalog.Message {
	if i == nil {
		return catalog.Unknown()
	}
	return document.Estimate(document.Interval{Factor: i.Value, Low: i.Low, High: i.High})
}

// points returns a difference of shares in percentage points.
func points(i *spend.Interval) catalog.Message {
	if i == nil {
		return catalog.Unknown()
	}
	inPoints := func(share float64) catalog.Message { return catalog.Decimal(100*share, 0) }
	return catalog.New("spend.setup.points", "change", inPoints(i.Value), "low", inPoints(i.Low), "high", inPoints(i.High))
}

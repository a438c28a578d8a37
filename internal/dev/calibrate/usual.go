package main

import (
	"math"
	"os"
	"strings"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/usual"
	"cc-canary/internal/price"
)

// leastEvents is how many thinking replies one person needs with a model for a level: chance
// is then small beside the spread between people.
const leastEvents = 30

// usualTable returns each public model's level of thinking in some histories.
func usualTable(histories []history) usual.Table {
	share, _ := metric.Lookup(metric.ThinkingShare)
	return usual.Table{
		metric.ThinkingShare:  usualLevels(histories, share.Rate()),
		metric.ThinkingLength: usualLevels(histories, metric.BySignature.Rate()),
	}
}

// usualLevels fits each model's level and each person's habit to people's levels with each
// model, in logs (a two-way layout, by alternating means). What is left is how far one
// person's change of model can differ from the table's.
func usualLevels(histories []history, rate metric.Rate) usual.Levels {
	var all []level
	for _, h := range histories {
		all = append(all, ownLevels(h, rate)...)
	}
	models := map[string]float64{}
	people := map[string]float64{}
	for range 50 {
		models = means(all, func(l level) (string, float64) { return l.model, l.log - people[l.person] })
		people = means(all, func(l level) (string, float64) { return l.person, l.log - models[l.model] })
	}
	freedom := len(all) - len(models) - len(people) + 1
	if freedom < 1 {
		return usual.Levels{} // nothing says how far people differ
	}
	fitted := usual.Levels{Models: map[string]usual.Level{}}
	var squares float64
	for _, l := range all {
		residual := l.log - models[l.model] - people[l.person]
		squares += residual * residual
		model := fitted.Models[l.model]
		model.Level = thousandths(math.Exp(models[l.model]))
		model.Sources = append(model.Sources, l.person)
		fitted.Models[l.model] = model
	}
	fitted.Spread = thousandths(math.Sqrt(squares / float64(freedom)))
	return fitted
}

// A level is the logarithm of one person's rate with one model.
type level struct {
	person, model string
	log           float64
}

// means returns the mean of the values under each name.
func means(levels []level, of func(level) (name string, value float64)) map[string]float64 {
	means := map[string]float64{}
	counts := map[string]float64{}
	for _, l := range levels {
		name, value := of(l)
		counts[name]++
		means[name] += (value - means[name]) / counts[name]
	}
	return means
}

// ownLevels returns one person's level with each of Claude's public models that they used enough.
func ownLevels(h history, rate metric.Rate) []level {
	byModel := &stats.Series{Scale: rate.Scale} // as if all were one day
	for c := range metric.Cells(h.days) {
		rate.Add(byModel, 0, c.Model, c)
	}
	var levels []level
	for _, p := range byModel.Points {
		switch {
		case !price.Public(p.Stratum) || !strings.HasPrefix(p.Stratum, "claude-") || min(p.Num, p.Den) < leastEvents:
		case rate.Scale == stats.Logs:
			levels = append(levels, level{h.name, p.Stratum, p.Num / p.Den})
		default:
			levels = append(levels, level{h.name, p.Stratum, math.Log(p.Num / p.Den)})
		}
	}
	return levels
}

func thousandths(x float64) float64 { return math.Round(1000*x) / 1000 }

func writeUsual(path string, table usual.Table) error {
	data, err := json.MarshalIndent(table, "", "\t")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o644)
}

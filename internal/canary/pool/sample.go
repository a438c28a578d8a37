package pool

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
)

// A trigger divides each person's days into before and after: at a date, or at their first day with
// the model To, or with the client To or a later one. For those two, Date is the median person's and
// From what most people had before. To is empty where people moved to different models.
type trigger = timeline.Event

// The kinds of trigger.
const (
	sameDate   timeline.EventKind = "date"
	sameClient                    = timeline.ClientChange
	sameModel                     = timeline.ModelChange
)

// A division is a trigger, with each person's first day after it, or -1.
type division struct {
	trigger trigger
	onsets  []int
}

// divisionsOf returns one for each date, client version and model that anyone has.
func divisionsOf(people []drift.Evidence) (all []division) {
	triggers := map[trigger]bool{}
	for _, e := range people {
		for _, d := range e.Days {
			triggers[trigger{Kind: sameDate, Date: d.Date}] = true
			triggers[trigger{Kind: sameClient, To: d.Client}] = true
			triggers[trigger{Kind: sameModel, To: d.Model}] = true
		}
	}
	inOrder := func(a, b trigger) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Date, b.Date), metric.CompareClients(a.To, b.To))
	}
	for _, t := range slices.SortedFunc(maps.Keys(triggers), inOrder) {
		onsets := make([]int, len(people))
		for i, e := range people {
			onsets[i] = slices.IndexFunc(e.Days, func(d drift.EvidenceDay) bool {
				if t.Kind == sameModel {
					return d.Model == t.To && t.To != ""
				}
				return d.Date >= t.Date && metric.CompareClients(d.Client, t.To) >= 0
			})
		}
		all = append(all, division{t, onsets})
	}
	return all
}

// A sample is everyone's change in one metric at one trigger, and their mean. That is untestable with
// fewer than MinPeople.
type sample struct {
	*metric.Metric
	stats.Change
	trigger trigger
	index   int    // of the trigger, which is the same in every metric
	parts   []part // of those with days on both sides
}

// A member is one person's days in one metric.
type member struct {
	person  int // an index into the argument of Analyze
	days    []drift.EvidenceDay
	series  *stats.Series
	changes []stats.Change // from each day on, as many triggers divide the days alike
}

// A part is one person's change, from their day onset on.
type part struct {
	*member
	stats.Change
	onset int
}

// samplesOf returns a metric's sample at each trigger.
func samplesOf(m *metric.Metric, people []drift.Evidence, divisions []division) []sample {
	// Where models differ by nature the model is held fixed: today's scores are centred on
	// each model already, but those of the first release were not.
	perModel := m.PerModel || m.ID == metric.ThinkingLength
	members := make([]member, len(people))
	for i, e := range people {
		own := member{person: i, days: e.Days, series: seriesOf(m, &e, perModel)}
		for onset := range e.Days {
			own.changes = append(own.changes, own.compare(own.series, onset))
		}
		members[i] = own
	}
	var samples []sample
	for i, d := range divisions {
		t := d.trigger
		s := sample{Metric: m, trigger: t, index: i}
		for person, onset := range d.onsets {
			own := members[person].at(t, onset)
			if own.Testable() && (t.Kind != sameModel || !perModel) {
				s.parts = append(s.parts, own)
			}
		}
		if len(s.parts) >= MinPeople {
			s.Change = combine(s.parts)
		}
		if s.Testable() && t.Kind != sameDate {
			s.trigger.Date = s.dates()[len(s.parts)/2]
			s.trigger.From, _ = s.settings(t.Kind, 1)
		}
		samples = append(samples, s)
	}
	return samples
}

// seriesOf returns a person's days in a metric, in logs. It is empty if their evidence lacks the metric.
func seriesOf(m *metric.Metric, e *drift.Evidence, perModel bool) *stats.Series {
	const trials = 100 // for a day of full weight, in which chance is then small
	series := &stats.Series{Scale: stats.Logs}
	column := slices.Index(e.Metrics, m.ID)
	if column < 0 {
		return series
	}
	for i, day := range e.Days {
		var stratum string
		if perModel {
			stratum = day.Model
		}
		n := trials * day.Weights[column]
		series.Add(i, stratum, drift.Sign(m, drift.Better)*day.Scores[column]*e.Scales[column]*n, n)
	}
	return series
}

// at returns the person's change at a trigger.
func (m *member) at(t trigger, onset int) part {
	if onset < 0 {
		return part{}
	}
	if t.Kind != sameModel {
		return part{m, m.changes[onset], onset}
	}
	// The model is set against any but its successors: that a later version is better
	// does not make this one a regression.
	series := m.series.Where(func(p stats.Point) bool {
		model := m.days[p.Day].Model
		return model == t.To || p.Day < onset && !metric.Succeeds(model, t.To)
	})
	return part{m, m.compare(series, onset), onset}
}

// compare returns the change in a series of the person's days, from the day onset on.
func (m *member) compare(series *stats.Series, onset int) stats.Change {
	before, after := drift.Test().Around(onset, len(m.days))
	return drift.Test().Between(series, before, after)
}

// dates returns each person's first day after the trigger, oldest first.
func (s sample) dates() []metric.Date {
	var all []metric.Date
	for _, own := range s.parts {
		all = append(all, own.days[own.onset].Date)
	}
	slices.Sort(all)
	return all
}

// settings returns the model or the client version that was most used on each person's last
// n days before the trigger, and on their first n from it on.
func (s sample) settings(kind timeline.EventKind, n int) (before, after string) {
	last, first := timeline.Tally{}, timeline.Tally{}
	for _, own := range s.parts {
		for i := max(0, own.onset-n); i < min(len(own.days), own.onset+n); i++ {
			setting := own.days[i].Model
			if kind == sameClient {
				setting = own.days[i].Client
			}
			if i < own.onset {
				last[setting]++
			} else {
				first[setting]++
			}
		}
	}
	return last.Top(), first.Top()
}

// combine returns the mean of people's changes: a random-effects meta-analysis. As with one
// person's days, its error follows their scatter, shrunk towards what their own errors say.
func combine(parts []part) stats.Change {
	var changes, weights []float64
	for _, own := range parts {
		changes = append(changes, own.Log)
		weights = append(weights, 1/(own.SE*own.SE))
	}
	mean, sd, weight := stats.Moments(changes, weights)
	scatter := drift.Test().Scatter(sd*sd*weight, float64(len(parts)-1))
	return stats.Change{Log: mean, SE: math.Sqrt(scatter / weight)}
}

// score returns the sample's evidence of a move in a direction, in standard errors.
func (s sample) score(d drift.Direction) float64 { return drift.Sign(s.Metric, d) * s.Z() }

// ranked returns the parts, first those that show the sample's change most.
func (s sample) ranked() []part {
	return slices.SortedFunc(slices.Values(s.parts), func(a, b part) int { return cmp.Compare(b.Z()*s.Log, a.Z()*s.Log) })
}

// explanations returns the triggers that could be behind a sample's change, the likeliest first.
// Where most people changed model too, it is its own only if half of it stays with the model
// held fixed, as in one person's report; if that leaves nothing to compare, it may be either.
func (s sample) explanations() []trigger {
	from, to := timeline.Tally{}, timeline.Tally{}
	var fixed []part
	for _, own := range s.parts {
		old, next := sample{parts: []part{own}}.settings(sameModel, drift.Span)
		if old != next {
			from[old]++
			to[next]++
		}
		held := &stats.Series{Scale: stats.Logs}
		for _, p := range own.series.Points {
			held.Add(p.Day, own.days[p.Day].Model, p.Num, p.Den)
		}
		own.Change = own.compare(held, own.onset)
		if own.Testable() {
			fixed = append(fixed, own)
		}
	}
	ofMost := func(models timeline.Tally) string {
		if 2*int(models[models.Top()]) > len(s.parts) {
			return models.Top()
		}
		return ""
	}
	model := trigger{Kind: sameModel, Date: s.trigger.Date, From: ofMost(from), To: ofMost(to)}
	switch {
	case s.trigger.Kind == sameModel || 2*int(to.Total()) <= len(s.parts):
		return []trigger{s.trigger}
	case len(fixed) < MinPeople:
		return []trigger{model, s.trigger}
	case combine(fixed).Log/s.Log >= 0.5:
		return []trigger{s.trigger}
	default:
		return []trigger{model}
	}
}

package pool

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// A Trigger divides each person's days into before and after.
type Trigger struct {
	Kind  TriggerKind
	Date  metric.Date // the first day of "after"; for a model or client, the median person's
	Value string      // the model or client version; empty where people moved to different models
	From  string      // the one that most people had before it
}

// TriggerKind says what a trigger is.
type TriggerKind string

// The kinds of trigger.
const (
	SameDate   TriggerKind = "date"   // days from Date on
	SameModel  TriggerKind = "model"  // days with the model Value, against those with any but its successors
	SameClient TriggerKind = "client" // days from the first with the version Value or a later one
)

// A study is everyone's series of each metric that decides.
type study struct{ panels []*panel }

// A panel is everyone's series of one metric.
type panel struct {
	metric.Metric
	members []*member
	samples []sample // of each trigger that divides enough people's days, without their parts
	tested  int      // the most people that a trigger compares
}

// A member is one person's series of one metric, in logs.
type member struct {
	person int
	days   []drift.EvidenceDay
	newest []string // the newest client up to each day
	series *stats.Series
	scan   []stats.Change
}

func newStudy(people []drift.Evidence) *study {
	t := &study{}
	triggers := map[Trigger]bool{}
	for _, e := range people {
		for _, d := range e.Days {
			triggers[Trigger{Kind: SameDate, Date: d.Date}] = true
			triggers[Trigger{Kind: SameClient, Value: d.Client}] = true
			triggers[Trigger{Kind: SameModel, Value: d.Model}] = true
		}
	}
	ordered := slices.SortedFunc(maps.Keys(triggers), func(a, b Trigger) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Date, b.Date), metric.CompareClients(a.Value, b.Value))
	})
	for _, def := range metric.All() {
		p := &panel{Metric: def}
		p.PerModel = def.PerModel || def.ID == metric.ThinkingLength
		for person := range people {
			column := slices.Index(people[person].Metrics, def.ID)
			if column >= 0 && drift.RoleOf(&def) == drift.Decides {
				p.members = append(p.members, p.newMember(person, &people[person], column))
			}
		}
		for _, trigger := range ordered {
			s := p.sample(trigger)
			p.tested = max(p.tested, len(s.parts))
			if s.Testable() {
				s.parts = nil
				p.samples = append(p.samples, s)
			}
		}
		t.panels = append(t.panels, p)
	}
	return t
}

// newMember returns a person's series. Where models differ by nature it holds the model fixed:
// today's scores are centred on each model already, but those of the first release were not.
func (p *panel) newMember(person int, e *drift.Evidence, column int) *member {
	const trials = 100 // for a day of full weight, in which chance is then small
	m := &member{person: person, days: e.Days, series: &stats.Series{Scale: stats.Logs}}
	var newest, model string
	for i, day := range e.Days {
		newest = slices.MaxFunc([]string{newest, day.Client}, metric.CompareClients)
		m.newest = append(m.newest, newest)
		if p.PerModel {
			model = day.Model
		}
		n := trials * day.Weights[column]
		m.series.Add(i, model, -float64(p.Worse)*day.Scores[column]*e.Scales[column]*n, n)
	}
	for date := range e.Days {
		before, after := drift.Test().Around(date, len(e.Days))
		m.scan = append(m.scan, drift.Test().Between(m.series, before, after))
	}
	return m
}

// A sample is everyone's change at one trigger, and their mean. That is untestable with
// fewer than MinPeople.
type sample struct {
	Trigger
	stats.Change
	panel *panel
	parts []part
}

// A part is one person's change, from their day onset on.
type part struct {
	*member
	stats.Change
	onset int
}

func (p *panel) sample(t Trigger) sample {
	s := sample{Trigger: t, panel: p}
	for _, m := range p.members {
		own := m.at(t)
		if own.Testable() && (t.Kind != SameModel || !p.PerModel) {
			s.parts = append(s.parts, own)
		}
	}
	if len(s.parts) < MinPeople {
		return s
	}
	s.Change = combine(s.parts)
	if t.Kind != SameDate {
		var dates []metric.Date
		for _, own := range s.parts {
			dates = append(dates, own.days[own.onset].Date)
		}
		slices.Sort(dates)
		s.Date = dates[len(dates)/2]
		s.From, _ = commonest(s.parts, func(own part) string {
			if t.Kind == SameModel {
				return own.days[own.onset-1].Model
			}
			return own.newest[own.onset-1]
		})
	}
	return s
}

// at returns the person's change at a trigger.
func (m *member) at(t Trigger) part {
	own := part{member: m}
	switch t.Kind {
	case SameDate:
		own.onset, _ = slices.BinarySearchFunc(m.days, t.Date, func(d drift.EvidenceDay, date metric.Date) int { return cmp.Compare(d.Date, date) })
	case SameClient:
		own.onset, _ = slices.BinarySearchFunc(m.newest, t.Value, metric.CompareClients)
	case SameModel:
		own.onset = slices.IndexFunc(m.days, func(d drift.EvidenceDay) bool { return d.Model == t.Value && d.Model != "" })
	}
	switch {
	case own.onset < drift.MinSide || own.onset >= len(m.days):
	case t.Kind == SameModel:
		// That a later version is better does not make this one a regression.
		before, after := drift.Test().Around(own.onset, len(m.days))
		without := slices.DeleteFunc(slices.Clone(m.series.In(before)), func(p stats.Point) bool { return metric.Succeeds(m.days[p.Day].Model, t.Value) })
		with := slices.DeleteFunc(slices.Clone(m.series.In(after)), func(p stats.Point) bool { return m.days[p.Day].Model != t.Value })
		own.Change = drift.Test().Compare(m.series, without, with)
	default:
		own.Change = m.scan[own.onset]
	}
	return own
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
	prior := drift.Test().PriorDays
	scatter := (prior + sd*sd*weight) / (prior + float64(len(parts)-1))
	return stats.Change{Log: mean, SE: math.Sqrt(scatter / weight)}
}

// score returns the sample's evidence of a move in a direction, in standard errors.
func (s *sample) score(d drift.Direction) float64 { return drift.Sign(&s.panel.Metric, d) * s.Z() }

// widest returns the change at the date where it is known best.
func (p *panel) widest() stats.Change {
	var best stats.Change
	for _, s := range p.samples {
		if s.Kind == SameDate && (!best.Testable() || s.SE < best.SE) {
			best = s.Change
		}
	}
	return best
}

// firstVersionRun returns the oldest client version that the more affected half of a sample
// moved to. Any version between two that a person ran divides their days alike, so the search
// may have picked one that only somebody unaffected had.
func (s *sample) firstVersionRun(d drift.Direction) string {
	sign := drift.Sign(&s.panel.Metric, d)
	affected := slices.SortedFunc(slices.Values(s.parts), func(a, b part) int { return cmp.Compare(sign*b.Z(), sign*a.Z()) })
	first := slices.MinFunc(affected[:(len(affected)+1)/2], func(a, b part) int { return metric.CompareClients(a.newest[a.onset], b.newest[b.onset]) })
	return first.newest[first.onset]
}

// blame returns what the first of some samples goes with, and then the triggers of other
// kinds that fit about as well: within half a standard error.
func blame(samples []sample, d drift.Direction) []Trigger {
	var triggers []Trigger
	for _, s := range samples {
		for _, t := range s.explanations() {
			named := slices.ContainsFunc(triggers, func(o Trigger) bool { return o.Kind == t.Kind })
			if !named && s.score(d) >= samples[0].score(d)-0.5 {
				triggers = append(triggers, t)
			}
		}
	}
	return triggers
}

// explanations returns the triggers that could be behind a sample's change, the likeliest first.
// Where most people changed model too, it is its own only if half of it stays with the model
// held fixed, as in one person's report; if that leaves nothing to compare, it may be either.
func (s *sample) explanations() []Trigger {
	var moved, fixed []part
	for _, own := range s.parts {
		if own.model(-1) != own.model(1) {
			moved = append(moved, own)
		}
		held := &stats.Series{Scale: stats.Logs}
		for _, p := range own.series.Points {
			held.Add(p.Day, own.days[p.Day].Model, p.Num, p.Den)
		}
		before, after := drift.Test().Around(own.onset, len(own.days))
		c := drift.Test().Between(held, before, after)
		if c.Testable() {
			fixed = append(fixed, part{Change: c})
		}
	}
	if s.Kind == SameModel || 2*len(moved) <= len(s.parts) {
		return []Trigger{s.Trigger}
	}
	ofMost := func(side int) string {
		name, n := commonest(moved, func(own part) string { return own.model(side) })
		if 2*n > len(s.parts) {
			return name
		}
		return ""
	}
	model := Trigger{Kind: SameModel, Date: s.Date, From: ofMost(-1), Value: ofMost(1)}
	switch {
	case len(fixed) < MinPeople:
		return []Trigger{model, s.Trigger}
	case combine(fixed).Log/s.Log >= 0.5:
		return []Trigger{s.Trigger}
	default:
		return []Trigger{model}
	}
}

// model returns the model of most of the days that are compared before (-1) or after (1).
func (own part) model(side int) string {
	days, after := drift.Test().Around(own.onset, len(own.days))
	if side > 0 {
		days = after
	}
	name, _ := commonest(own.days[days.From:days.To], func(d drift.EvidenceDay) string { return d.Model })
	return name
}

// commonest returns the name that most items have, and how many do.
func commonest[T any](items []T, name func(T) string) (top string, n int) {
	counts := map[string]int{}
	for _, item := range items {
		counts[name(item)]++
		if counts[name(item)] > n {
			top = name(item)
			n = counts[top]
		}
	}
	return top, n
}

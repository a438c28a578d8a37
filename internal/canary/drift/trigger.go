package drift

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/canary/metric"
)

// versions are the client versions in people's days, oldest first, after "".
type versions struct {
	names []string
	index map[string]int
}

func versionsOf(people []Evidence) *versions {
	v := &versions{index: map[string]int{"": 0}}
	for _, e := range people {
		for _, d := range e.Days {
			v.index[d.Client] = 0
		}
	}
	v.names = slices.SortedFunc(maps.Keys(v.index), metric.CompareClients)
	for i, name := range v.names {
		v.index[name] = i
	}
	return v
}

// triggersOf returns, by kind, the dates, client versions and models that occur in
// people's days. Dates and versions are in order.
func triggersOf(people []Evidence, clients *versions) [][]Trigger {
	dates, models := map[metric.Date]bool{}, map[string]int{}
	for _, e := range people {
		used := map[string]bool{}
		for _, d := range e.Days {
			dates[d.Date], used[d.Model] = true, true
		}
		for model := range used {
			models[model]++
		}
	}
	maps.DeleteFunc(models, func(model string, users int) bool { return model == "" || users < MinPeople })
	triggers := make([][]Trigger, 3)
	for _, date := range slices.Sorted(maps.Keys(dates)) {
		triggers[0] = append(triggers[0], Trigger{Kind: SameDate, Date: date})
	}
	for _, client := range clients.names[1:] {
		triggers[1] = append(triggers[1], Trigger{Kind: SameClient, Value: client})
	}
	for _, model := range slices.Sorted(maps.Keys(models)) {
		triggers[2] = append(triggers[2], Trigger{Kind: SameModel, Value: model})
	}
	return triggers
}

// A member is one person's series of one metric.
type member struct {
	*scanner
	person   int
	days     []*EvidenceDay // one for each point
	newest   []int          // the newest client up to each point, as an index into versions
	versions *versions
}

// newMember returns a person's series of a metric, or nil if it can't be tested.
func newMember(person int, e *Evidence, id metric.ID, v *versions) *member {
	column := slices.Index(e.Metrics, id)
	if column < 0 {
		return nil
	}
	m := &member{person: person, versions: v}
	var s series
	newest := 0
	for i := range e.Days {
		d := &e.Days[i]
		newest = max(newest, v.index[d.Client])
		if w := d.Weights[column]; w > 0 {
			s.day, s.y, s.w = append(s.day, len(s.day)), append(s.y, -d.Scores[column]*e.Scales[column]), append(s.w, w)
			m.days, m.newest = append(m.days, d), append(m.newest, newest)
		}
	}
	if len(s.day) < 2*MinSide {
		return nil
	}
	m.scanner = newScanner(newSeries(s.day, s.y, s.w))
	return m
}

// onset returns the first point after a trigger, or false if either side of it
// has too few.
func (m *member) onset(t *Trigger) (int, bool) {
	n := len(m.days)
	var at int
	switch t.Kind {
	case SameDate:
		at, _ = slices.BinarySearchFunc(m.days, t.Date, func(d *EvidenceDay, date metric.Date) int { return cmp.Compare(d.Date, date) })
	case SameClient:
		at, _ = slices.BinarySearch(m.newest, m.versions.index[t.Value])
	case SameModel:
		at = slices.IndexFunc(m.days, func(d *EvidenceDay) bool { return d.Model == t.Value })
	}
	return at, at >= MinSide && n-at >= MinSide
}

// exposure returns 1 for each point that is after a trigger and 0 for the others,
// or false if too few are after it.
func (m *member) exposure(t *Trigger, onset int) ([]float64, bool) {
	x := make([]float64, len(m.days))
	for i := onset; i < len(x); i++ {
		if t.Kind != SameModel || m.days[i].Model == t.Value {
			x[i] = 1
		}
	}
	return x, sum(x) >= MinSide
}

// previous returns what a trigger took the place of.
func (m *member) previous(t *Trigger, onset int) string {
	switch t.Kind {
	case SameModel:
		return m.days[onset-1].Model
	case SameClient:
		return m.versions.names[m.newest[onset-1]]
	default:
		return ""
	}
}

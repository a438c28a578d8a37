package drift

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// An Event is a change in the circumstances of the work.
type Event struct {
	Date     metric.Date // the first active day under the new circumstances
	Kind     EventKind
	From, To string  // models, client versions or effort levels; for LoggingChange, client versions
	ByUser   bool    // the user ran /model or /effort about then
	Logging  Logging // for LoggingChange
}

// EventKind says what changed.
type EventKind string

// The kinds of event. The first three follow what did most of each day's work.
const (
	ModelChange       EventKind = "model"
	ClientChange      EventKind = "client"
	EffortChange      EventKind = "effort"
	ServedModelChange EventKind = "served-model" // replies began to come from a model not asked for, To
	LoggingChange     EventKind = "logging"      // never scored
)

// timeline returns the changes in the circumstances of the work.
func (w *work) timeline() []Event {
	events := slices.Concat(
		w.switches(ModelChange, w.model),
		w.switches(EffortChange, w.effort),
		w.switches(ClientChange, w.client),
		w.loggingEvents(),
	)
	if d, ok := w.onset(shareOf(record.SubstitutedReplies, record.Replies), 0.1); ok {
		served := tally{}
		for _, c := range w.between(d, len(w.days)) {
			served[c.Model] += float64(c.Counts[record.SubstitutedReplies])
		}
		events = append(events, Event{Date: w.days[d].Date, Kind: ServedModelChange, From: w.model[d-1], To: served.top()})
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Date, b.Date) })
	return events
}

// switches returns the changes in a daily value. A return for a single day to a
// value seen before is ordinary to and fro, and is left out.
func (w *work) switches(kind EventKind, values []string) []Event {
	var events []Event
	var current string
	seen := map[string]bool{}
	for d, value := range values {
		if value == "" || value == current {
			continue
		}
		if seen[value] && d+1 < len(values) && values[d+1] != value {
			continue
		}
		if current != "" {
			events = append(events, Event{Date: w.days[d].Date, Kind: kind, From: current, To: value, ByUser: w.chose(kind, d)})
		}
		current, seen[value] = value, true
	}
	return events
}

// landmarks returns the active days on which something changed that seldom does.
func (w *work) landmarks() []bool {
	marks := make([]bool, len(w.days))
	for _, values := range [][]string{w.model, w.effort, w.client, w.project} {
		var changes []int
		for d := 1; d < len(values); d++ {
			if values[d] != values[d-1] {
				changes = append(changes, d)
			}
		}
		for _, d := range changes {
			marks[d] = marks[d] || w.seldom(len(changes))
		}
	}
	return marks
}

// seldom reports whether something that happened so many times is rare enough
// that it means something to find it near a change.
func (w *work) seldom(times int) bool { return times <= max(2, len(w.days)/10) }

// chose reports whether the user ran the command for a setting on an active day
// or the one before, when it may have come too late to set the tone.
func (w *work) chose(kind EventKind, day int) bool {
	switch kind {
	case ModelChange:
		return w.count(day-1, day+1, record.ModelChoices) > 0
	case EffortChange: // the model picker sets the effort too
		return w.count(day-1, day+1, record.EffortChoices) > 0 ||
			w.chose(ModelChange, day) && day > 0 && w.model[day] == w.model[day-1]
	default:
		return false
	}
}

// eventsNear returns the events within some active days of one, the nearest first.
func (w *work) eventsNear(timeline []Event, day, radius int) []Event {
	distance := func(e Event) int { d := w.indexOf(e.Date) - day; return max(d, -d) }
	near := slices.DeleteFunc(slices.Clone(timeline), func(e Event) bool { return distance(e) > radius })
	slices.SortStableFunc(near, func(a, b Event) int { return distance(a) - distance(b) })
	return near
}

// onset returns the day from which a share is highest above what it was before,
// if the rise is at least the given one.
func (w *work) onset(share dailyShare, rise float64) (int, bool) {
	var days []int
	var values, weights []float64
	var value, weight float64
	for d := range w.days {
		if part, whole := share(w, d); whole > 0 {
			const knee = 5
			wt := float64(whole) / float64(whole+knee)
			days, values, weights = append(days, d), append(values, wt*float64(part)/float64(whole)), append(weights, wt)
			value, weight = value+values[len(values)-1], weight+wt
		}
	}
	var best, bestRise, earlyValue, earlyWeight float64
	at := 0
	for i := 1; i < len(days); i++ {
		earlyValue, earlyWeight = earlyValue+values[i-1], earlyWeight+weights[i-1]
		gain := (value-earlyValue)/(weight-earlyWeight) - earlyValue/earlyWeight
		if score := gain * gain * earlyWeight * (weight - earlyWeight); gain > 0 && score > best {
			best, bestRise, at = score, gain, i
		}
	}
	// One or two odd days at an end must be all but unanimous.
	if at < MinSide || len(days)-at < MinSide {
		rise = max(rise, 0.8)
	}
	if bestRise < rise {
		return 0, false
	}
	return days[at], true
}

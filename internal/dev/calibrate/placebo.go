package calibrate

import (
	"fmt"
	"io"
	"slices"

	known "cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/metric"
)

// A Placebo counts how often an incident's test fires on dates when it did not happen.
type Placebo struct {
	Tested, Fired int // dates on which the days could be compared, and those on which it was "seen"

	// The same, without the dates whose span overlaps a real incident that left the same
	// trace in that history. A test that fires there has seen something that did happen.
	Clear, ClearFired int
}

func (p *Placebo) add(other Placebo) {
	p.Tested += other.Tested
	p.Fired += other.Fired
	p.Clear += other.Clear
	p.ClearFired += other.ClearFired
}

// openSpan is the length, in days, given to an incident that has no end.
const openSpan = 60

// PlaceboOf moves an incident to each active day of a history in turn, keeping its length,
// and tests it there for every model and client.
func PlaceboOf(in known.Incident, days []metric.Day) Placebo {
	length := in.Until - in.From
	if in.Until == 0 {
		length = openSpan
	}
	var seen []known.Exposure
	for _, e := range known.Exposures(nil, days) {
		if e.Outcome == known.Seen && slices.ContainsFunc(e.Traces, func(t known.Trace) bool { return slices.Contains(in.Traces, t) }) {
			seen = append(seen, e)
		}
	}
	in.Predecessor = ""
	var p Placebo
	for d := range days {
		scope := known.Scope{From: days[d].Date, Until: days[d].Date + length}
		in.Scopes = []known.Scope{scope}
		outcome := in.Test(days, nil).Outcome
		if outcome == known.NoEdge {
			continue
		}
		one := Placebo{Tested: 1}
		if outcome == known.Seen {
			one.Fired = 1
		}
		overlaps := func(e known.Exposure) bool { return e.Start <= scope.Until && (e.End == 0 || scope.From < e.End) }
		if !slices.ContainsFunc(seen, overlaps) {
			one.Clear = 1
			one.ClearFired = one.Fired
		}
		p.add(one)
	}
	return p
}

// asItWas returns the history's days in their real order.
func (h *History) asItWas() []metric.Day {
	days := make([]metric.Day, len(h.dates))
	for i, date := range h.dates {
		days[i] = h.days[Treatment{}][date]
	}
	return days
}

// WritePlacebos writes a Markdown table with a row for each incident that leaves a trace, and
// one for all. A rate over the target is in bold, and is counted in what is returned.
func WritePlacebos(out io.Writer, histories []*History) (missed int) {
	const target = 0.05
	fmt.Fprintln(out, "| Placebo dates | Clear of real incidents | Fired | All dates | Fired |\n|---|--:|--:|--:|--:|")
	write := func(name known.ID, p Placebo) {
		rate := float64(p.ClearFired) / float64(max(1, p.Clear))
		cell := fmt.Sprintf("%.1f%%", 100*rate)
		if rate > target {
			cell = "**" + cell + "**"
			missed++
		}
		fmt.Fprintf(out, "| %s | %d | %s | %d | %.1f%% |\n", name, p.Clear, cell, p.Tested, 100*float64(p.Fired)/float64(max(1, p.Tested)))
	}
	var all Placebo
	for _, in := range known.All() {
		if len(in.Traces) == 0 {
			continue
		}
		var p Placebo
		for _, h := range histories {
			p.add(PlaceboOf(in, h.asItWas()))
		}
		write(in.ID, p)
		all.add(p)
	}
	write("All", all)
	return missed
}

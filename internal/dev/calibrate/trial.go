package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// A row is one kind of trial.
type row struct {
	name     string
	run      func(*bench) string // returns the row's cells
	plants   []plant
	shuffled bool // the days are in random order, so that nothing else changes
	worse    bool // the plants are a regression
	lastDays int  // if set, only so many last days are planted
	struck   int  // of a team, the people who have the plants
}

var rows = []row{
	{name: "Nothing, days shuffled", run: verdicts, shuffled: true},
	{name: "…an unknown model", run: verdicts, shuffled: true, plants: []plant{unknownModel}},
	{name: "…unrelated calls doubled", run: verdicts, shuffled: true, plants: []plant{moreCalls}},
	{name: "…searches for half the reads", run: verdicts, shuffled: true, plants: []plant{searchesInstead}},
	{name: "…that leave edits blind", run: verdicts, shuffled: true, plants: []plant{searchesInstead, editsBlindly}},
	{name: "Nothing, real order", run: verdicts},
	{name: "…unrelated calls doubled", run: verdicts, plants: []plant{moreCalls}},
	{name: "…searches for half the reads", run: verdicts, plants: []plant{searchesInstead}},
	{name: "The public incident", run: verdicts, worse: true, plants: publicIncident},
	{name: "…in the last five days", run: verdicts, worse: true, plants: publicIncident, lastDays: 5},
	{name: "…with a new project", run: verdicts, worse: true, plants: append([]plant{newProject}, publicIncident...)},
	{name: "Reads halved", run: verdicts, worse: true, plants: []plant{readsLess(0.5), editsBlindly}},
	{name: "…with no edit left blind", run: verdicts, worse: true, plants: []plant{readsLess(0.5)}},
	{name: "Thinks half as often", run: verdicts, worse: true, plants: []plant{thinksLess(0.5)}},
	{name: "Thinks half as long", run: verdicts, worse: true, plants: []plant{thinksShorter(0.5)}},
	{name: "15% more calls fail", run: verdicts, worse: true, plants: []plant{moreErrors}},
	{name: "A known incident, on false dates", run: placebos, plants: []plant{cappedClient}},
	{name: "`check`: the incident, within three days", run: toldSoon, plants: publicIncident, lastDays: drift.MinSide},
	{name: "`check`: false alerts in two years, shuffled", run: falseAlerts},
	{name: "`pool` of five, shuffled: nothing", run: teams},
	{name: "…the incident in one", run: teams, plants: publicIncident, struck: 1},
	{name: "…all think a quarter less", run: teams, plants: []plant{thinksLess(0.75)}, struck: 5},
}

// A bench runs one row's trials, and keeps their outcomes by the columns of the table.
type bench struct {
	row
	rng       *rand.Rand
	histories []history
	shuffles  int

	flagged, confirmed, holding, dated mean
}

// note counts a verdict on a history.
func (b *bench) note(history string, v drift.Verdict) {
	b.flagged.add(history, v.Alarm())
	b.confirmed.add(history, v == drift.Confirmed)
	b.holding.add(history, v == drift.Holding)
}

func (b *bench) cells() string {
	return fmt.Sprintf("%s | %s | %s | %s", b.flagged, b.confirmed, b.holding, b.dated)
}

// verdicts tries the verdict of a report.
func verdicts(b *bench) string {
	for _, h := range b.histories {
		for _, t := range b.trials(h.days) {
			got := drift.Analyze(t.days, h.opts)
			b.note(h.name, got.Verdict)
			if got.Verdict.Alarm() && b.worse {
				date := got.Findings[0].Date
				b.dated.add(h.name, t.days[max(0, t.onset-2)].Date <= date && date <= t.days[t.onset+2].Date)
			}
		}
	}
	return b.cells()
}

// A trial is some days with a change planted from one of them on.
type trial struct {
	days  []metric.Day
	onset int
}

// trials returns the row's trials on a history: whole, and in its runs of 16 and of 30 active days. A change
// begins after a third, a half and two thirds of each stretch, or midway in each of its shuffles.
func (b *bench) trials(whole []metric.Day) (trials []trial) {
	if len(whole) < drift.MinDays {
		return nil
	}
	stretches := [][]metric.Day{whole}
	for _, length := range []int{16, 30} {
		for from := 0; from+length <= len(whole); from += 5 {
			stretches = append(stretches, whole[from:from+length])
		}
	}
	for _, days := range stretches {
		n := len(days)
		onsets := []int{n / 3, n / 2, 2 * n / 3}
		if b.shuffled {
			onsets = slices.Repeat([]int{n / 2}, b.shuffles)
		} else if b.lastDays > 0 || b.plants == nil {
			onsets = []int{n - b.lastDays}
		}
		for _, onset := range onsets {
			if b.shuffled {
				days = shuffled(b.rng, days)
			}
			trials = append(trials, trial{planted(b.rng, days, onset, b.plants), onset})
		}
	}
	return trials
}

// A mean is a percentage in which each history counts once, however many trials it has.
type mean struct{ hits, trials map[string]float64 }

func (m *mean) add(history string, hit bool) {
	if m.trials == nil {
		*m = mean{map[string]float64{}, map[string]float64{}}
	}
	m.trials[history]++
	if hit {
		m.hits[history]++
	}
}

func (m mean) percent() (sum float64) {
	for history, n := range m.trials {
		sum += 100 * m.hits[history] / n / float64(len(m.trials))
	}
	return sum
}

func (m mean) String() string {
	if m.trials == nil {
		return ""
	}
	return fmt.Sprintf("%.0f", m.percent())
}

package calibrate

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/pool/meta"
)

// Regressions that one person's logs often miss, and mostly miss.
var (
	small = Treatment{ReadsCut: 0.25, ThinkingCut: 0.25}
	tiny  = Treatment{ReadsCut: 0.15, ThinkingCut: 0.15}
)

// A team is a scenario for several people's pooled evidence.
type team struct {
	name    string
	people  int
	source  Source
	struck  int // how many of them are treated
	with    Treatment
	trigger meta.TriggerKind // a date is halfway for all; for the others, each has a day of their own
	targets []Target
}

// TeamRows returns the rows for the pooled verdict.
func TeamRows(histories []*History) []Row {
	const days = 40
	found := []Target{atLeast(Flagged, 0.8)}
	usual := Simulated{MinDays: days, MaxDays: days}
	const (
		shared = "Reads and thinking down 25%"
		slight = "Reads and thinking down 15% on one date"
	)
	teams := []team{
		{"No change", 5, usual, 0, Treatment{}, meta.SameDate, noAlarm},
		{"No change", 20, usual, 0, Treatment{}, meta.SameDate, noAlarm},
		{"No change, ρ = 0.5", 5, Simulated{MinDays: days, MaxDays: days, Use: HeavyUse, Autocorrelation: new(0.5)}, 0, Treatment{}, meta.SameDate, noAlarm},
		{"One person has the incident", 5, usual, 1, incident, meta.SameDate, noAlarm},
		{"Half as many calls again, with a client version", 5, usual, 5, Treatment{MoreCalls: 0.5}, meta.SameClient, noAlarm},
		{shared + " on one date", 5, usual, 5, small, meta.SameDate, found},
		{slight, 5, usual, 5, tiny, meta.SameDate, nil},
		{slight, 20, usual, 20, tiny, meta.SameDate, found},
		{shared + " with a client version", 5, usual, 5, small, meta.SameClient, nil},
		{"Reads down 35% with a model", 5, usual, 5, Treatment{ReadsCut: 0.35, NewModel: true}, meta.SameModel, nil},
	}
	if long := longEnough(histories); len(long) > 0 {
		shuffled := Shuffled{Histories: long, Days: days}
		teams = append(teams,
			team{"No change", 5, shuffled, 0, Treatment{}, meta.SameDate, noAlarm},
			team{"One person has the incident", 5, shuffled, 1, incident, meta.SameDate, noAlarm},
			team{"Half as many calls again, with a client version", 5, shuffled, 5, Treatment{MoreCalls: 0.5}, meta.SameClient, noAlarm},
			team{slight, 5, shuffled, 5, tiny, meta.SameDate, found},
		)
	}
	var rows []Row
	for _, t := range teams {
		row := Row{Scenario: t.name, Show: []Outcome{Flagged, Confirmed, Holding}, Targets: t.targets, most: 4000 / t.people, try: t.try}
		row.Source = fmt.Sprint(t.people, " simulated people")
		if t.isReal() {
			row.Source = fmt.Sprint(t.people, " real shuffles")
		}
		if t.struck == t.people && t.with.ReadsCut > 0 {
			row.Show = append(row.Show, Explained, Alone)
		}
		rows = append(rows, row)
	}
	return rows
}

func (t team) isReal() bool { _, ok := t.source.(Shuffled); return ok }

func (t team) try(rng *rand.Rand) (trial, error) {
	const (
		halfway   = 29
		oldClient = "2.1.10"
		newClient = "2.1.20"
	)
	var result trial
	people := make([]drift.Evidence, t.people)
	for i := range people {
		onset := start + halfway
		if t.trigger != meta.SameDate {
			onset += metric.Date(rng.IntN(29) - 14)
		}
		days := t.source.Draw(rng, func(_ *rand.Rand, date metric.Date, _, _ int) Treatment {
			if i < t.struck && date >= onset {
				return t.with
			}
			return Treatment{}
		})
		r := drift.Analyze(days, drift.Options{})
		people[i] = r.Evidence
		for d := range r.Evidence.Days {
			if day := &r.Evidence.Days[d]; t.trigger == meta.SameClient {
				day.Client = oldClient
				if day.Date >= onset {
					day.Client = newClient
				}
			}
		}
		result[Alone] = result[Alone] || i == 0 && r.Verdict.Alarm()
	}
	r := meta.Analyze(people)
	result[Flagged] = r.Verdict.Alarm()
	result[Confirmed] = r.Verdict == drift.Confirmed
	result[Holding] = r.Verdict == drift.Holding
	if result[Flagged] {
		f := r.Findings[0]
		result[Explained] = slices.ContainsFunc(append(f.Rivals, f.Trigger), func(o meta.Trigger) bool { return o.Kind == t.trigger })
	}
	return result, nil
}

package calibrate

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/drift"
)

// enoughDays is how many active days the targets for power apply from.
const enoughDays = 30

// incident is the public one: reads cut to a third, and thinking by 70%.
var incident = Treatment{ReadsCut: 2.0 / 3, ThinkingCut: 0.7}

// Targets that several rows share.
var (
	noAlarm = []Target{atMost(Flagged, 0.05), atMost(Confirmed, 0.01)}
	holds   = atLeast(Holding, 0.8)
)

// harmless returns the scenarios that must raise no alarm: first the one in which
// nothing changes, and then the same with a date given.
func harmless() []scenario {
	all := []scenario{
		{name: "No change"},
		{name: "No change, date given", given: true},
		{name: "Logging changes", before: Treatment{Logging: OldLogging}, after: Treatment{Logging: NewLogging}},
		{name: "New model, shorter signatures", after: Treatment{NewModel: true}},
		{name: "Half as many calls again", after: Treatment{MoreCalls: 0.5}},
		{name: "Twice as many calls", after: Treatment{MoreCalls: 1}},
		{name: "Searches take the place of half the reads", after: Treatment{Searched: 0.5}},
		{name: "Improvement", before: incident, targets: []Target{atLeast(Better, 0.95)}},
	}
	for i := range all {
		all[i].show = []Outcome{Flagged, Confirmed, Holding, Better}
		all[i].targets = append(all[i].targets, noAlarm...)
	}
	return all
}

// harmful returns the scenarios in which the metrics get worse, the incident first.
func harmful() []scenario {
	found := []Target{atLeast(Flagged, 0.95), atLeast(Confirmed, 0.5), atLeast(Dated, 0.9)}
	halved := []Target{atLeast(Flagged, 0.8), atMost(Holding, 0.1)}
	mixed := []Target{atMost(Confirmed, 0.01), atLeast(Explained, 0.9)}
	modelSide := func(f drift.Finding) bool { return f.Class == drift.ModelSide }
	notModelSide := func(f drift.Finding) bool { return f.Class != drift.ModelSide }
	byModel := func(f drift.Finding) bool { return f.Cause == drift.CauseModel }
	over := func(f drift.Finding) bool { return !f.Ongoing() }
	relogged := incident
	remodelled := incident
	elsewhere := incident
	relogged.Logging = NewLogging
	remodelled.NewModel = true
	elsewhere.NewProject = true

	all := []scenario{
		{name: "The incident", after: incident, explained: modelSide, targets: found},
		{name: "The incident, as logging changes", before: Treatment{Logging: OldLogging}, after: relogged, explained: modelSide, targets: found},
		{name: "The incident, with a new model", after: remodelled, explained: byModel},
		{name: "The incident, for five days", after: incident, lasts: 5, explained: over},
		{name: "The incident, in the last five days", after: incident, recent: 5},
		{name: "Thinking halved", after: Treatment{ThinkingCut: 0.5}, targets: halved},
		{name: "Half the thinking blocks removed", after: Treatment{BlocksCut: 0.5}, targets: halved},
		{name: "Reads halved", after: Treatment{ReadsCut: 0.5}, targets: halved},
		{name: "Reads halved, date given", after: Treatment{ReadsCut: 0.5}, given: true},
		{name: "Reads halved, among more calls", after: Treatment{ReadsCut: 0.5, MoreCalls: 0.5}},
		{name: "Project mix, 15% to 85%", after: elsewhere, stray: 0.15, explained: notModelSide, targets: mixed},
		{name: "Project mix, none to all", after: elsewhere, explained: notModelSide, targets: mixed},
	}
	for i := range all {
		s := &all[i]
		s.show = []Outcome{Flagged, Confirmed, Holding}
		if !s.given {
			s.show = append(s.show, Dated)
		}
		if s.explained != nil {
			s.show = append(s.show, Explained)
		}
	}
	return all
}

// Treatments returns every treatment that [Rows] and [TeamRows] need of a real history.
func Treatments() []Treatment {
	all := []Treatment{tiny}
	for _, s := range append(harmless(), harmful()...) {
		for _, t := range []Treatment{s.before, s.after} {
			if !slices.Contains(all, t) {
				all = append(all, t)
			}
		}
	}
	return all
}

// Rows returns the rows for one person's verdict: those that must raise no alarm,
// and those in which something gets worse. Rows on real days are left out where
// there are no histories for them.
func Rows(histories []*History) (quiet, changed []Row) {
	long := longEnough(histories)
	short := slices.DeleteFunc(slices.Clone(histories), func(h *History) bool { return h.Days() >= enoughDays })
	person := func(s Simulated) Simulated {
		s.MinDays = cmp.Or(s.MinDays, enoughDays)
		s.MaxDays = cmp.Or(s.MaxDays, 90)
		return s
	}
	brief := person(Simulated{MinDays: 7, MaxDays: 29})
	unlike := person(Simulated{Unlike: true})
	onAll := func(s scenario, more ...Target) []Row {
		rows := []Row{s.on("simulated", person(Simulated{}), more...)}
		if len(long) > 0 {
			rows = append(rows, s.on("real, shuffled", Shuffled{Histories: long}, more...))
		}
		return rows
	}

	calm := harmless()
	steady := calm[0]
	given := calm[1]
	half := new(0.5)
	quiet = append(onAll(steady, holds),
		steady.onLogs(demo.Steady, holds),
		steady.on("simulated, 7-29 days", brief),
		steady.on("simulated, 180 days", Simulated{MinDays: 180, MaxDays: 180}, holds),
		steady.on("simulated, light use", person(Simulated{Use: LightUse}), holds),
		steady.on("simulated, heavy use", person(Simulated{Use: HeavyUse}), holds),
		steady.on("simulated, unlike projects", unlike, holds),
		steady.on("simulated, ρ = 0", person(Simulated{Autocorrelation: new(0.0)}), holds),
		steady.on("simulated, ρ = 0.5", person(Simulated{Autocorrelation: half}), holds),
		steady.on("simulated, ρ = 0.5 but 0 in thinking, heavy use", person(Simulated{Use: HeavyUse, Autocorrelation: half, Lopsided: true}), holds),
		steady.on("simulated, ρ = 0.5, heavy use, 14-30 days", Simulated{MinDays: 14, MaxDays: 30, Use: HeavyUse, Autocorrelation: half}),
		steady.on("simulated, ρ = 0.5, heavy use, σ = 0.8", person(Simulated{Use: HeavyUse, Autocorrelation: half, Noise: 0.8})),
	)
	if len(long) > 0 {
		quiet = append(quiet, steady.on("real, shuffled, 30 days", Shuffled{Histories: long, Days: enoughDays}, holds))
	}
	if len(short) > 0 {
		quiet = append(quiet, steady.on("real, shuffled, under 30 days", Shuffled{Histories: short}))
	}
	quiet = append(quiet, given.on("simulated, ρ = 0.5, heavy use", person(Simulated{Use: HeavyUse, Autocorrelation: half})))
	for _, s := range calm[1:] {
		quiet = append(quiet, onAll(s)...)
	}

	for i, s := range harmful() {
		changed = append(changed, onAll(s)...)
		if i == 0 {
			changed = append(changed, s.onLogs(demo.Regression))
		}
		if !s.isPlainCut() {
			continue
		}
		if len(long) > 0 {
			changed = append(changed, s.on("real, shuffled, 30 days", Shuffled{Histories: long, Days: enoughDays}))
		}
		changed = append(changed, s.on("simulated, unlike projects", unlike))
		s.targets = []Target{atMost(Holding, 0.1)}
		changed = append(changed, s.on("simulated, 7-29 days", brief))
	}
	return quiet, changed
}

// OrderRows returns the rows on real histories in their real order. The first of each
// source plants nothing, and so shows how much of the others' alarms is the history's own.
func OrderRows(histories []*History) []Row {
	scenarios := []scenario{{name: "Nothing planted", show: []Outcome{Flagged, Confirmed, Holding}}}
	for _, s := range harmful() {
		if s.isPlainCut() {
			s.targets = nil
			scenarios = append(scenarios, s)
		}
	}
	var rows []Row
	for i, source := range []struct {
		name string
		InOrder
	}{
		{"real order, 16-25 days, one model", NewInOrder(histories, 16, 25, true)},
		{"real order, 16-25 days", NewInOrder(histories, 16, 25, false)},
		{"real order, 30 days or more", NewInOrder(histories, enoughDays, math.MaxInt32, false)},
	} {
		if len(source.stretches) == 0 {
			continue
		}
		for _, s := range scenarios {
			if i == 0 && s.after.BlocksCut > 0 {
				s.targets = []Target{atLeast(Flagged, 6.0/8), atMost(Holding, 1.0/8)}
			}
			rows = append(rows, s.on(source.name, source.InOrder))
		}
	}
	return rows
}

func longEnough(histories []*History) []*History {
	return slices.DeleteFunc(slices.Clone(histories), func(h *History) bool { return h.Days() < enoughDays })
}

// isPlainCut reports whether the scenario is a lasting cut and nothing else.
func (s *scenario) isPlainCut() bool {
	cut := Treatment{ReadsCut: s.after.ReadsCut, ThinkingCut: s.after.ThinkingCut, BlocksCut: s.after.BlocksCut}
	return s.after == cut && cut != Treatment{} && s.lasts == 0 && s.recent == 0 && !s.given
}

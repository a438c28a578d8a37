package calibrate

import (
	"slices"

	"cc-canary/internal/drift"
)

// enoughDays is how many active days the targets for power apply from.
const enoughDays = 30

// incident is the public one: reads cut to a third, and thinking by 70%.
var incident = Treatment{ReadsCut: 2.0 / 3, ThinkingCut: 0.7}

// scenarios returns the one in which nothing changes, and the others.
func scenarios() (steady scenario, others []scenario) {
	quiet := []Target{atMost(Flagged, 0.05), atMost(Confirmed, 0.01)}
	found := []Target{atLeast(Flagged, 0.95), atLeast(Confirmed, 0.5), atLeast(Dated, 0.9)}
	halved := []Target{atLeast(Flagged, 0.8), atMost(Holding, 0.1)}
	mixed := []Target{atMost(Confirmed, 0.01), atLeast(Explained, 0.9)}
	verdicts := []Outcome{Flagged, Confirmed, Holding}
	dated := []Outcome{Flagged, Confirmed, Holding, Dated}
	explained := []Outcome{Flagged, Confirmed, Holding, Dated, Explained}
	modelSide := func(f drift.Finding) bool { return f.Class == drift.ModelSide }
	notModelSide := func(f drift.Finding) bool { return f.Class != drift.ModelSide }
	with := func(change func(*Treatment)) Treatment { t := incident; change(&t); return t }
	otherProject := with(func(t *Treatment) { t.NewProject = true })

	steady = scenario{name: "No change", show: verdicts, targets: quiet}
	return steady, []scenario{
		{name: "No change, date given", given: true, show: verdicts, targets: quiet},
		{name: "Logging changes", before: Treatment{Logging: OldLogging}, after: Treatment{Logging: NewLogging}, show: verdicts, targets: quiet},
		{name: "New model, shorter signatures", after: Treatment{NewModel: true}, show: verdicts, targets: quiet},
		{name: "Improvement", before: incident, show: []Outcome{Flagged, Confirmed, Holding, Better}, targets: append(quiet[:2:2], atLeast(Better, 0.95))},
		{name: "The public incident", after: incident, explained: modelSide, show: explained, targets: found},
		{
			name: "The incident, as logging changes", before: Treatment{Logging: OldLogging},
			after: with(func(t *Treatment) { t.Logging = NewLogging }), show: dated, targets: found[:1],
		},
		{
			name: "The incident, with a new model", after: with(func(t *Treatment) { t.NewModel = true }), show: explained,
			explained: func(f drift.Finding) bool { return f.Cause == drift.CauseModel },
		},
		{name: "The incident, for five days", after: incident, lasts: 5, show: []Outcome{Flagged, Confirmed, Holding, Dated, Recovered}},
		{name: "The incident, in the last five days", after: incident, recent: 5, show: dated},
		{name: "Thinking halved", after: Treatment{ThinkingCut: 0.5}, show: dated, targets: halved},
		{name: "Reads halved", after: Treatment{ReadsCut: 0.5}, show: dated, targets: halved},
		{name: "Reads halved, date given", after: Treatment{ReadsCut: 0.5}, given: true, show: verdicts},
		{name: "Project mix, 15% to 85%", after: otherProject, stray: 0.15, explained: notModelSide, show: explained, targets: mixed},
		{name: "Project mix, none to all", after: otherProject, explained: notModelSide, show: explained, targets: mixed},
	}
}

// Treatments returns every treatment that [Rows] and [TeamRows] need of a real history.
func Treatments() []Treatment {
	all := []Treatment{tiny}
	_, others := scenarios()
	for _, s := range others {
		for _, t := range []Treatment{s.before, s.after} {
			if !slices.Contains(all, t) {
				all = append(all, t)
			}
		}
	}
	return all
}

// Rows returns the rows for one person's verdict. Those on real days are left
// out where there are no histories long enough.
func Rows(histories []*History) []Row {
	steady, others := scenarios()
	holds := atLeast(Holding, 0.8)
	usual := Simulated{MinDays: enoughDays, MaxDays: 90}
	unlike := Simulated{MinDays: enoughDays, MaxDays: 90, Unlike: true}
	rows := []Row{
		steady.on("simulated, 7-29 days", Simulated{MinDays: 7, MaxDays: 29}),
		steady.on("simulated, 30-90 days", usual, holds),
		steady.on("simulated, 180 days", Simulated{MinDays: 180, MaxDays: 180}, holds),
		steady.on("simulated, light use", Simulated{MinDays: enoughDays, MaxDays: 90, Use: LightUse}, holds),
		steady.on("simulated, heavy use", Simulated{MinDays: enoughDays, MaxDays: 90, Use: HeavyUse}, holds),
		steady.on("simulated, unlike projects", unlike, holds),
		steady.on("simulated, autocorrelation 0", Simulated{MinDays: enoughDays, MaxDays: 90, Memory: new(0.0)}, holds),
		steady.on("simulated, autocorrelation 0.5", Simulated{MinDays: enoughDays, MaxDays: 90, Memory: new(0.5)}, holds),
		steady.on("simulated, 0.5, heavy, 14-30 days", Simulated{MinDays: 14, MaxDays: 30, Use: HeavyUse, Memory: new(0.5)}),
		steady.on("simulated, 0.5, heavy, noisy", Simulated{MinDays: enoughDays, MaxDays: 90, Use: HeavyUse, Memory: new(0.5), Noise: 0.8}),
	}
	given := others[0]
	rows = append(rows, given.on("simulated, autocorrelation 0.5", Simulated{MinDays: 14, MaxDays: 60, Use: HeavyUse, Memory: new(0.5)}))
	long := longEnough(histories)
	short := slices.DeleteFunc(slices.Clone(histories), func(h *History) bool { return h.Days() >= enoughDays })
	if len(short) > 0 {
		rows = append(rows, steady.on("real, under 30 days", Shuffled{Histories: short}))
	}
	for _, s := range append([]scenario{steady}, others...) {
		var more []Target
		if s.name == steady.name {
			more = []Target{holds}
		} else {
			rows = append(rows, s.on("simulated, 30-90 days", usual))
		}
		if s.isPlainCut() {
			brief := s
			brief.targets = []Target{atMost(Holding, 0.1)}
			rows = append(rows, s.on("simulated, unlike projects", unlike), brief.on("simulated, 7-29 days", Simulated{MinDays: 7, MaxDays: 29}))
		}
		if len(long) == 0 {
			continue
		}
		rows = append(rows, s.on("real, all days", Shuffled{Histories: long}, more...))
		if s.name != steady.name && !s.isPlainCut() {
			continue
		}
		rows = append(rows, s.on("real, 30 days", Shuffled{Histories: long, Days: enoughDays}, more...))
		if s.isPlainCut() {
			rows = append(rows, s.on("real, in order", InOrder{Histories: long, Days: enoughDays}))
		}
	}
	return rows
}

func longEnough(histories []*History) []*History {
	return slices.DeleteFunc(slices.Clone(histories), func(h *History) bool { return h.Days() < enoughDays })
}

// isPlainCut reports whether the scenario is a lasting cut and nothing else.
func (s *scenario) isPlainCut() bool {
	cut := Treatment{ReadsCut: s.after.ReadsCut, ThinkingCut: s.after.ThinkingCut}
	return s.after == cut && cut != Treatment{} && s.lasts == 0 && s.recent == 0 && !s.given
}

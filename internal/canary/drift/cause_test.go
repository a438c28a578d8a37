package drift

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// tangled returns three sessions a day, in which projects, models, efforts, clients and logging
// change at about one date or at another, each with an effect or without.
func tangled(seed uint64) []metric.Day {
	rng := rand.New(rand.NewPCG(seed, 1))
	changes := []func(*habit){
		func(h *habit) { h.Project = "/src/new" },
		func(h *habit) { h.Task = record.ShortPrompt },
		func(h *habit) { h.Model = "claude-opus-4-6" },
		func(h *habit) { h.Model = "claude-sonnet-4-6" },
		func(h *habit) { h.Effort = "low" },
		func(h *habit) { h.Client = "2.1.60" },
		func(h *habit) { h.hidden = true },
		func(h *habit) { h.more = map[record.Counter]int64{record.ShellReads: h.reads} },
		func(*habit) {},
	}
	projects := []string{"/src/app", "/src/app", "/src/docs"}
	stories := make([][]story, len(projects))
	for range 1 + rng.IntN(3) {
		change := changes[rng.IntN(len(changes))]
		factor := []float64{0.35, 0.5, 0.7, 1, 1.6}[rng.IntN(5)]
		effect := func(h *habit) {
			h.reads = int64(float64(h.reads) * factor)
			h.blocks = int64(float64(h.blocks) * factor)
		}
		day := []int{12, 12, 13, 18}[rng.IntN(4)]
		for _, session := range rng.Perm(len(projects))[:1+rng.IntN(len(projects))] {
			stories[session] = append(stories[session], from(day, effect, change))
		}
	}
	var sessions []story
	for i, project := range projects {
		sessions = append(sessions, func(day int, h *habit) {
			h.Project = project
			h.Effort = "high"
			for _, s := range stories[i] {
				s(day, h)
			}
		})
	}
	return tell(26, 0.15, seed, sessions...)
}

func TestACauseAgreesWithItsBreakdown(t *testing.T) {
	events := map[Cause]EventKind{
		CauseModel: ModelChange, CauseServedModel: ServedModelChange, CauseEffort: EffortChange,
		CauseClient: ClientChange, CauseLogging: LoggingChange,
	}
	met := map[Cause]bool{}
	for seed := range uint64(150) {
		days := tangled(seed)
		r := Analyze(days, Options{})
		for _, f := range r.Findings {
			met[f.Cause] = true
			b := f.Breakdown
			own := map[Cause]float64{
				CauseMix: b.Mix, CauseProject: b.Mix, CauseModel: b.Model, CauseServedModel: b.Model, CauseEffort: b.Effort,
				CauseClient: b.Client, CauseLogging: b.Client, CauseUnseen: b.Remainder,
			}[f.Cause]
			event, named := events[f.Cause]
			for fault, found := range map[string]bool{
				"the parts don't add up":                                           math.Abs(b.Mix+b.Model+b.Effort+b.Client+b.Remainder-1) > 1e-9,
				"another part is larger":                                           own < max(b.Mix, b.Model, b.Effort, b.Client, b.Remainder),
				"a project is named for another cause":                             f.Project != "" && own != b.Mix,
				"the event that is told is not the cause":                          named && f.Coincides[0].Kind != event,
				"it is model-side and doubted, or neither":                         (f.Class == ModelSide) != (len(f.Unmet) == 0),
				"it is ambiguous with no way to tell":                              (f.Class == Ambiguous) != (f.Resolve != nil),
				"the model has no part, though the work moved to one that differs": b.Model == 0 && movedToUnlikeModel(days, &r, &f),
			} {
				if found {
					t.Errorf("seed %d, %s: %s: %+v", seed, brief(f), fault, b)
				}
			}
		}
	}
	for _, cause := range []Cause{CauseMix, CauseProject, CauseModel, CauseEffort, CauseClient, CauseLogging, CauseUnseen} {
		if !met[cause] {
			t.Errorf("no history had the cause %s", cause)
		}
	}
}

// movedToUnlikeModel reports whether a lasting finding, measured across models, came as the
// work moved to a model that clearly differs that way.
func movedToUnlikeModel(days []metric.Day, r *Result, f *Finding) bool {
	alone := !slices.ContainsFunc(r.Findings, func(o Finding) bool { return o.Metric == f.Metric && o.Date != f.Date })
	if !alone || !f.Ongoing() || f.Adjusted == nil || f.Model != "" || rowOf(r, f.Metric).Metric.PerModel {
		return false
	}
	data := newDataset(days)
	at := data.indexOf(f.Date)
	for _, c := range r.Comparisons {
		rise := data.shares(at, len(days), modelOf)[c.B] - data.shares(0, at, modelOf)[c.B]
		if rise >= movedShare && slices.ContainsFunc(c.Differences, func(d Difference) bool { return d.Metric == f.Metric && d.Direction == f.Direction }) {
			return true
		}
	}
	return false
}

func TestAModelInOneProjectIsNotTheProjectsDoing(t *testing.T) {
	docs := from(0, func(h *habit) { h.Project = "/src/docs" })
	switched := from(20, incident, func(h *habit) { h.Model = "claude-opus-4-6" })
	r := Analyze(tell(40, 0.1, 1, switched, switched, docs), Options{})
	if len(r.Findings) == 0 {
		t.Fatal("no finding")
	}
	for _, f := range r.Findings {
		if f.Cause != CauseModel || f.Project != "" {
			t.Errorf("%s in %q: %+v", brief(f), f.Project, f.Breakdown)
		}
	}
}

func TestAModelIsNotChargedWithAChangeBeforeIt(t *testing.T) {
	r := Analyze(tell(40, 0.1, 1, func(day int, h *habit) {
		from(20, incident)(day, h)
		from(30, func(h *habit) { h.Model = "claude-opus-4-6" })(day, h)
	}), Options{})
	differences := r.Comparisons[0].Differences
	i := slices.IndexFunc(differences, func(d Difference) bool { return d.Metric == metric.ReadEdit })
	if d := differences[i]; d.Direction != "" || math.Abs(d.Adjusted.Factor-1) > 0.15 {
		t.Errorf("the models differ by %+v", d)
	}
}

func TestAModelIsComparedWithItsPredecessor(t *testing.T) {
	const (
		opus41, opus45, opus46 = "claude-opus-4-1", "claude-opus-4-5", "claude-opus-4-6"
		sonnet37, sonnet4      = "claude-3-7-sonnet", "claude-sonnet-4"
	)
	for _, tt := range []struct {
		name    string
		models  []string // each for five days
		earlier int      // days before the window
		want    [][2]string
	}{
		{"another family between", []string{opus45, sonnet4, opus46}, 0, [][2]string{{sonnet4, opus45}, {opus46, opus45}}},
		{"the newest of the older", []string{opus45, opus41, opus46}, 0, [][2]string{{opus45, opus41}, {opus46, opus45}}},
		{"a version before the name", []string{sonnet37, opus45, sonnet4}, 0, [][2]string{{opus45, sonnet37}, {sonnet4, sonnet37}}},
		{"a predecessor before the window", []string{opus45, sonnet4, opus46}, 5, [][2]string{{opus46, opus45}}},
		{"a change of model before the window", []string{opus45, opus46, opus46}, 10, nil},
	} {
		days := tell(5*len(tt.models), 0.1, 1, func(day int, h *habit) { h.Model = tt.models[day/5] })
		var got [][2]string
		for _, c := range Analyze(days[tt.earlier:], Options{Earlier: days[:tt.earlier]}).Comparisons {
			got = append(got, [2]string{c.B, c.A})
		}
		if diff := cmp.Diff(tt.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

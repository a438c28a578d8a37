package pool

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
)

// MinPeople is the least number of people that a pooled test needs on both sides of a
// date, a model or a client version. Of two, either is half of the evidence.
const MinPeople = 3

// A Result says whether several people changed together.
type Result struct {
	// Verdict is Confirmed for a shared regression in two kinds of signal, and Holding if a
	// shared fall of a third is ruled out. Evidence has no projects, but people are unlikely
	// to change theirs in step.
	Verdict drift.Verdict

	findings []finding // worse before better, core metrics first, then the strongest
	p        float64   // as in drift.Result
	tested   int       // the most people that any one test compared

	// blindest is the core metric that shows least, if any could be tested, and detectable the
	// smallest shared change in it that is flagged four times in five, as a factor.
	blindest   metric.ID
	detectable float64
}

// A finding is a change in one metric that people have in common, each against their own past.
type finding struct {
	sample
	direction drift.Direction

	// causes are what it goes with best, and then the best triggers of the other kinds where
	// they fit about as well, as when all updated on one day.
	causes []trigger
}

// A study has the samples of each metric that decides.
type study [][]sample

// Analyze tests whether people changed on the same date, with the same model or with the
// same client version. Each is compared with their own past as in their own report, and
// counts once, however much they work. The evidence must be valid.
func Analyze(people []drift.Evidence) Result {
	divisions := divisionsOf(people)
	var all study
	for _, m := range metric.All() {
		if drift.RoleOf(&m) == drift.Decides && len(divisions) > 0 {
			all = append(all, samplesOf(&m, people, divisions))
		}
	}
	worse := all.findings(drift.Worse)
	r := Result{Verdict: drift.Inconclusive, p: 1, findings: append(worse, all.findings(drift.Better)...)}
	for _, f := range worse {
		r.p = min(r.p, f.chance())
	}
	ruledOut := r.bound(all)
	switch {
	case slices.ContainsFunc(worse, func(f finding) bool { return f.causes[0] == worse[0].causes[0] && f.Signal != worse[0].Signal }):
		r.Verdict = drift.Confirmed
	case len(worse) > 0:
		r.Verdict = drift.Suspected
	case ruledOut:
		r.Verdict = drift.Holding
	}
	return r
}

// bound notes how much a study could show, and reports whether it rules out a shared fall of a
// third in each core metric, at the date where that is known best.
func (r *Result) bound(all study) bool {
	largeFall := math.Log(2.0 / 3)
	ruledOut := true
	for _, samples := range all {
		var best sample
		for _, s := range samples {
			r.tested = max(r.tested, len(s.parts))
			if s.trigger.Kind == sameDate && s.Testable() && (!best.Testable() || s.SE < best.SE) {
				best = s
			}
		}
		if !best.Testable() || !drift.IsCore(best.ID) {
			continue
		}
		level := drift.TeamLevel(best.ID)
		// A large fall that only the checks for one person or other calls keep from an alarm is no comfort.
		fell := slices.ContainsFunc(samples, func(s sample) bool { return s.Log < largeFall && s.score(drift.Worse) >= level })
		ruledOut = ruledOut && !fell && best.Log-stats.Quantile(drift.SuspectLevel)*best.SE >= largeFall
		detectable := math.Exp(-max((level+stats.Quantile(0.2))*best.SE, math.Log(drift.SharedChange)))
		if r.blindest == "" || detectable < r.detectable {
			r.blindest = best.ID
			r.detectable = detectable
		}
	}
	return ruledOut && r.blindest != ""
}

// findings returns each metric's clearest shared change in a direction. One cause moves many
// metrics, and a noisy one picks among triggers that divide nearly the same days by chance. So
// each takes the trigger of the first, if that shows it too.
func (all study) findings(d drift.Direction) []finding {
	var found []finding
	for _, samples := range all {
		f, ok := all.clearest(samples, d)
		if ok {
			found = append(found, f)
		}
	}
	rank := map[bool]int{true: 0, false: 1} // core metrics first
	slices.SortStableFunc(found, func(a, b finding) int {
		return cmp.Or(rank[drift.IsCore(a.ID)]-rank[drift.IsCore(b.ID)], cmp.Compare(b.score(d), a.score(d)))
	})
	for i, f := range found {
		same := all.at(f.ID, found[0].index)
		if all.shows(same, d) && max(f.trigger.Date-same.trigger.Date, same.trigger.Date-f.trigger.Date) <= 7 {
			found[i] = finding{same, d, found[0].causes}
		}
	}
	return found
}

// clearest returns the strongest of a metric's samples that shows a change, if any does. Its causes
// take in the best of each other kind of trigger, if that is within half a standard error.
func (all study) clearest(samples []sample, d drift.Direction) (f finding, ok bool) {
	ranked := slices.SortedStableFunc(slices.Values(samples), func(a, b sample) int { return cmp.Compare(b.score(d), a.score(d)) })
	var best []sample
	for _, kind := range []timeline.EventKind{sameDate, sameClient, sameModel} {
		s := ranked[slices.IndexFunc(ranked, func(s sample) bool { return s.trigger.Kind == kind })]
		if kind == sameClient && s.score(d) > 0 {
			version := s.firstVersionRun()
			s = ranked[slices.IndexFunc(ranked, func(s sample) bool { return s.trigger.Kind == kind && s.trigger.To == version })]
		}
		if all.shows(s, d) {
			best = append(best, s)
		}
	}
	if len(best) == 0 {
		return f, false
	}
	slices.SortStableFunc(best, func(a, b sample) int { return cmp.Compare(b.score(d), a.score(d)) })
	f = finding{sample: best[0], direction: d}
	for _, s := range best {
		for _, t := range s.explanations() {
			named := slices.ContainsFunc(f.causes, func(o trigger) bool { return o.Kind == t.Kind })
			if !named && s.score(d) >= f.score(d)-0.5 {
				f.causes = append(f.causes, t)
			}
		}
	}
	return f, true
}

// firstVersionRun returns the oldest client version that the more affected half of a sample
// moved to. Any version between two that a person ran divides their days alike, so the search
// may have picked one that only somebody unaffected had.
func (s sample) firstVersionRun() string {
	var versions []string
	for _, own := range s.ranked()[:(len(s.parts)+1)/2] {
		versions = append(versions, own.days[own.onset].Client)
	}
	return slices.MinFunc(versions, metric.CompareClients)
}

// at returns the sample of a metric that decides, at the trigger with an index.
func (all study) at(id metric.ID, index int) sample {
	return all[slices.IndexFunc(all, func(samples []sample) bool { return samples[index].ID == id })][index]
}

// shows reports whether a sample has a change that reaches the metric's level, is large enough,
// stands without its strongest person, and is more than that of other calls.
func (all study) shows(s sample, d drift.Direction) bool {
	if s.score(d) < drift.TeamLevel(s.ID) || math.Abs(s.Log) < math.Log(drift.SharedChange) {
		return false
	}
	// Evidence holds no counts, so the sign of other calls is a like move in read share which
	// reads per edit, or reads and searches together, don't bear out.
	share := all.at(metric.ReadShare, s.index).Log / s.Log
	perEdit, research := all.at(metric.ReadEdit, s.index), all.at(metric.ResearchMutation, s.index)
	diluted := s.PerCall() && perEdit.Testable() && share >= 0.5 && perEdit.Log/s.Log < share/2
	replaced := (s.ID == metric.ReadShare || s.ID == metric.ReadEdit) && research.Testable() && research.Log/s.Log < 0.25
	thinned := s.ID == metric.ThinkingShare && share <= -1 // each read is a reply too
	return math.Abs(combine(s.ranked()[1:]).Z()) >= drift.KnownLevel && !diluted && !replaced && !thinned
}

// chance returns that of so strong a change, allowing for every metric, date, model and client version tried.
func (f *finding) chance() float64 { return drift.Chance(f.score(f.direction), drift.TeamLevel(f.ID)) }

// agree returns how many people moved in the finding's direction.
func (f *finding) agree() int {
	return len(slices.DeleteFunc(slices.Clone(f.parts), func(own part) bool { return own.Log*f.Log <= 0 }))
}

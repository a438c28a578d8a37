package drift

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/canary/metric"
)

// MinPeople is the least number of people that a pooled test needs on both
// sides of a date, a model or a client version.
const MinPeople = 3

// A PoolResult says whether several people changed together.
type PoolResult struct {
	// Verdict is Confirmed for a shared regression at the 1% level in two kinds
	// of signal, and Holding if a shared fall of a third is ruled out. Evidence
	// has no projects, but people are unlikely to change theirs in step.
	Verdict Verdict
	Unmet   []Criterion // what Suspected lacks: StrongEvidence, TwoSignals
	P       float64     // as in Result

	// Tested is the most people that any one test compared. Below MinPeople,
	// the verdict is Inconclusive because their days overlap too little.
	Tested int

	// Sensitivity is for a change that all share, on the date that compares
	// most. It is nil when no date could be tested.
	Sensitivity *Sensitivity

	Findings []SharedFinding // worse before better, then the strongest
	Days     []PoolDay       // each date on which anyone has a score, oldest first
}

// A SharedFinding is a change in one metric that people have in common, each
// against their own past.
type SharedFinding struct {
	Metric    metric.ID
	Signal    metric.Signal
	Direction Direction

	// Trigger is what the change goes with best, and Rivals are the best of the
	// other kinds where they fit about as well, as when all updated on one day.
	Trigger Trigger
	Rivals  []Trigger

	Change Estimate // the mean of people's changes, in logs
	P      float64  // allowing for every metric, date, model and client version tried

	// People are those with days on both sides of the trigger, and Agree is how
	// many of them moved in the finding's direction.
	People []PersonChange
	Agree  int
}

// A PersonChange is one person's part in a shared finding.
type PersonChange struct {
	Person int         // an index into the argument of Pool
	Date   metric.Date // their first day after the trigger
	Change Estimate
}

// A Trigger divides each person's days into before and after.
type Trigger struct {
	Kind  TriggerKind
	Date  metric.Date // the first day of "after"; for a model or client, the median person's
	Value string      // the model or client version
	From  string      // the one that most people had before it
}

// TriggerKind says what a trigger is.
type TriggerKind string

// The kinds of trigger.
const (
	SameDate   TriggerKind = "date"   // days from Date on
	SameModel  TriggerKind = "model"  // days with the model Value, against the others
	SameClient TriggerKind = "client" // days from the first with the version Value or a later one
)

// A PoolDay is the mean health, in standard deviations, of those who worked on a date.
type PoolDay struct {
	Date   metric.Date
	People int
	Score  float64
}

// Pool tests whether people changed on the same date, with the same model or with
// the same client version. Each person counts once, however much they work.
// Evidence that fails [Evidence.Validate] takes no part.
func Pool(people []Evidence) PoolResult {
	people = slices.Clone(people)
	for i := range people {
		if people[i].Validate() != nil {
			people[i] = Evidence{}
		}
	}
	r := PoolResult{P: 1, Days: poolDays(people)}
	clients := versionsOf(people)
	triggers := triggersOf(people, clients)
	blind := false
	groups := groupsOf(people, clients)
	for _, g := range groups {
		g.scan(triggers)
		r.Tested = max(r.Tested, g.tested)
		for _, sign := range []float64{worse, better} {
			f, ok := g.finding(sign, groups)
			if ok && sign == worse {
				r.P = min(r.P, f.P)
			}
			if ok && f.P <= suspectLevel {
				r.Findings = append(r.Findings, f)
			}
		}
		if s := g.sensitivity(); s != nil && leads(&g.Metric) {
			blind = blind || s.RuledOut < sharedHoldingFactor
			if r.Sensitivity == nil || s.Detectable > r.Sensitivity.Detectable {
				r.Sensitivity = s
			}
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b SharedFinding) int {
		return cmp.Or(cmp.Compare(b.Direction, a.Direction), cmp.Compare(a.P, b.P))
	})
	switch {
	case r.P <= suspectLevel:
		if r.Verdict, r.Unmet = Confirmed, sharedUnmet(r.Findings); len(r.Unmet) > 0 {
			r.Verdict = Suspected
		}
	case r.Sensitivity == nil || blind:
		r.Verdict = Inconclusive
	default:
		r.Verdict = Holding
	}
	return r
}

// sharedUnmet returns what the findings that go with the first lack to confirm it.
func sharedUnmet(findings []SharedFinding) []Criterion {
	const week = 7
	lead := findings[0].Trigger
	signals, strong := map[metric.Signal]bool{}, map[metric.Signal]bool{}
	for _, f := range findings {
		if f.Direction == Worse && max(f.Trigger.Date-lead.Date, lead.Date-f.Trigger.Date) <= week {
			if signals[f.Signal] = true; f.P <= confirmLevel {
				strong[f.Signal] = true
			}
		}
	}
	var unmet []Criterion
	if len(signals) < 2 {
		unmet = append(unmet, TwoSignals)
	}
	if len(strong) < min(2, len(signals)) {
		unmet = append(unmet, StrongEvidence)
	}
	return unmet
}

func poolDays(people []Evidence) []PoolDay {
	byDate := map[metric.Date]PoolDay{}
	for _, e := range people {
		for _, d := range e.Days {
			var score float64
			for m, w := range d.Weights {
				score += w * d.Scores[m]
			}
			if weight := sum(d.Weights); weight > 0 {
				old := byDate[d.Date]
				byDate[d.Date] = PoolDay{d.Date, old.People + 1, old.Score + score/weight}
			}
		}
	}
	days := slices.SortedFunc(maps.Values(byDate), func(a, b PoolDay) int { return cmp.Compare(a.Date, b.Date) })
	for i := range days {
		days[i].Score /= float64(days[i].People)
	}
	return days
}

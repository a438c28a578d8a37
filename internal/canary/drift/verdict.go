package drift

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/phrase"
)

// Verdict is the answer to "did it get worse?".
type Verdict string

// The verdicts.
const (
	Holding      Verdict = "HOLDING"
	Suspected    Verdict = "SUSPECTED REGRESSION"
	Confirmed    Verdict = "CONFIRMED REGRESSION"
	Inconclusive Verdict = "INCONCLUSIVE"
)

// Alarm reports whether the verdict is a regression, suspected or confirmed.
func (v Verdict) Alarm() bool { return v == Suspected || v == Confirmed }

// A Reason says what keeps a verdict from being Holding or Confirmed.
type Reason string

// The reasons for Inconclusive. With the last five, the bounds say which metric it is.
const (
	NoDays      Reason = "no-days"       // the window is empty
	TooFewDays  Reason = "too-few-days"  // fewer than MinDays active days in all
	ShortWindow Reason = "short-window"  // the window has fewer than MinSide active days, but a longer one has enough
	SplitAtEdge Reason = "split-at-edge" // the given date has fewer than MinSide active days on one side
	OtherDate   Reason = "other-date"    // nothing got worse at the given date, but something did at another
	Borderline  Reason = "borderline"    // a metric LooksWorse
	OtherCalls  Reason = "other-calls"   // a metric is Uncertain and Undiluted: it fell as other calls rose, which may not be all
	NewModel    Reason = "new-model"     // a metric has OtherModels
	TooNoisy    Reason = "too-noisy"     // a metric is Uncertain
	TooLittle   Reason = "too-little"    // the metrics are Sparse
)

// The reasons for Suspected.
const (
	OneSignal  Reason = "one-signal"  // only one kind of signal got worse on that date
	OtherCause Reason = "other-cause" // two did, but the work, a setting, the choice of model or logging may explain one
)

// judge returns the verdict and its reason. elsewhere is the date of a regression that the given date is not.
func judge(h *history, changes []change, bounds []Bound, elsewhere metric.Date) (Verdict, Reason) {
	has := func(o Outcome) bool {
		return slices.ContainsFunc(bounds, func(b Bound) bool { return b.Outcome == o && !b.HeldApart })
	}
	days := len(h.days)
	lead, unconfirmed := confirming(changes)
	switch {
	case lead >= 0:
		return Confirmed, ""
	case slices.ContainsFunc(changes, change.decisive):
		return Suspected, unconfirmed
	case days == 0:
		return Inconclusive, NoDays
	case days < MinDays:
		return Inconclusive, TooFewDays
	case h.given != 0 && min(h.index(h.given), days-h.index(h.given)) < MinSide:
		return Inconclusive, SplitAtEdge
	case elsewhere != 0:
		return Inconclusive, OtherDate
	case days-h.start < MinSide:
		return Inconclusive, ShortWindow
	case has(LooksWorse):
		return Inconclusive, Borderline
	case slices.ContainsFunc(bounds, func(b Bound) bool { return b.Outcome == Uncertain && b.Undiluted }):
		return Inconclusive, OtherCalls
	case has(OtherModels):
		return Inconclusive, NewModel
	case has(Uncertain):
		return Inconclusive, TooNoisy
	case !has(Held):
		return Inconclusive, TooLittle
	}
	return Holding, ""
}

// confirming returns the first change that confirms a regression with another, or else -1 and why none
// does. Two kinds of signal must have got worse on one date, with nothing of the user's behind either.
func confirming(changes []change) (int, Reason) {
	// What the model says aloud is no evidence of its own kind: one that thinks less says there
	// what it would have thought, which is one change.
	evidence := func(c change) bool { return c.decisive() && (c.List == phrase.NoList || c.List == phrase.Frustration) }
	// That a new model thinks less may be its nature.
	confirms := func(f Finding) bool {
		return f.Class == ModelSide && (f.Signal != metric.Thinking || f.Cause != CauseModel)
	}
	reason := OneSignal
	for i, a := range changes {
		for _, b := range changes {
			together := evidence(a) && evidence(b) && a.onset() == b.onset() && a.Signal != b.Signal
			if together && confirms(a.finding) && confirms(b.finding) {
				return i, ""
			} else if together {
				reason = OtherCause
			}
		}
	}
	return -1, reason
}

// overallChance returns Result.P: that of the strongest decisive finding, or of the nearest miss.
func overallChance(tracks []*track, changes []change) float64 {
	p := 1.0
	for _, c := range changes {
		if c.decisive() {
			p = min(p, c.finding.P)
		}
	}
	for _, t := range tracks {
		for _, s := range t.tried() {
			miss := Chance(s.score(Worse), t.level())
			if t.core() && miss > SuspectLevel {
				p = min(p, miss)
			}
		}
	}
	return p
}

// A Bound says how a core metric stands where it raised no alarm.
type Bound struct {
	Metric  metric.ID `json:"metric"`
	Outcome Outcome   `json:"outcome"`

	// RuledOut is the factor past which a lasting change from the day Since is ruled out with
	// 95% confidence: 0.8 rules out a fall of more than 20%, and 1 any fall. Since is the
	// split's date wherever the same models worked on both sides, so the bound takes in its row's
	// change. Both are 0 if they did at no date.
	RuledOut float64     `json:"ruled_out,omitzero"`
	Since    metric.Date `json:"since,omitzero"`

	// Undiluted reports that the metric fell only as other calls rose, or as searches took
	// the place of reads, and that the bound is of what is left without that.
	Undiluted bool `json:"undiluted,omitzero"`

	// Detectable is the smallest lasting change at Since that is flagged four times in five.
	Detectable float64 `json:"-"`

	// Switch, for OtherModels, is the change of model that is in the way, with both rates.
	// HeldApart reports that the metric held on the other days, which is enough for Holding.
	Switch    *Move `json:"-"`
	HeldApart bool  `json:"-"`
}

// Outcome says whether a halving of a metric is ruled out.
type Outcome string

// The outcomes. Holding needs one metric that Held, and the others Held, HeldApart or Sparse.
const (
	Held        Outcome = "held"
	Uncertain   Outcome = "uncertain"    // the days differ too much to rule it out
	LooksWorse  Outcome = "looks-worse"  // a halving fits better than no change, but short of an alarm
	OtherModels Outcome = "other-models" // it can't be judged across a change of model
	Sparse      Outcome = "sparse"       // it can't be judged: too few days have any
)

// tried returns the steps that a verdict is about: the given date's, or those of the window
// and of at least the last Span days.
func (t *track) tried() []step {
	days := len(t.days)
	return slices.DeleteFunc(slices.Clone(t.steps), func(s step) bool {
		asked := s.onset() >= min(t.start, days-Span)
		if t.given != 0 {
			asked = s.onset() == t.index(t.given)
		}
		return !asked || days < MinDays || min(s.onset(), days-s.onset()) < MinSide
	})
}

// boundsOf returns what holds of each core metric without a decisive change.
func boundsOf(tracks []*track, changes []change, split Split) []Bound {
	var bounds []Bound
	for _, t := range tracks {
		own := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return c.ID != t.ID })
		if !t.core() || slices.ContainsFunc(own, change.decisive) {
			continue
		}
		steps := slices.DeleteFunc(t.tried(), func(s step) bool { // the end of a good spell is no fall
			return slices.ContainsFunc(own, func(c change) bool {
				return c.fate == Recovered && c.end < len(t.days) && s.before.From < c.end && c.onset() < s.onset()
			})
		})
		bounds = append(bounds, boundOf(steps, t.compare(split.before, split.after)))
	}
	return bounds
}

// boundOf returns what holds of a track at some steps. Its figures are those of the split's step s,
// unless the track fell, though not to an alarm: then they are of the date where it did.
func boundOf(steps []step, s step) Bound {
	b := Bound{Metric: s.ID, Outcome: Sparse}
	alike := slices.DeleteFunc(slices.Clone(steps), step.incomparable)
	if len(alike) > 0 && s.incomparable() {
		s = alike[len(alike)/2]
	}
	if len(steps) > 0 {
		worst := slices.MinFunc(steps, func(a, b step) int { return cmp.Compare(a.Z(), b.Z()) })
		b = weigh(steps, worst)
		if b.fell() {
			s = worst
		}
	}
	if !s.Testable() || s.Bridged && !b.fell() {
		return b
	}
	b.Since = s.date(s.onset())
	b.Detectable = s.detectable()
	own, most := s.Change, 1.0
	shown := s.figures().change
	if b.Undiluted {
		_, own = s.control()
	} else if shown != nil && shown.Factor > 0 {
		most = min(most, shown.Factor)
	}
	b.RuledOut = min(most, math.Exp(own.Log-stats.Quantile(SuspectLevel)*own.SE))
	return b
}

// fell reports whether the bound is of a fall at its own date.
func (b *Bound) fell() bool { return b.Undiluted || b.Outcome == LooksWorse }

// weigh returns a track's outcome, by the odds of a halving at any of some steps, against no change:
// a Bayes factor, with the same prior for each date. A date that can't be tested speaks for neither.
func weigh(steps []step, worst step) Bound {
	support, left := worst.control()
	b := Bound{Metric: worst.ID, Outcome: Uncertain, Undiluted: support == diluted && worst.score(Worse) >= KnownLevel}
	var odds, acrossModels float64
	var inTheWay *Move
	for _, s := range steps {
		odds += s.Odds(halving)
		move := s.moveInTheWay()
		if move != nil {
			acrossModels += s.Odds(halving)
			inTheWay = move
			if !s.Testable() && move.Usual == 0 {
				b.Switch = move
			}
		}
	}
	mean := odds / float64(len(steps))
	switch {
	case b.Undiluted && math.Abs(left.Log)+KnownLevel*left.SE >= -halving:
		// Where the clearest fall is only that of other calls, its control must have kept its level
		// (two one-sided tests). A rise fails too: searches that multiply would cover any loss.
	case mean <= holdOdds && slices.ContainsFunc(steps, func(s step) bool { return s.blindEdits() >= StrictLevel }):
		// Nor does reading hold beside a leap in blind edits, whatever else makes up its share.
	case mean <= holdOdds && b.Switch != nil:
		b.Outcome = OtherModels
		b.HeldApart = true
	case b.Undiluted || mean <= holdOdds:
		b.Outcome = Held
	case 2*acrossModels >= odds:
		b.Outcome = OtherModels
		b.Switch = cmp.Or(b.Switch, inTheWay)
	case !slices.ContainsFunc(steps, step.Testable):
		b.Outcome = Sparse
	case mean > 1/holdOdds:
		b.Outcome = LooksWorse
	}
	return b
}

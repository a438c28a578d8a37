package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
)

// A track is one way to measure a metric, scanned over all days of a history. Only the length of
// thinking has several: the first stands for the metric, and the others are spare.
type track struct {
	*history
	metric.Metric // the figures that are shown
	basis         metric.Basis
	spare         bool
	clearer       []*track // the ways that measure it better

	tested   metric.Rate
	series   *stats.Series
	controls controls

	// For each date, the step to all of its days and the worst to only its first ones.
	// They are nil if the metric is never tested.
	steps, early []step
}

// tracksOf returns the tracks of every metric, in the order of metric.All.
func tracksOf(h *history) []*track {
	var tracks []*track
	for _, def := range metric.All() {
		if def.ID == metric.ThinkingLength {
			tracks = append(tracks, lengthTracks(h, def)...)
		} else {
			tracks = append(tracks, &track{history: h, Metric: def, tested: def.Rate()})
		}
	}
	for _, t := range tracks {
		t.series = t.tested.Series(h.days, t.stratum)
		if t.ID != metric.ThinkingLength || !t.basis.Measured() {
			t.series.Usual, t.series.Spread = h.usual[t.ID].Logs()
		}
		t.controls = controlsOf(t)
		for date := 0; date < len(h.days) && t.Scored(); date++ {
			s := t.compare(Test().Around(date, len(h.days)))
			t.steps = append(t.steps, s)
			t.early = append(t.early, s.firstDays())
		}
	}
	return tracks
}

// lengthTracks returns at least one way to measure the length of thinking, and all that the logs
// have. Signatures come first, as every client logs them.
func lengthTracks(h *history, def metric.Metric) []*track {
	def.PerModel = true
	var tracks []*track
	for _, basis := range []metric.Basis{metric.BySignature, metric.ByTokens, metric.ByText} {
		t := &track{history: h, Metric: basis.On(def), basis: basis, spare: tracks != nil, tested: basis.Rate()}
		if t.Over(h.days).Den > 0 || basis == metric.ByText && !t.spare {
			tracks = append(tracks, t)
		}
	}
	for _, t := range tracks {
		t.clearer = slices.DeleteFunc(slices.Clone(tracks), func(other *track) bool { return other.basis >= t.basis })
	}
	return tracks
}

// stratum returns what is always held fixed: the model, where models differ by nature.
func (t *track) stratum(c *metric.Cell) string {
	if t.PerModel {
		return c.Model
	}
	return ""
}

// Role says what a change in a metric can lead to.
type Role string

// The roles.
const (
	Decides Role = "decides" // it can raise the verdict
	Informs Role = "informs" // it can be a finding, but says nothing of quality alone
	Shown   Role = "shown"   // it is never tested
)

// RoleOf returns what a change in the metric can lead to.
func RoleOf(m *metric.Metric) Role {
	switch {
	case !m.Scored():
		return Shown
	case m.Weak || m.Signal == metric.Volume:
		return Informs
	default:
		return Decides
	}
}

// Sign returns 1 if a metric rises as it moves in a direction, and else -1.
func Sign(m *metric.Metric, d Direction) float64 {
	if d == Worse {
		return float64(m.Worse)
	}
	return -float64(m.Worse)
}

// core reports whether Holding rests on the track.
func (t *track) core() bool { return IsCore(t.ID) && !t.spare }

// decides reports whether a change in the track can raise the verdict.
func (t *track) decides() bool { return RoleOf(&t.Metric) == Decides }

// level returns the score that the track needs. A given date lowers each level alike, as nothing
// is searched for.
func (t *track) level() float64 {
	level := Level(t.ID)
	if t.spare {
		level = StrictLevel
	}
	if t.given != 0 {
		return max(KnownLevel, level-(alarmLevel-KnownLevel))
	}
	return level
}

// matters reports whether a factor is a move in a direction by a size worth telling.
func (t *track) matters(factor float64, d Direction) bool {
	least := SmallChange
	if t.Worse == metric.Higher || t.Weak {
		least = LargeChange
	}
	return Sign(&t.Metric, d)*math.Log(factor) >= math.Log(least)
}

// A step is one comparison of a track's days. Every figure of a result is read from one.
type step struct {
	*track
	before, after stats.Span
	stats.Change
}

// compare returns the step from some days to others.
func (t *track) compare(before, after stats.Span) step {
	return step{t, before, after, Test().Between(t.series, before, after)}
}

// onset returns the first day after the step.
func (s step) onset() int { return s.after.From }

// both returns the days of both sides together.
func (s step) both() stats.Span { return stats.Span{From: s.before.From, To: s.after.To} }

// until returns the step with its later side ending before a day.
func (s step) until(day int) step { return s.compare(s.before, stats.Span{From: s.onset(), To: day}) }

// incomparable reports whether the sides have no figures of like work to set beside each other.
func (s step) incomparable() bool { return !s.Testable() || s.Bridged }

// score returns the evidence of a move in a direction, in standard errors.
func (s step) score(d Direction) float64 { return Sign(&s.Metric, d) * s.Z() }

// firstDays returns the worst that the step was while its days came in, which is what a report on
// an earlier day saw. It is untestable unless the very first days were worse.
func (s step) firstDays() step {
	worst := step{track: s.track}
	for day := s.onset() + MinSide; day < s.after.To; day++ {
		short := s.until(day)
		score := short.score(Worse)
		if !worst.Testable() && (score <= 0 || score < KnownLevel && !s.core()) {
			break
		}
		if score > worst.score(Worse) {
			worst = short
		}
	}
	return worst
}

// detectable returns the smallest change for the worse that is flagged four times in five.
func (s step) detectable() float64 {
	return math.Exp(Sign(&s.Metric, Worse) * min(math.Log(1000), (s.level()+stats.Quantile(0.2))*s.SE))
}

// figures are a step as a reader sees it.
type figures struct {
	before, after *float64
	model         string // if they are of one model alone
	change        *Estimate
}

// figures returns plain ratios of sums, which a reader can check. Where models differ by
// nature they are of the one that did most on both sides, unless the step spans a change of
// model. The interval is the test's, stretched where needed to take in their ratio.
func (s step) figures() figures {
	var f figures
	before, after := s.byModel(s.before), s.byModel(s.after)
	if s.PerModel && !s.Bridged && len(before)+len(after) > 2 {
		shared := timeline.Tally{}
		for model, sums := range before {
			shared[model] = min(sums.Den, after[model].Den)
		}
		f.model = shared.Top()
	}
	f.before, f.after = optional(s.Value(before[f.model])), optional(s.Value(after[f.model]))
	if f.model == "" {
		f.before, f.after = s.over(s.in(s.before)), s.over(s.in(s.after))
	}
	if !s.Testable() || f.before == nil || f.after == nil {
		return f
	}
	e := s.Estimate()
	if *f.before > 0 {
		e.Factor = *f.after / *f.before
	}
	f.change = &Estimate{Factor: e.Factor, Low: min(e.Low, e.Factor), High: max(e.High, e.Factor)}
	return f
}

// over returns the metric over some days, or nil without data.
func (t *track) over(days []metric.Day) *float64 { return optional(t.Value(t.Over(days))) }

func (t *track) byModel(days stats.Span) map[string]metric.Ratio {
	sums := map[string]metric.Ratio{}
	for c := range metric.Cells(t.in(days)) {
		r := t.Of(c)
		if r != (metric.Ratio{}) {
			r.Add(sums[c.Model])
			sums[c.Model] = r
		}
	}
	return sums
}

func optional(value float64, ok bool) *float64 {
	if !ok {
		return nil
	}
	return &value
}

// shows reports whether the plain figures move in a direction by a size that matters.
func (s step) shows(d Direction) bool {
	shown := s.figures().change
	return shown != nil && s.matters(shown.Factor, d)
}

// clearest returns the step as it is shown. For the length of thinking that is by a track which measures
// it rather than estimates it, if that has as many days, and the change found in a direction, if any.
func (s step) clearest(found Direction) step {
	for _, t := range s.clearer {
		other := t.compare(s.before, s.after)
		asFull := len(t.series.In(s.both())) >= len(s.series.In(s.both()))
		if asFull && other.Bridged == s.Bridged && (found == "" || other.shows(found)) {
			return other
		}
	}
	return s
}

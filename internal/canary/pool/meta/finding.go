package meta

import (
	"math"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// A sample is everyone's fit at one trigger, as far as they have days on both sides.
type sample struct {
	Trigger
	members []*member
	onsets  []int
	fits    []stats.Fit
	scores  []float64 // the normal score of each fit's p-value; higher is worse
}

func (p *panel) sample(t Trigger) sample {
	s := sample{Trigger: t}
	previous := map[string]int{}
	var dates []metric.Date
	for _, m := range p.members {
		onset, ok := m.onset(&t)
		if !ok {
			continue
		}
		x, enough := m.exposure(&t, onset)
		f, ok := m.against(&t).Regress(x)
		if !enough || !ok {
			continue
		}
		s.members = append(s.members, m)
		s.onsets = append(s.onsets, onset)
		s.fits = append(s.fits, f)
		s.scores = append(s.scores, stats.NormalScore(f.Tail(worse)))
		dates = append(dates, m.days[onset].Date)
		previous[m.previous(&t, onset)]++
	}
	if t.Kind != SameDate && len(dates) > 0 {
		slices.Sort(dates)
		s.Date = dates[len(dates)/2]
		s.From = commonest(previous)
	}
	return s
}

// commonest returns the name with the highest count, the last in order among equals.
func commonest(counts map[string]int) string {
	var top string
	for name, n := range counts {
		if n > counts[top] || n == counts[top] && name > top {
			top = name
		}
	}
	return top
}

// A candidate is a proposal that stands without its strongest person, and is large enough.
type candidate struct {
	sample
	score, p float64
}

func (p *panel) candidates(sign float64, panels []*panel) []candidate {
	var candidates []candidate
	for _, proposed := range p.proposals[sign] {
		s := p.sample(proposed.Trigger)
		if s.Kind == SameClient && len(s.members) >= MinPeople {
			s = p.sample(Trigger{Kind: SameClient, Value: s.firstVersionRun(sign)})
		}
		if len(s.members) < MinPeople {
			continue
		}
		z, trimmed := stats.Stouffer(s.scores, sign, maxScore)
		shift, _ := stats.MeanShift(s.fits)
		robust := stats.NormalTail(trimmed) <= leaveOneOutLevel*p.budget
		if robust && sign*shift >= math.Log(leastChange) && !p.diluted(s.Trigger, shift, panels) {
			chance := stats.NormalTail(z) * proposed.tests(z) / (p.budget * budgetShare(proposed.Kind))
			candidates = append(candidates, candidate{s, proposed.score, min(1, chance)})
		}
	}
	return candidates
}

// finding returns the likeliest shared change in a direction, significant or not.
func (p *panel) finding(sign float64, panels []*panel) (Finding, bool) {
	candidates := p.candidates(sign, panels)
	if len(candidates) == 0 {
		return Finding{}, false
	}
	f := Finding{Metric: p.ID, Signal: p.Signal, Direction: drift.DirectionOf(sign), P: 1}
	best := &candidates[0]
	for i := range candidates {
		f.P = min(f.P, candidates[i].p)
		if candidates[i].score > best.score {
			best = &candidates[i]
		}
	}
	f.Trigger, f.Rivals = blame(best, candidates, sign)
	p.measure(&f, &best.sample, sign)
	return f, true
}

// measure gives a finding its size and its people from a sample.
func (p *panel) measure(f *Finding, s *sample, sign float64) {
	shift, se := stats.MeanShift(s.fits)
	f.tested = s.Trigger
	f.Change = p.estimate(shift, stats.NormalScore(stats.IntervalTail)*se)
	f.People = nil
	f.Agree = 0
	for i, m := range s.members {
		own := &s.fits[i]
		f.People = append(f.People, PersonChange{m.person, m.days[s.onsets[i]].Date, p.estimate(own.Shift, 2*own.SE)})
		if sign*own.Shift > 0 {
			f.Agree++
		}
	}
}

// follow gives a finding the trigger of the leading one, if that is of about the same date and
// shows it clearly too. One cause moves many metrics, and a noisy one picks among triggers that
// divide nearly the same days by chance.
func (p *panel) follow(f, lead *Finding, sign float64) {
	if !together(f, lead) {
		return
	}
	s := p.sample(lead.tested)
	if len(s.members) < MinPeople {
		return
	}
	z, _ := stats.Stouffer(s.scores, sign, maxScore)
	if stats.NormalTail(z) <= drift.ConfirmLevel*p.budget {
		f.Trigger = lead.Trigger
		f.Rivals = lead.Rivals
		p.measure(f, &s, sign)
	}
}

// together reports whether two findings are of one episode.
func together(a, b *Finding) bool {
	return a.Direction == b.Direction && max(a.Trigger.Date-b.Trigger.Date, b.Trigger.Date-a.Trigger.Date) <= sameEpisode
}

func (p *panel) estimate(shift, margin float64) drift.Estimate {
	return drift.NewEstimate(float64(p.Worse)*shift, margin)
}

// diluted reports whether a shared shift in a rate may be due to other calls. Evidence
// holds no counts, so the sign of that is a like move in read share which reads per edit
// don't bear out.
func (p *panel) diluted(t Trigger, shift float64, panels []*panel) bool {
	if !drift.CanBeDiluted(&p.Metric) {
		return false
	}
	fall := -float64(p.Worse) * shift
	along := func(id metric.ID) (shift, se float64, ok bool) {
		i := slices.IndexFunc(panels, func(o *panel) bool { return o.ID == id })
		if i < 0 {
			return 0, 0, false
		}
		s := panels[i].sample(t)
		if len(s.members) < MinPeople {
			return 0, 0, false
		}
		shift, se = stats.MeanShift(s.fits)
		return math.Copysign(1, fall) * shift, se, true
	}
	share, _, ok := along(metric.ReadShare)
	if !ok || share < math.Abs(fall)*dilutedShare {
		return false
	}
	own, se, ok := along(metric.ReadEdit)
	return ok && own < share && (stats.NormalTail(own/se) > drift.ConfirmLevel || own < share*dilutedOwn)
}

// sensitivity returns what could have been seen on the date that compares most, or nil if
// none does.
func (p *panel) sensitivity() *drift.Sensitivity {
	if p.widest.score == 0 {
		return nil
	}
	s := p.sample(p.widest.Trigger)
	if len(s.members) < MinPeople {
		return nil
	}
	shift, se := stats.MeanShift(s.fits)
	level := drift.SuspectLevel * p.budget * budgetShare(SameDate)
	// The effective number of tests grows slowly with the threshold: a typical one will do.
	threshold := stats.NormalScore(level / p.widest.tests(stats.NormalScore(level)+0.5))
	detectable := max(threshold*se, math.Log(leastChange)) + drift.PowerScore*se
	upper := max(0, shift+stats.NormalScore(drift.SuspectLevel)*se)
	return &drift.Sensitivity{
		Metric:     p.ID,
		Detectable: drift.Factor(float64(p.Worse) * detectable),
		RuledOut:   drift.Factor(float64(p.Worse) * upper),
	}
}

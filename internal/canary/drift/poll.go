package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
)

// A poll is everyone's fit at one trigger.
type poll struct {
	Trigger
	members []*member
	onsets  []int
	fits    []fit
	scores  []float64 // the normal score of each fit's chance; higher is worse
}

func (g *group) poll(t Trigger) poll {
	p := poll{Trigger: t}
	previous := tally{}
	var dates []metric.Date
	for _, m := range g.members {
		onset, ok := m.onset(&t)
		if !ok {
			continue
		}
		x, enough := m.exposure(&t, onset)
		if f, ok := m.regress(x); enough && ok {
			p.members, p.onsets, p.fits = append(p.members, m), append(p.onsets, onset), append(p.fits, f)
			p.scores, dates = append(p.scores, normalScore(f.tail(worse))), append(dates, m.days[onset].Date)
			previous[m.previous(&t, onset)]++
		}
	}
	if slices.Sort(dates); t.Kind != SameDate && len(dates) > 0 {
		p.Date, p.From = dates[len(dates)/2], previous.top()
	}
	return p
}

// mean returns the mean of people's shifts, the more precise weighing more, and
// its error: that of their fits, or of their spread if that is more. Among more
// than the fewest people, the two extremes count as their neighbours do.
func (p *poll) mean() (shift, se float64) {
	shifts := make([]float64, len(p.fits))
	for i := range p.fits {
		shifts[i] = p.fits[i].shift
	}
	if n, sorted := len(shifts), slices.Sorted(slices.Values(shifts)); n > MinPeople {
		for i := range shifts {
			shifts[i] = clamp(shifts[i], sorted[1], sorted[n-2])
		}
	}
	var weight, spread float64
	for i := range p.fits {
		weight, shift = weight+1/p.fits[i].se, shift+shifts[i]/p.fits[i].se
	}
	shift /= weight
	for i := range p.fits {
		z := (shifts[i] - shift) / p.fits[i].se
		spread += z * z
	}
	n := float64(len(shifts))
	return shift, math.Sqrt(max(n, spread*n/(n-1))) / weight
}

// finding returns the likeliest shared change in a direction, significant or not.
func (g *group) finding(sign float64, groups []*group) (SharedFinding, bool) {
	const rivalry = 0.5 // in standard errors
	type candidate struct {
		poll
		fitness, p float64
	}
	var candidates []candidate
	for _, l := range g.leads[sign] {
		c := candidate{poll: g.poll(l.Trigger), fitness: l.score}
		if len(c.members) < MinPeople {
			continue
		}
		z, trimmed := combine(c.scores, sign)
		shift, _ := c.mean()
		if normalTail(trimmed) <= withoutLoudest*g.budget && sign*shift >= math.Log(sharedChange) && !g.diluted(l.Trigger, shift, groups) {
			c.p = min(1, normalTail(z)*l.tries(z)/(g.budget*triggerBudgets[l.Kind]))
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 {
		return SharedFinding{}, false
	}
	best := &candidates[0]
	f := SharedFinding{Metric: g.ID, Signal: g.Signal, Direction: directionOf(sign), P: 1}
	for i := range candidates {
		if f.P = min(f.P, candidates[i].p); candidates[i].fitness > best.fitness {
			best = &candidates[i]
		}
	}
	for i := range candidates {
		if c := &candidates[i]; c != best && c.fitness > best.fitness-rivalry {
			f.Rivals = append(f.Rivals, c.Trigger)
		}
	}
	shift, se := best.mean()
	f.Trigger, f.Change = best.Trigger, g.estimate(shift, normalScore(0.025)*se)
	for i, m := range best.members {
		own := &best.fits[i]
		f.People = append(f.People, PersonChange{m.person, m.days[best.onsets[i]].Date, g.estimate(own.shift, 2*own.se)})
		if sign*own.shift > 0 {
			f.Agree++
		}
	}
	return f, true
}

func (g *group) estimate(shift, margin float64) Estimate {
	change := float64(g.Worse) * shift
	return Estimate{Factor: factor(change), Low: factor(change - margin), High: factor(change + margin)}
}

func (g *group) sensitivity() *Sensitivity {
	if g.widest.score == 0 {
		return nil
	}
	p := g.poll(g.widest.Trigger)
	if len(p.members) < MinPeople {
		return nil
	}
	shift, se := p.mean()
	level := suspectLevel * g.budget * triggerBudgets[SameDate]
	threshold := normalScore(level / g.widest.tries(normalScore(level)+0.5))
	return &Sensitivity{
		Metric:     g.ID,
		Detectable: factor(float64(g.Worse) * (max(threshold*se, math.Log(sharedChange)) + fourInFive*se)),
		RuledOut:   factor(float64(g.Worse) * max(0, shift+normalScore(suspectLevel)*se)),
	}
}

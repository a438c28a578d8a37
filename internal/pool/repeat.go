package pool

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/drift"
	"cc-canary/internal/metric"
)

// Originals returns, for each report, the index of the one that stands for its
// person. That is its own index unless it is a repeat: a copy of another, or
// the same logs reported again on a later day or over another window. Counting
// those twice would pass one person's bad week off as agreement.
//
// Of a person's reports, the one with most days stands, and then the latest.
func Originals(people []*Person) []int {
	order := make([]int, len(people))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := people[i], people[j]
		return cmp.Or(cmp.Compare(len(b.days), len(a.days)), cmp.Compare(b.last(), a.last()), cmp.Compare(a.digest, b.digest))
	})

	originals := make([]int, len(people))
	copies, workers := map[uint64]int{}, map[workday][]int{}
	for _, i := range order {
		p := people[i]
		original, found := copies[p.digest]
		if !found {
			original, found = sameLogs(p, people, workers)
		}
		if !found {
			original = i
			for _, day := range p.workdays() {
				if len(workers[day]) < maxWorkers {
					workers[day] = append(workers[day], i)
				}
			}
		}
		originals[i], copies[p.digest] = original, original
	}
	return originals
}

// maxWorkers bounds the people remembered for one workday. A day that more
// share identifies nobody, and comparing them all would take quadratic time.
const maxWorkers = 8

// A workday is a day's work, in enough detail that two people rarely share one.
type workday struct {
	date           metric.Date
	replies, cents int64
}

func (p *Person) workdays() []workday {
	days := make([]workday, len(p.days))
	for i, d := range p.days {
		days[i] = workday{date: d.Date, replies: d.Replies}
		if d.CostUSD != nil {
			days[i].cents = int64(math.Round(*d.CostUSD * 100))
		}
	}
	return days
}

// last returns the person's last active day, or 0.
func (p *Person) last() metric.Date {
	if len(p.days) == 0 {
		return 0
	}
	return p.days[len(p.days)-1].Date
}

// sameLogs returns the first of the workers whose logs are p's too. Equal days
// alone don't prove it, as two machines can run the same schedule, so their
// scores must also rise and fall together.
func sameLogs(p *Person, people []*Person, workers map[workday][]int) (int, bool) {
	const leastDays, leastCorrelation = 3, 0.9
	shared := map[int]int{}
	for _, day := range p.workdays() {
		for _, other := range workers[day] {
			shared[other]++
			if shared[other] == leastDays && correlation(&p.evidence, &people[other].evidence) >= leastCorrelation {
				return other, true
			}
		}
	}
	return 0, false
}

// correlation returns the median, over metrics, of the correlation between two
// people's scores on the days that both have. It is 0 if there are none.
func correlation(a, b *drift.Evidence) float64 {
	var pairs [][2]*drift.EvidenceDay
	for i, j := 0, 0; i < len(a.Days) && j < len(b.Days); {
		switch cmp.Compare(a.Days[i].Date, b.Days[j].Date) {
		case -1:
			i++
		case 1:
			j++
		default:
			pairs = append(pairs, [2]*drift.EvidenceDay{&a.Days[i], &b.Days[j]})
			i, j = i+1, j+1
		}
	}
	var all []float64
	for _, known := range metric.All() {
		ma, mb := slices.Index(a.Metrics, known.ID), slices.Index(b.Metrics, known.ID)
		if ma < 0 || mb < 0 {
			continue
		}
		var n, x, y, xx, yy, xy float64
		for _, pair := range pairs {
			if u, v := pair[0].Scores[ma], pair[1].Scores[mb]; pair[0].Weights[ma] > 0 && pair[1].Weights[mb] > 0 {
				n, x, y, xx, yy, xy = n+1, x+u, y+v, xx+u*u, yy+v*v, xy+u*v
			}
		}
		if spread := (n*xx - x*x) * (n*yy - y*y); n > 2 && spread > 1e-9 {
			all = append(all, (n*xy-x*y)/math.Sqrt(spread))
		}
	}
	if len(all) == 0 {
		return 0
	}
	slices.Sort(all)
	return all[len(all)/2]
}

package stats

import "math"

// Ratios are observations of a numerator and a denominator, in clusters. Those of one
// cluster may have anything in common, and clusters are taken to be independent.
type Ratios struct {
	Numerators, Denominators []float64
	First                    []int     // each cluster's first observation, and then the number of observations
	Weights                  []float64 // for each cluster: the weight of each unit of its denominator

	// Logs says that numerators are sums of logarithms, so that a ratio is the log of
	// a geometric mean.
	Logs bool

	// Rare says that numerators count events that may be so few that their number limits
	// what is known, however alike the clusters are.
	Rare bool
}

// Sums returns the numerator and the denominator of the clusters lo..hi.
func (r *Ratios) Sums(lo, hi int) (num, den float64) {
	a, b := r.First[lo], r.First[hi]
	return Sum(r.Numerators[a:b]), Sum(r.Denominators[a:b])
}

// A Group says which half of a comparison an observation is in.
type Group int8

// The groups.
const (
	Excluded Group = iota - 1
	Control
	Exposed
)

// Strata sort observations into classes within which they can be compared.
type Strata struct {
	Of []int32 // for each observation, from 0 to N-1
	N  int
}

// A Contrast is how the ratio of the exposed differs from that of the controls.
type Contrast struct {
	Change, SE float64 // of the log
	Overlap    float64 // the weight of what has a match in the other group
	Clusters   [2]int  // in each group, with such observations
}

// FewestClusters returns the number of clusters in the smaller group.
func (c Contrast) FewestClusters() int { return min(c.Clusters[Control], c.Clusters[Exposed]) }

// DF returns the degrees of freedom of the error, which the smaller group limits.
func (c Contrast) DF() float64 {
	return float64(max(2, min(c.Clusters[Control]+c.Clusters[Exposed]-2, 2*c.FewestClusters())))
}

// Widened returns the contrast with its error multiplied by a factor.
func (c Contrast) Widened(factor float64) Contrast {
	c.SE *= factor
	return c
}

// A stratum holds the weighted sums of one class, for each group.
type stratum struct {
	num, den [2]float64
	expected [2]float64 // an observation's ratio, if all strata differ alike
	leverage [2]float64 // how far an excess over that moves the result
}

func (s *stratum) matched() bool { return s.den[Control] > 0 && s.den[Exposed] > 0 }

// MantelHaenszel compares the groups within strata, or returns false if no stratum
// has both.
//
// It is the Mantel-Haenszel rate ratio, which assumes that the groups differ by about
// the same factor in every stratum. It was chosen over a regression because it stays
// sound with many strata of one or two observations each, and needs no iteration. Its
// error is the cluster-robust (sandwich) one.
func (r *Ratios) MantelHaenszel(by Strata, groups []Group) (Contrast, bool) {
	strata := make([]stratum, by.N)
	for cluster, weight := range r.Weights {
		for i := r.First[cluster]; i < r.First[cluster+1]; i++ {
			if g := groups[i]; g != Excluded {
				strata[by.Of[i]].num[g] += weight * r.Numerators[i]
				strata[by.Of[i]].den[g] += weight * r.Denominators[i]
			}
		}
	}
	mean, overlap := pooledMeans(strata)
	if overlap == 0 || !r.Logs && mean[Control]+mean[Exposed] <= 0 {
		return Contrast{}, false
	}
	r.linearize(strata, mean, overlap)
	s := r.sandwich(strata, by, groups)
	c := Contrast{Overlap: overlap, Clusters: s.clusters}
	fewest := float64(max(2, c.FewestClusters()))
	variance := max(s.variance*fewest/(fewest-1), NoiseFloor*NoiseFloor/fewest)
	if r.Logs {
		c.Change = mean[Exposed] - mean[Control]
		c.SE = math.Sqrt(variance)
		return c, true
	}
	for g := range mean {
		if mean[g] <= 0 { // the group has no event: count half of one
			mean[g] = mean[1-g] * min(1, float64(c.Clusters[1-g])/float64(c.Clusters[g])/(2*s.nonzero[1-g]+1))
		}
	}
	if r.Rare || min(s.events[Control], s.events[Exposed]) == 0 {
		variance = max(variance, 1/(s.events[Control]+0.5)+1/(s.events[Exposed]+0.5)) // Poisson's
	}
	c.Change = math.Log(mean[Exposed] / mean[Control])
	c.SE = math.Sqrt(variance)
	return c, true
}

// pooledMeans returns each group's mean over the matched strata, which weigh the same
// in both, and the sum of those weights.
func pooledMeans(strata []stratum) (mean [2]float64, overlap float64) {
	for i := range strata {
		if s := &strata[i]; s.matched() {
			total := s.den[Control] + s.den[Exposed]
			overlap += s.den[Control] * s.den[Exposed] / total
			mean[Control] += s.num[Control] * s.den[Exposed] / total
			mean[Exposed] += s.num[Exposed] * s.den[Control] / total
		}
	}
	if overlap > 0 {
		mean[Control] /= overlap
		mean[Exposed] /= overlap
	}
	return mean, overlap
}

// linearize sets what each stratum expects of an observation, and its leverage.
func (r *Ratios) linearize(strata []stratum, mean [2]float64, overlap float64) {
	for i := range strata {
		s := &strata[i]
		num := s.num[Control] + s.num[Exposed]
		den := s.den[Control] + s.den[Exposed]
		for g, sign := range [2]float64{Control: -1, Exposed: 1} {
			leverage := sign * s.den[1-g] / den / overlap
			switch {
			case r.Logs:
				s.expected[g] = (num + (mean[g]-mean[1-g])*s.den[1-g]) / den
				s.leverage[g] = leverage
			case mean[g] > 0:
				s.expected[g] = num * mean[g] / (mean[Control]*s.den[Control] + mean[Exposed]*s.den[Exposed])
				s.leverage[g] = leverage / mean[g]
			}
		}
	}
}

// A spread is the variance of a contrast, and how much it rests on in each group.
type spread struct {
	variance        float64
	clusters        [2]int
	events, nonzero [2]float64 // the numerator, and the observations that have any
}

// sandwich sums the squares of each cluster's influence on the result.
func (r *Ratios) sandwich(strata []stratum, by Strata, groups []Group) spread {
	var total spread
	for cluster, weight := range r.Weights {
		var influence float64
		var seen [2]int
		for i := r.First[cluster]; i < r.First[cluster+1]; i++ {
			g := groups[i]
			s := &strata[by.Of[i]]
			if g == Excluded || !s.matched() {
				continue
			}
			if r.Denominators[i] > 0 {
				seen[g] = 1
			}
			if r.Numerators[i] > 0 {
				total.nonzero[g]++
			}
			total.events[g] += r.Numerators[i]
			influence += s.leverage[g] * (r.Numerators[i] - s.expected[g]*r.Denominators[i])
		}
		total.variance += weight * weight * influence * influence
		total.clusters[Control] += seen[Control]
		total.clusters[Exposed] += seen[Exposed]
	}
	return total
}

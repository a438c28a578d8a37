package stats

import "math"

// A Scanner scores any run of a series' points against the rest in constant time,
// from cumulative sums: the least-squares search for a change point. It takes the
// points to be independent, so it only proposes times, and a [Fit] judges them.
type Scanner struct {
	*Series
	weight, value []float64   // cumulative sums of the weights, and of the weighted residuals
	columns       [][]float64 // likewise of each column of the covariates' basis
	squares       float64     // the residual sum of squares
}

// NewScanner returns a scanner of the series.
func NewScanner(s *Series) *Scanner {
	basis := s.basis()
	r := s.residuals(basis)
	sc := &Scanner{Series: s, weight: s.cumulative(nil), value: s.cumulative(r), squares: s.dot(r, r)}
	for _, q := range basis {
		sc.columns = append(sc.columns, s.cumulative(q))
	}
	return sc
}

// cumulative returns the weighted sum of x before each point and after the last. A
// nil x is all ones.
func (s *Series) cumulative(x []float64) []float64 {
	sums := make([]float64, s.Len()+1)
	for i, w := range s.Weights {
		if x != nil {
			w *= x[i]
		}
		sums[i+1] = sums[i] + w
	}
	return sums
}

// explained returns the sum of squares that a shift of the points a..b explains,
// with the sign of the shift.
func (s *Scanner) explained(a, b int) float64 {
	inside := s.weight[b] - s.weight[a]
	left := inside
	for _, q := range s.columns {
		left -= (q[b] - q[a]) * (q[b] - q[a])
	}
	if !identified(left, inside, s.weight[s.Len()]) {
		return 0
	}
	v := s.value[b] - s.value[a]
	return v * math.Abs(v) / left
}

// StepScore returns the t statistic of a lasting shift from a point on.
func (s *Scanner) StepScore(point int) float64 { return s.score(s.explained(point, s.Len())) }

// Score returns the t statistic of a shift of the points where x is 1, and
// overwrites x.
func (s *Scanner) Score(x []float64) float64 {
	s.partialOut(x, s.basis())
	v := s.dot(x, s.Values)
	return s.score(v * math.Abs(v) / s.dot(x, x))
}

func (s *Scanner) score(explained float64) float64 {
	variance := max((s.squares-math.Abs(explained))/float64(s.Len()-2), NoiseFloor*NoiseFloor)
	return math.Copysign(math.Sqrt(math.Abs(explained)/variance), explained)
}

// Support returns the log likelihood ratio, for normal errors, of a shift over a span
// in the direction of sign.
func (s *Scanner) Support(at Span, sign float64) float64 {
	n := float64(s.Len())
	floor := n * NoiseFloor * NoiseFloor
	explained := max(0, sign*s.explained(s.Index(at.From), s.Index(at.To)))
	return n / 2 * math.Log((s.squares+floor)/(s.squares-explained+floor))
}

// BestStep returns the time from which a lasting shift in the direction of sign
// explains most, or false if there is none.
func (s *Scanner) BestStep(sign float64) (from int, ok bool) {
	n := s.Len()
	var best float64
	for a := MinSide; a <= n-MinSide; a++ {
		if score := sign * s.explained(a, n); score > best {
			best = score
			from = s.Times[a]
		}
	}
	return from, best > 0
}

// A Run is the times From..To. The zero value is empty.
type Run struct{ From, To int }

// BestRuns returns the runs, with points on both sides, that are most clearly higher
// and most clearly lower than the rest. Either may be empty.
func (s *Scanner) BestRuns() (higher, lower Run) {
	n := s.Len()
	var high, low float64
	for a := MinSide; a <= n-2*MinSide; a++ {
		for b := a + MinSide; b <= n-MinSide; b++ {
			switch score := s.explained(a, b); {
			case score > high:
				high = score
				higher = Run{s.Times[a], s.Times[b]}
			case score < low:
				low = score
				lower = Run{s.Times[a], s.Times[b]}
			}
		}
	}
	return higher, lower
}

// RestsOnOnePoint reports whether two thirds of a shift go when one point is left
// out: a jackknife check of influence.
func (s *Scanner) RestsOnOnePoint(at Span, sign float64) bool {
	n := s.Len()
	a, b := s.Index(at.From), s.Index(at.To)
	in := s.value[b] - s.value[a]
	inWeight := s.weight[b] - s.weight[a]
	out := s.value[n] - in
	outWeight := s.weight[n] - inWeight
	whole := sign * (in/inWeight - out/outWeight)
	for i, w := range s.Weights {
		v := s.value[i+1] - s.value[i]
		without := in/inWeight - (out-v)/(outWeight-w)
		if a <= i && i < b {
			without = (in-v)/(inWeight-w) - out/outWeight
		}
		if sign*without < whole/3 {
			return true
		}
	}
	return false
}

// BestStepBefore is [Scanner.BestStep] among the points before a time, and also returns the
// step's t statistic. It does not fit the covariates anew, so it is quick and only a screen.
func (s *Scanner) BestStepBefore(time int, sign float64) (from int, t float64) {
	n := s.Index(time)
	var best float64
	for a := MinSide; a <= n-MinSide; a++ {
		early, late := s.weight[a], s.weight[n]-s.weight[a]
		shift := sign * ((s.value[n]-s.value[a])/late - s.value[a]/early)
		if score := shift * math.Abs(shift) * early * late / s.weight[n]; score > best {
			best = score
			from = s.Times[a]
		}
	}
	if best == 0 {
		return 0, 0
	}
	squares := -s.value[n] * s.value[n] / s.weight[n]
	for i, w := range s.Weights[:n] {
		v := s.value[i+1] - s.value[i]
		squares += v * v / w
	}
	return from, math.Sqrt(best / max((squares-best)/float64(n-2), NoiseFloor*NoiseFloor))
}

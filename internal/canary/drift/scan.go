package drift

import "math"

// A scanner scores any run of a series' points against the rest in constant
// time, from running sums. It ignores autocorrelation: it proposes dates, and a
// fit judges them.
type scanner struct {
	*series
	weight, value []float64   // running sums of w and of w times the residual
	columns       [][]float64 // likewise of w times each column of the basis
	squares       float64
}

func newScanner(s *series) *scanner {
	running := func(x []float64) []float64 {
		sums := make([]float64, len(s.w)+1)
		for i, w := range s.w {
			if x != nil {
				w *= x[i]
			}
			sums[i+1] = sums[i] + w
		}
		return sums
	}
	basis := s.basis()
	r := s.residuals(basis)
	sc := &scanner{series: s, weight: running(nil), value: running(r), squares: s.dot(r, r)}
	for _, q := range basis {
		sc.columns = append(sc.columns, running(q))
	}
	return sc
}

// score returns the sum of squares that a shift of the points a..b explains,
// with the sign of the shift.
func (s *scanner) score(a, b int) float64 {
	inside := s.weight[b] - s.weight[a]
	left := inside
	for _, q := range s.columns {
		left -= (q[b] - q[a]) * (q[b] - q[a])
	}
	if !identified(left, inside, s.weight[len(s.w)]) {
		return 0
	}
	v := s.value[b] - s.value[a]
	return v * math.Abs(v) / left
}

// support returns the log likelihood ratio for a shift in the direction of
// sign over the changed days of a span.
func (s *scanner) support(at span, sign float64) float64 {
	n := float64(len(s.w))
	floor := n * leastNoise * leastNoise
	explained := max(0, sign*s.score(s.at(at.from), s.at(at.to)))
	return n / 2 * math.Log((s.squares+floor)/(s.squares-explained+floor))
}

// bestStep returns the point at which a lasting shift in the direction of sign
// explains most, or false if there is none.
func (s *scanner) bestStep(sign float64) (int, bool) {
	n, best, at := len(s.w), 0.0, 0
	for a := MinSide; a <= n-MinSide; a++ {
		if score := sign * s.score(a, n); score > best {
			best, at = score, a
		}
	}
	return at, best > 0
}

// bestDips returns the runs of points, with days on both sides, that are most
// clearly worse and most clearly better than the rest. A run may be empty.
func (s *scanner) bestDips() (worse, better [2]int) {
	n, high, low := len(s.w), 0.0, 0.0
	for a := MinSide; a <= n-2*MinSide; a++ {
		for b := a + MinSide; b <= n-MinSide; b++ {
			switch score := s.score(a, b); {
			case score > high:
				high, worse = score, [2]int{a, b}
			case score < low:
				low, better = score, [2]int{a, b}
			}
		}
	}
	return worse, better
}

// stepTries returns the number of independent tests that trying every date
// amounts to, for a statistic that has to exceed t.
func (s *scanner) stepTries(t float64) float64 {
	tries := 1.0
	for a := MinSide; a < len(s.w)-MinSide; a++ {
		tries += freshTries(t, 1-s.correlation(a, a+1))
	}
	return tries
}

// correlation returns that of the statistics for steps at the points a and b.
func (s *scanner) correlation(a, b int) float64 {
	total := s.weight[len(s.w)]
	x, y := s.weight[min(a, b)], s.weight[max(a, b)]
	return math.Sqrt(x * (total - y) / (y * (total - x)))
}

// dipTries is stepTries for runs, whose two ends move freely.
func (s *scanner) dipTries(t float64) float64 {
	n, tries := len(s.w), 1.0
	for length := MinSide; length <= n-2*MinSide; length++ {
		fresh := freshTries(t, float64(n)/float64(2*length*(n-length)))
		tries += float64(n-2*MinSide-length+1) * fresh * fresh
	}
	return tries
}

// restsOnOneDay reports whether most of a shift goes when the day that adds
// most to it is left out.
func (s *scanner) restsOnOneDay(at span, sign float64) bool {
	n, a, b := len(s.w), s.at(at.from), s.at(at.to)
	in, inside := s.value[b]-s.value[a], s.weight[b]-s.weight[a]
	out, outside := s.value[n]-in, s.weight[n]-inside
	whole := sign * (in/inside - out/outside)
	for i, w := range s.w {
		v := s.value[i+1] - s.value[i]
		without := in/inside - (out-v)/(outside-w)
		if a <= i && i < b {
			without = (in-v)/(inside-w) - out/outside
		}
		if sign*without < whole/3 {
			return true
		}
	}
	return false
}

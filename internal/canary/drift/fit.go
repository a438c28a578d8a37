package drift

import (
	"math"
	"slices"
)

// A fit is the shift of a series over a span, by generalised least squares
// with AR(1) errors.
type fit struct {
	shift, se float64 // averaged over memories; a positive shift is worse
	df        float64
	each      [len(memories)]struct{ shift, se, weight float64 }
}

// fit returns the shift over a span, or false if either side has too few days
// or the levels leave nothing to compare.
func (s *series) fit(at span) (fit, bool) {
	s = s.within(at.lo, at.hi)
	a, b := s.at(at.from), s.at(at.to)
	if a < MinSide || b-a < MinSide {
		return fit{}, false
	}
	x := make([]float64, len(s.day))
	for i := a; i < b; i++ {
		x[i] = 1
	}
	return s.regress(x)
}

// regress fits the difference between the days where x is 1 and those where it is 0.
func (s *series) regress(x []float64) (fit, bool) {
	basis := s.basis()
	inside, total := s.dot(x, x), sum(s.w)
	s.remove(x, basis)
	f := fit{df: float64(len(x) - len(basis) - 1)}
	if f.df < 3 || !identified(s.dot(x, x), inside, total) {
		return fit{}, false
	}
	y := s.residuals(basis)
	moments, misweighting := s.moments(append(basis, x, y)), s.misweighting(x, y)
	var logs [len(memories)]float64
	for m, memory := range memories {
		shift, information, squares, logDet := moments.solve(memory.rho)
		squares = max(squares, f.df*leastNoise*leastNoise)
		f.each[m].shift, f.each[m].se = shift, math.Sqrt(misweighting*squares/f.df/information)
		// The restricted likelihood, which allows for the fitted means.
		logs[m] = math.Log(memory.prior) + s.hint[m] + (math.Log(1-memory.rho*memory.rho)-logDet-f.df*math.Log(squares))/2
	}
	top, mass := slices.Max(logs[:]), 0.0
	for _, l := range logs {
		mass += math.Exp(l - top)
	}
	for m := range f.each {
		e := &f.each[m]
		e.weight = math.Exp(logs[m]-top) / mass
		f.shift += e.weight * e.shift
		f.se += e.weight * e.se * e.se
	}
	f.se = math.Sqrt(f.se)
	return f, true
}

// misweighting returns how much the weights understate the variance of y's slope
// on x. They do where busy days are no steadier than thin ones.
func (s *series) misweighting(x, y []float64) float64 {
	slope := s.dot(x, y) / s.dot(x, x)
	var assumed, seen float64
	for i, w := range s.w {
		r := y[i] - slope*x[i]
		assumed, seen = assumed+w*r*r, seen+w*w*r*r
	}
	if assumed == 0 {
		return 1
	}
	return max(1, seen/sum(s.w)/(assumed/float64(len(s.w))))
}

// identified reports whether enough of a contrast is left once the levels are
// held fixed. None is left, for one, where the model changed on the same day.
func identified(left, inside, total float64) bool {
	return left > 1e-9 && left > 0.05*inside*(total-inside)/total
}

// t returns the shift in standard errors.
func (f *fit) t() float64 { return f.shift / f.se }

// tail returns the chance of a shift this far in the direction of sign, at a
// date that was fixed beforehand.
func (f *fit) tail(sign float64) float64 {
	var p float64
	for _, e := range f.each {
		p += e.weight * studentTail(sign*e.shift/e.se, f.df)
	}
	return p
}

// tailAt returns what tail would be for a shift of t standard errors.
func (f *fit) tailAt(t float64) float64 {
	var p float64
	for _, e := range f.each {
		p += e.weight * studentTail(t*f.se/e.se, f.df)
	}
	return p
}

// inflation returns how much autocorrelation widens the standard error.
func (f *fit) inflation() float64 { return max(1, f.se/f.each[0].se) }

// moments are the cross-products of some columns: of each day with itself, with
// the next, and with itself but for the two ends. Those of the columns whitened
// for any autocorrelation follow from them.
type moments struct {
	k                 int
	same, next, inner []float64
}

func (s *series) moments(columns [][]float64) moments {
	k, n := len(columns), len(s.w)
	m := moments{k, make([]float64, k*k), make([]float64, k*k), make([]float64, k*k)}
	link := make([]float64, n-1)
	for i := range link {
		link[i] = math.Sqrt(s.w[i] * s.w[i+1])
	}
	for p, a := range columns {
		for q := p; q < k; q++ {
			b, at := columns[q], p*k+q
			m.same[at] = s.dot(a, b)
			m.inner[at] = m.same[at] - s.w[0]*a[0]*b[0] - s.w[n-1]*a[n-1]*b[n-1]
			for i, w := range link {
				m.next[at] += w * (a[i]*b[i+1] + a[i+1]*b[i])
			}
		}
	}
	return m
}

// solve regresses the last column on the others. It returns the coefficient of
// the last but one and its information, the residual sum of squares, and the
// log determinant of the design.
func (m moments) solve(rho float64) (coefficient, information, squares, logDet float64) {
	k := m.k
	g := make([]float64, k*k)
	for i := range g {
		g[i] = m.same[i] - rho*m.next[i] + rho*rho*m.inner[i]
	}
	for p := range k - 1 {
		information = g[p*k+p]
		coefficient = g[p*k+k-1] / information
		logDet += math.Log(information)
		for i := p + 1; i < k; i++ {
			for j := i; j < k; j++ {
				g[i*k+j] -= g[p*k+i] * g[p*k+j] / information
			}
		}
	}
	return coefficient, information, g[k*k-1], logDet
}

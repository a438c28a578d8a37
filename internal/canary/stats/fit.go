package stats

import (
	"math"
	"slices"
)

// A Fit is the shift of a series at times that were fixed beforehand.
//
// It is a t-test by generalised least squares with AR(1) errors, averaged over
// several autocorrelations by their posterior weight. It assumes that the errors
// are roughly normal, which [Series.Winsorize] sees to, and that the noise is the
// same on both sides. It was chosen over a bootstrap because it needs no seed,
// reaches the small chances that a search asks for, and takes microseconds.
type Fit struct {
	Shift, SE float64 // averaged over the autocorrelations
	DF        float64 // degrees of freedom

	each [numAutocorrelations]struct{ shift, se, posterior float64 }
}

// Fit returns the shift over a span, or false if either side has too few points or
// the covariates leave nothing to compare.
func (s *Series) Fit(at Span) (Fit, bool) {
	s = s.Within(at.Lo, at.Hi)
	a, b := s.Index(at.From), s.Index(at.To)
	if a < MinSide || b-a < MinSide {
		return Fit{}, false
	}
	x := make([]float64, s.Len())
	for i := a; i < b; i++ {
		x[i] = 1
	}
	return s.Regress(x)
}

// Regress fits the difference between the points where x is 1 and those where it is
// 0, and overwrites x.
func (s *Series) Regress(x []float64) (Fit, bool) {
	const minDF = 3
	basis := s.basis()
	inside := s.dot(x, x)
	s.partialOut(x, basis)
	f := Fit{DF: float64(len(x) - len(basis) - 1)}
	if f.DF < minDF || !identified(s.dot(x, x), inside, Sum(s.Weights)) {
		return Fit{}, false
	}
	y := s.residuals(basis)
	moments := s.moments(append(basis, x, y))
	correction := s.heteroscedasticity(x, y)
	var logPosterior [numAutocorrelations]float64
	for i, a := range autocorrelations() {
		r := moments.solve(a.rho)
		squares := max(r.squares, f.DF*NoiseFloor*NoiseFloor)
		f.each[i].shift = r.coefficient
		f.each[i].se = math.Sqrt(correction * squares / f.DF / r.information)
		// The restricted likelihood (REML), which allows for the fitted means.
		logPosterior[i] = math.Log(a.prior) + s.Borrowed[i] + (math.Log(1-a.rho*a.rho)-r.logDet-f.DF*math.Log(squares))/2
	}
	f.average(logPosterior[:])
	return f, true
}

// average sets the shift and its error from those under each autocorrelation.
func (f *Fit) average(logPosterior []float64) {
	top := slices.Max(logPosterior)
	var mass, variance float64
	for _, l := range logPosterior {
		mass += math.Exp(l - top)
	}
	for i := range f.each {
		e := &f.each[i]
		e.posterior = math.Exp(logPosterior[i]-top) / mass
		f.Shift += e.posterior * e.shift
		variance += e.posterior * e.se * e.se
	}
	f.SE = math.Sqrt(variance)
}

// heteroscedasticity returns the factor by which the weights understate the variance
// of y's slope on x, as they do where heavy points are no steadier than light ones.
// It is White's correction, pooled over all points because a side may have only three.
func (s *Series) heteroscedasticity(x, y []float64) float64 {
	slope := s.dot(x, y) / s.dot(x, x)
	var assumed, seen float64
	for i, w := range s.Weights {
		r := y[i] - slope*x[i]
		assumed += w * r * r
		seen += w * w * r * r
	}
	if assumed == 0 {
		return 1
	}
	return max(1, seen/Sum(s.Weights)/(assumed/float64(s.Len())))
}

// identified reports whether enough of a comparison is left once the covariates are
// held fixed: a variance inflation factor under 20. Nothing is left where a covariate
// steps at the same time. The shifted points weigh inside, and all weigh total.
func identified(left, inside, total float64) bool {
	return left > 1e-9 && left > 0.05*inside*(total-inside)/total
}

// T returns the shift in standard errors.
func (f *Fit) T() float64 { return f.Shift / f.SE }

// Tail returns the one-sided p-value of the shift in the direction of sign.
func (f *Fit) Tail(sign float64) float64 {
	var p float64
	for _, e := range f.each {
		p += e.posterior * StudentTail(sign*e.shift/e.se, f.DF)
	}
	return p
}

// Critical returns the shift, in standard errors, whose one-sided p-value is p.
func (f *Fit) Critical(p float64) float64 {
	return f.CriticalFor(func(float64) float64 { return p })
}

// CriticalFor is [Fit.Critical] for a test whose level does not fall as the shift grows.
func (f *Fit) CriticalFor(level func(t float64) float64) float64 {
	return bisect(func(t float64) float64 {
		var tail float64
		for _, e := range f.each {
			tail += e.posterior * StudentTail(t*f.SE/e.se, f.DF)
		}
		return tail / level(t)
	}, 1)
}

// Inflation returns how much autocorrelation widens the standard error.
func (f *Fit) Inflation() float64 { return max(1, f.SE/f.each[0].se) }

// Noiseless reports whether the points are all but identical, so that the fit says
// nothing of their autocorrelation.
func (f *Fit) Noiseless() bool { return f.SE*math.Sqrt(f.DF) <= 3*NoiseFloor }

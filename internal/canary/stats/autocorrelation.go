package stats

import "math"

const numAutocorrelations = 5

// autocorrelations returns the lag-1 autocorrelations that a fit tries, and how
// likely each is beforehand. The first is 0.
//
// A few dozen points can't pin an autocorrelation down. An estimate that is plugged
// in is too low just when it matters, as a fitted shift soaks up slow swings, and
// ignoring one of 0.3 turns a 5% test into a 20% one. So a fit averages over these.
func autocorrelations() [numAutocorrelations]struct{ rho, prior float64 } {
	return [...]struct{ rho, prior float64 }{
		{0, 0.35}, {-0.15, 0.15}, {0.2, 0.2}, {0.4, 0.15}, {0.6, 0.15},
	}
}

// A Likelihood is the log likelihood of each autocorrelation that a fit tries. The
// zero value favours none.
type Likelihood [numAutocorrelations]float64

// Borrow adds what the fit of another series says. The two must come from one source,
// and have independent errors.
func (l *Likelihood) Borrow(other *Fit) {
	const alike = 0.7 // the prior chance that they have the same autocorrelation
	for i, a := range autocorrelations() {
		l[i] += math.Log(1 - alike + alike*other.each[i].posterior/a.prior)
	}
}

// moments are the cross-products of k columns: of each point with itself, with the
// next, and with itself but for the two ends. The cross-products after the
// Prais-Winsten transformation for any autocorrelation follow from them, so the
// points are read once for all that are tried.
type moments struct {
	k                 int
	same, next, inner []float64 // k by k, filled above the diagonal
}

func (s *Series) moments(columns [][]float64) moments {
	k := len(columns)
	n := s.Len()
	m := moments{k, make([]float64, k*k), make([]float64, k*k), make([]float64, k*k)}
	pairWeights := make([]float64, n-1)
	for i := range pairWeights {
		pairWeights[i] = math.Sqrt(s.Weights[i] * s.Weights[i+1])
	}
	for p, a := range columns {
		for q := p; q < k; q++ {
			b := columns[q]
			at := p*k + q
			m.same[at] = s.dot(a, b)
			m.inner[at] = m.same[at] - s.Weights[0]*a[0]*b[0] - s.Weights[n-1]*a[n-1]*b[n-1]
			for i, w := range pairWeights {
				m.next[at] += w * (a[i]*b[i+1] + a[i+1]*b[i])
			}
		}
	}
	return m
}

// A solution is the regression of the last column on the others.
type solution struct {
	coefficient float64 // of the last column but one
	information float64 // about that coefficient
	squares     float64 // the residual sum of squares
	logDet      float64 // of the design's cross-products
}

// solve regresses, for one autocorrelation, by Gaussian elimination.
func (m moments) solve(rho float64) solution {
	k := m.k
	g := make([]float64, k*k)
	for i := range g {
		g[i] = m.same[i] - rho*m.next[i] + rho*rho*m.inner[i]
	}
	var s solution
	for p := range k - 1 {
		s.information = g[p*k+p]
		s.coefficient = g[p*k+k-1] / s.information
		s.logDet += math.Log(s.information)
		for i := p + 1; i < k; i++ {
			for j := i; j < k; j++ {
				g[i*k+j] -= g[p*k+i] * g[p*k+j] / s.information
			}
		}
	}
	s.squares = g[k*k-1]
	return s
}

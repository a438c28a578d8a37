package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestStudentAgainstGonum(t *testing.T) {
	for _, df := range []float64{2, 3, 7, 28, 178, 2000} {
		oracle := distuv.StudentsT{Sigma: 1, Nu: df}
		for _, x := range []float64{-4, -0.3, 0, 0.01, 1, 2.5, 6, 20} {
			if got, want := StudentTail(x, df), oracle.CDF(-x); math.Abs(got-want) > 1e-7*want {
				t.Errorf("StudentTail(%v, %v) = %g, want %g", x, df, got, want)
			}
		}
		for _, p := range []float64{0.2, 0.025, 1e-4} {
			if got, want := StudentScore(p, df), -oracle.Quantile(p); math.Abs(got-want) > 1e-3*want {
				t.Errorf("StudentScore(%v, %v) = %g, want %g", p, df, got, want)
			}
		}
	}
}

// The oracle inverts the errors' whole covariance matrix.
func TestFitAgainstGonum(t *testing.T) {
	const n, onset = 25, 11
	rng := rand.New(rand.NewPCG(1, 2))
	days, y, w, x := make([]int, n), make([]float64, n), make([]float64, n), make([]float64, n)
	levels := [][]float64{make([]float64, n), make([]float64, n)}
	design := mat.NewDense(n, 3, nil)
	for i := range n {
		if i >= onset {
			x[i] = 1
		}
		share := rng.Float64()
		days[i], w[i], levels[0][i], levels[1][i] = i, 0.1+rng.Float64(), share, 1-share
		y[i] = x[i] + 2*share + rng.NormFloat64()
		design.SetRow(i, []float64{x[i], share, 1 - share})
	}
	s := NewSeries(days, y, w)
	s.Covariates = levels
	f, ok := s.Fit(Step(0, onset, n))
	if !ok {
		t.Fatal("no fit")
	}
	var correction float64
	for m, tried := range autocorrelations() {
		var precision, weighted, information, covariance mat.Dense
		errors := mat.NewDense(n, n, nil)
		errors.Apply(func(i, j int, _ float64) float64 {
			return math.Pow(tried.rho, math.Abs(float64(i-j))) / math.Sqrt(w[i]*w[j])
		}, errors)
		if err := precision.Inverse(errors); err != nil {
			t.Fatal(err)
		}
		weighted.Mul(design.T(), &precision)
		information.Mul(&weighted, design)
		if err := covariance.Inverse(&information); err != nil {
			t.Fatal(err)
		}
		var moment, beta, residual mat.VecDense
		moment.MulVec(&weighted, mat.NewVecDense(n, y))
		beta.MulVec(&covariance, &moment)
		residual.MulVec(design, &beta)
		residual.SubVec(mat.NewVecDense(n, y), &residual)
		se := math.Sqrt(mat.Inner(&residual, &precision, &residual) / (n - 3) * covariance.At(0, 0))
		if m == 0 {
			correction = f.each[0].se / se
		}
		if got := f.each[m]; math.Abs(got.shift-beta.AtVec(0)) > 1e-9 || math.Abs(got.se-correction*se) > 1e-9 {
			t.Errorf("at %v: %v ± %v, want %v ± %v", tried.rho, got.shift, got.se, beta.AtVec(0), correction*se)
		}
	}
	if correction < 1-1e-9 || correction > 1.2 {
		t.Errorf("errors are widened by %v", correction)
	}
}

// The allowance for searching is a formula. Simulated noise is its oracle.
func TestEffectiveTestsAgainstSimulation(t *testing.T) {
	const n, trials, stepAbove, dipAbove = 40, 20000, 2.7, 3.4
	rng := rand.New(rand.NewPCG(3, 4))
	days, y, w := make([]int, n), make([]float64, n), make([]float64, n)
	var s *Scanner
	var steps, dips float64
	for range trials {
		for i := range n {
			days[i], y[i], w[i] = i, rng.NormFloat64(), 1
		}
		s = NewScanner(NewSeries(days, y, w))
		if a, ok := s.BestStep(1); ok && s.explained(a, n) > stepAbove*stepAbove {
			steps++
		}
		if run, _ := s.BestRuns(); s.explained(run.From, run.To) > dipAbove*dipAbove {
			dips++
		}
	}
	for name, ratio := range map[string]float64{
		"steps": NormalTail(stepAbove) * s.StepTests(stepAbove) / (steps / trials),
		"dips":  NormalTail(dipAbove) * s.RunTests(dipAbove) / (dips / trials),
	} {
		if ratio < 0.8 || ratio > 1.25 {
			t.Errorf("for %s the formula gives %.2f times the simulated chance", name, ratio)
		}
	}
}

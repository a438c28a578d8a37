package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// clustered returns ratios with one observation of weight 1 in each cluster.
func clustered(num, den []float64) *Ratios {
	r := &Ratios{Numerators: num, Denominators: den, Weights: slices.Repeat([]float64{1}, len(num))}
	for i := range len(num) + 1 {
		r.First = append(r.First, i)
	}
	return r
}

func TestMantelHaenszelSeesThroughSimpsonsParadox(t *testing.T) {
	// The exposed have twice the rate in each stratum, but mostly sit in the low one.
	r := clustered([]float64{1, 400, 20, 80}, []float64{100, 1000, 1000, 100})
	groups := []Group{Control, Control, Exposed, Exposed}
	for _, tt := range []struct {
		by   Strata
		want float64
	}{
		{Strata{[]int32{0, 0, 0, 0}, 1}, 100.0 / 401},
		{Strata{[]int32{0, 1, 0, 1}, 2}, 2},
	} {
		c, ok := r.MantelHaenszel(tt.by, groups)
		if got := math.Exp(c.Change); !ok || math.Abs(got-tt.want) > 1e-9 {
			t.Errorf("in %d strata the ratio is %v, want %v", tt.by.N, got, tt.want)
		}
	}
	if c, ok := r.MantelHaenszel(Strata{[]int32{0, 0, 1, 1}, 2}, groups); ok {
		t.Errorf("groups that share no stratum give %+v", c)
	}
}

func TestMantelHaenszelIntervalCovers(t *testing.T) {
	const n, trials = 30, 2000
	rng := rand.New(rand.NewPCG(5, 6))
	covered := 0
	for range trials {
		r := clustered(make([]float64, n), slices.Repeat([]float64{100}, n))
		by := Strata{make([]int32, n), 2}
		groups := make([]Group, n)
		for i := range n {
			groups[i] = Group(2 * i / n)
			by.Of[i] = int32(i % 2)
			r.Numerators[i] = float64(10+20*by.Of[i]) * math.Exp(0.5*float64(groups[i])+0.3*rng.NormFloat64())
		}
		c, _ := r.MantelHaenszel(by, groups)
		if math.Abs(c.Change-0.5) <= StudentScore(0.025, c.DF())*c.SE {
			covered++
		}
	}
	if share := float64(covered) / trials; share < 0.93 || share > 0.97 {
		t.Errorf("the 95%% interval covers the truth in %.1f%% of trials", 100*share)
	}
}

func TestOneScoreCannotCarryStouffersSum(t *testing.T) {
	if all, trimmed := Stouffer([]float64{0, 0, 0, 40}, 1, 3.5); all > 1.75 || trimmed != 0 {
		t.Errorf("one score of 40 in four gives %v, and %v without it", all, trimmed)
	}
	if all, _ := Stouffer([]float64{-2, -2, -2, -2}, -1, 3.5); all != 4 {
		t.Errorf("four scores of 2 give %v, want 4", all)
	}
}

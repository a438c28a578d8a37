package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var test = Test{Span: 15, Least: 3, Clump: 2, Day: 0.2, PriorDays: 4, Cap: 3}

// shares returns 30 days of 200 trials, each day in a stratum and at a rate of its own.
func shares(of func(day int) (stratum string, rate float64)) *Series {
	s := &Series{Scale: Share}
	for day := range 30 {
		stratum, rate := of(day)
		s.Add(day, stratum, 200*rate, 200)
	}
	return s
}

func midway(s *Series) Change { return test.Between(s, Span{0, 15}, Span{15, 30}) }

func TestCompareFindsAFactor(t *testing.T) {
	c := midway(shares(func(day int) (string, float64) { return "", []float64{0.4, 0.2}[day/15] }))
	e := c.Estimate()
	if math.Abs(e.Factor-0.5) > 0.01 || e.High > 0.6 || c.Odds(-math.Ln2) < 1000 {
		t.Errorf("a halving is %+v", e)
	}
}

func TestAMixOfStrataIsNoChange(t *testing.T) {
	c := midway(shares(func(day int) (string, float64) {
		if (day%5 == 0) == (day < 15) {
			return "low", 0.1
		}
		return "high", 0.5
	}))
	if !c.Testable() || math.Abs(c.Log) > 1e-9 {
		t.Errorf("got %+v", c)
	}
}

func TestUsualLevelsBridgeStrata(t *testing.T) {
	s := shares(func(day int) (string, float64) { return []string{"old", "new"}[day/15], []float64{0.4, 0.1}[day/15] })
	c := midway(s)
	if c.Testable() || c.Z() != 0 || c.Odds(-1) != 1 {
		t.Errorf("without usual levels: %+v", c)
	}
	s.Usual, s.Spread = map[string]float64{"old": math.Log(0.6), "new": math.Log(0.3)}, 0.2
	c = midway(s)
	if !c.Bridged || math.Abs(c.Log+math.Ln2) > 0.01 || c.SE < 0.2*math.Sqrt2 {
		t.Errorf("a quarter, where others see a half: %+v", c)
	}
}

func TestOneDayCannotMakeAChange(t *testing.T) {
	c := midway(shares(func(day int) (string, float64) { return "", map[bool]float64{false: 0.01, true: 1}[day == 20] }))
	if c.Z() > 3 {
		t.Errorf("got %+v", c)
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	covered := 0
	for range 400 {
		s := &Series{Scale: Logs}
		for day := range 30 {
			s.Add(day, "", 100*(0.4*rng.NormFloat64()-float64(day/15)), 100)
		}
		e := midway(s).Estimate()
		if e.Low < 1/math.E && 1/math.E < e.High {
			covered++
		}
	}
	if covered < 360 || covered > 394 {
		t.Errorf("%d of 400 intervals cover it", covered)
	}
}

func TestScanDatesAChange(t *testing.T) {
	s := shares(func(day int) (string, float64) { return "", map[bool]float64{false: 0.4, true: 0.2}[day >= 11] })
	var scores []float64
	for date := range 30 {
		before, after := test.Around(date, 30)
		scores = append(scores, -test.Between(s, before, after).Z())
	}
	peaks := test.Peaks(scores, 3)
	if !slices.Equal(peaks, []int{11}) || test.Likely(scores, 11, 1) != (Span{11, 12}) {
		t.Errorf("peaks at %v of %.1f", peaks, scores)
	}
}

func TestNormalDistribution(t *testing.T) {
	z := Quantile(0.025)
	if math.Abs(z-1.96) > 1e-3 || math.Abs(Tail(z)-0.025) > 1e-9 {
		t.Errorf("got %v", z)
	}
}

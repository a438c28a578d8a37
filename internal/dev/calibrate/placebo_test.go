package calibrate

import (
	"math/rand/v2"
	"slices"
	"testing"

	known "cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/metric"
)

func TestPlaceboDates(t *testing.T) {
	all := known.All()
	effort := all[slices.IndexFunc(all, func(in known.Incident) bool { return in.ID == known.EffortMedium })]
	measure := func(cut float64) Placebo {
		var p Placebo
		for seed := range uint64(12) {
			p.add(PlaceboOf(effort, Simulated{MinDays: 30, MaxDays: 30}.Draw(rand.New(rand.NewPCG(seed, 0)), func(_ *rand.Rand, _ metric.Date, day, _ int) Treatment {
				if day < 15 {
					return Treatment{}
				}
				return Treatment{BlocksCut: cut}
			})))
		}
		return p
	}
	if p := measure(0); p.Tested < 200 || 20*p.Fired > p.Tested {
		t.Errorf("with no change it fired on %d of %d dates", p.Fired, p.Tested)
	}
	if p := measure(0.5); 4*p.Fired < p.Tested {
		t.Errorf("around a halving it fired on only %d of %d dates", p.Fired, p.Tested)
	}
}

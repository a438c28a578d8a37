package main

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// person returns days on which each model thinks in a given number of 1,000 replies.
func person(name string, thinking map[string]int64) history {
	day := metric.Day{}
	for model, n := range thinking {
		day.Cells = append(day.Cells, metric.Cell{
			Context: record.Context{Model: model},
			Counts:  metric.Counts{record.Replies: 1000, record.ThinkingReplies: n},
		})
	}
	return history{name: name, days: []metric.Day{day}}
}

func TestUsualLevelsAreApartFromPeoplesHabits(t *testing.T) {
	const old, next = "claude-opus-4-6", "claude-opus-4-7"
	got := usualTable([]history{
		person("a", map[string]int64{old: 100, next: 200}),
		person("b", map[string]int64{old: 200, next: 400, "our-own-model": 500}),
		person("c", map[string]int64{old: 400}),
	})[metric.ThinkingShare]
	ratio := got.Models[next].Level / got.Models[old].Level
	if math.Abs(ratio-2) > 0.02 || got.Spread > 0.01 || len(got.Models) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestAPlantLeavesTheHistoryAlone(t *testing.T) {
	h := person("a", map[string]int64{"m": 600})
	days := planted(rand.New(rand.NewPCG(1, 1)), h.days, 0, []plant{thinksLess(0.5)})
	n := days[0].Total()[record.ThinkingReplies]
	if n < 260 || n > 340 || h.days[0].Total()[record.ThinkingReplies] != 600 {
		t.Errorf("%d of 600 are left", n)
	}
}

// The limits are the manual's figures, with room for chance.
func TestErrorRatesOnRealHistories(t *testing.T) {
	dir := os.Getenv("CANARY_TEST_LOGS")
	if dir == "" || testing.Short() {
		t.Skip("needs -short=false, and real histories in the subfolders of CANARY_TEST_LOGS")
	}
	histories, err := load([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	for name, limits := range map[string][2]float64{"Nothing, days shuffled": {0, 0.08}, "The public incident": {0.9, 1}, "Reads halved": {0.6, 1}} {
		r := rows[slices.IndexFunc(rows, func(r row) bool { return r.name == name })]
		b := &bench{row: r, rng: rand.New(rand.NewPCG(1, 1)), histories: histories, shuffles: 10}
		b.run(b)
		share := b.flagged.percent() / 100
		if share < limits[0] || share > limits[1]+1e-9 {
			t.Errorf("%s: %.2f flagged, want %v", name, share, limits)
		}
	}
}

package quota

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/price"
)

var noon = monday.Time().Add(12 * time.Hour)

// dollarReply returns a reply that costs one dollar, so many minutes after noon.
func dollarReply(minutes int) *record.Record {
	r := &record.Record{Seconds: noon.Unix() + 60*int64(minutes), Origin: &record.Origin{Context: record.Context{Model: "claude-opus-4-6"}}}
	r.Tally.Add(record.CounterID(record.Replies), 1)
	r.Tally.Add(record.CounterID(record.OutputTokens), 40_000)
	return r
}

func TestHits(t *testing.T) {
	// Times are minutes after noon, and a reset of 0 is one that can't be read.
	type notice struct {
		at, resets int
		limit      string
		wording    uint64
	}
	type want struct {
		Limit         string
		Locked, Tries int
		USD           float64
	}
	for name, test := range map[string]struct {
		replies []int
		notices []notice
		want    []want
	}{
		"the window starts five hours before the reset": {
			[]int{-241, -240, -1, 70}, []notice{{0, 60, FiveHour, 1}}, []want{{FiveHour, 60, 1, 2}},
		},
		"retried in other words": {
			nil, []notice{{0, 60, "", 1}, {5, 61, FiveHour, 2}, {9, 60, FiveHour, 2}}, []want{{FiveHour, 60, 3, 0}},
		},
		"two limits with one reset": {
			[]int{-3000}, []notice{{0, 60, FiveHour, 1}, {1, 60, SevenDay, 2}}, []want{{FiveHour, 60, 1, 0}, {SevenDay, 59, 1, 1}},
		},
		"a long wait names the weekly limit": {nil, []notice{{0, 600, "", 1}}, []want{{SevenDay, 600, 1, 0}}},
		"the same words the next day": {
			[]int{-10, 90, 1500}, []notice{{0, 0, "", 1}, {20, 0, "", 1}, {1440, 0, "", 1}}, []want{{Unnamed, 90, 2, 1}, {Unnamed, 60, 1, 0}},
		},
		"a spend limit, once a month": {
			[]int{4000}, []notice{{0, 0, Spend, 1}, {3000, 0, Spend, 2}}, []want{{Spend, 4000, 2, 0}},
		},
		"a spend limit after another": {
			[]int{4000}, []notice{{0, 60, "", 1}, {3000, 0, Spend, 2}}, []want{{FiveHour, 60, 1, 0}, {Spend, 1000, 1, 0}},
		},
		"first tried before the window": {nil, []notice{{-800, 60, SevenDay, 1}, {0, 60, SevenDay, 1}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var usage Usage
			var costs spend.Timeline
			for _, at := range test.replies {
				costs.Add(dollarReply(at))
				usage.Add(dollarReply(at))
			}
			for _, n := range test.notices {
				hit := record.LimitHit{Limit: n.limit, Wording: n.wording}
				if n.resets != 0 {
					hit.Resets = noon.Add(time.Duration(n.resets) * time.Minute)
				}
				usage.tries = append(usage.tries, try{hit, noon.Unix() + 60*int64(n.at)})
			}
			summary := usage.Summarize(nil, spend.Options{From: monday, Until: monday + 9, Zone: time.UTC}, &costs)
			var got []want
			for _, h := range summary.Hits {
				got = append(got, want{h.Limit, int(*h.LockedMinutes), h.Tries, h.Total.USD()})
			}
			diff := cmp.Diff(test.want, got)
			if diff != "" {
				t.Error(diff)
			}
			l := summary.Limits[0]
			if l.State != Unknown || l.Reason != NoReadings || l.USD != nil {
				t.Errorf("hits alone gave %+v", l)
			}
		})
	}
}

// evenWork returns the summary of days on which a dollar is spent every five minutes, each
// with its own size of limit. Nothing in them can tell a weight or use elsewhere.
func evenWork(limit string, from metric.Date, sizes ...float64) Limit {
	var usage Usage
	var readings []history.Reading
	for d, size := range sizes {
		for n := range 50 {
			r := dollarReply(1440*d + 5*n)
			usage.Add(r)
			resets := noon.Unix() + int64(d)*day + windowSeconds(limit)
			readings = append(readings, history.Reading{Seconds: r.Seconds, Limit: limit, Percent: math.Round(100 * float64(n+1) / size), Resets: resets})
		}
	}
	limits := usage.Summarize(readings, spend.Options{From: from, Until: monday + 99, Zone: time.UTC}, nil).Limits
	return limits[count(limit == SevenDay)]
}

func TestChanges(t *testing.T) {
	days := func(counts ...int) (sizes []float64) {
		for i := 0; i < len(counts); i += 2 {
			for range counts[i] {
				sizes = append(sizes, float64(counts[i+1]))
			}
		}
		return sizes
	}
	type outcome struct {
		State  State
		Reason Reason
		Dates  []int // of the changes
	}
	for name, test := range map[string]struct {
		limit string
		from  metric.Date
		sizes []float64
		want  outcome
	}{
		"steady":                   {FiveHour, 0, days(20, 100), outcome{State: Same}},
		"few days":                 {FiveHour, 0, days(7, 100), outcome{Unknown, FewDays, nil}},
		"a cut":                    {FiveHour, 0, days(15, 100, 5, 75), outcome{Smaller, "", []int{15}}},
		"a cut two days ago":       {FiveHour, 0, days(15, 100, 2, 60), outcome{Unknown, TooRecent, nil}},
		"a larger plan":            {FiveHour, 0, days(15, 60, 6, 240), outcome{Larger, "", []int{15}}},
		"a cut that was undone":    {FiveHour, 0, days(15, 100, 12, 60, 10, 100), outcome{Larger, "", []int{15, 27}}},
		"use in step on some days": {FiveHour, 0, days(3, 100, 2, 70, 5, 100, 1, 70, 4, 100, 4, 70), outcome{Unknown, TooRecent, nil}},
		"a cut before the window":  {FiveHour, monday + 20, days(15, 100, 15, 60), outcome{State: Same}},
		"only the weekly meter":    {SevenDay, 0, days(15, 100, 5, 75), outcome{Smaller, "", []int{15}}},
	} {
		t.Run(name, func(t *testing.T) {
			l := evenWork(test.limit, test.from, test.sizes...)
			got := outcome{State: l.State, Reason: l.Reason}
			for _, c := range l.Changes {
				got.Dates = append(got.Dates, int(c.Date-monday))
			}
			diff := cmp.Diff(test.want, got)
			if diff != "" {
				t.Error(diff)
			}
			if (l.Earlier != nil) != (test.from > 0) {
				t.Errorf("the change before the window is %+v", l.Earlier)
			}
			size := test.sizes[len(test.sizes)-1]
			if l.Reason != TooRecent && (size < *l.Low || *l.High < size) {
				t.Errorf("the size is %.0f to %.0f, want %.0f", *l.Low, *l.High, size)
			}
		})
	}
}

// The plan counts a model's tokens whatever price the user gives it.
func TestACutIsFoundThoughTheModelIsPricedAtNothing(t *testing.T) {
	prices, _, err := price.Parse(strings.NewReader("model\tinput\toutput\tcache_read\nclaude-opus-5-5\t0\t0\t0\n"))
	if err != nil {
		t.Fatal(err)
	}
	onlyOpus := func(h *habit) { h.models = [...]float64{1, 0, 0, 0} }
	w := person{"alone", 0.5, 1, nowhere, afterReply, onlyOpus}.live(1, 42, 21, [2]float64{cut, 1})
	var usage Usage
	for _, r := range w.records {
		usage.Add(r)
	}
	l := usage.Summarize(w.readings, spend.Options{Until: monday + 41, Zone: time.UTC, Prices: prices}, nil).Limits[0]
	if l.State != Smaller {
		t.Errorf("got %s (%s)", l.State, l.Reason)
	}
}

// The meter is the use over the limit, so a cut in mid-week makes it jump.
func TestAJumpOfTheWeeklyMeterIsNoUse(t *testing.T) {
	var week, five run
	for i := range int64(40) {
		five = append(five, history.Reading{Seconds: i, Percent: float64(2 * i)})
		if i%5 == 0 {
			week = append(week, history.Reading{Seconds: i, Percent: float64(30 + i/5)})
		}
	}
	var r ratio
	r.add(week, five)
	for i := 4; i < len(week); i++ {
		week[i].Percent += 10
	}
	r.add(week, five)
	got := r.fiveHour / r.weekly
	if math.Abs(got-10) > 0.01 {
		t.Errorf("the weekly limit holds %.1f five-hour ones, want 10", got)
	}
}

// Readings that have nothing to do with the logs are held to the same rate of false alarms.
// And a figure that is not finite would cost the user the whole report.
func TestNonsenseReadings(t *testing.T) {
	const users = 100
	alarms := 0
	for seed := range uint64(users) {
		rng := rand.New(rand.NewPCG(seed, 1))
		var usage Usage
		var readings []history.Reading
		for d := range int64(rng.IntN(25)) {
			var percent float64
			for n := range rng.IntN(30) {
				r := dollarReply(1440*int(d) + n*rng.IntN(9))
				r.Origin.Model = []string{"claude-opus-4-6", "unpriced", ""}[rng.IntN(1+int(seed%3))]
				r.Origin.Fast = rng.IntN(1+int(seed%5)) == 0
				r.Tally.Add(record.CounterID(kinds[rng.IntN(len(kinds))].counter), rng.Int64N(1<<rng.IntN(30)))
				usage.Add(r)
				percent = max(0, percent+8*rng.NormFloat64()+2)
				for _, limit := range []string{FiveHour, SevenDay} {
					readings = append(readings, history.Reading{Seconds: r.Seconds, Limit: limit, Percent: percent * rng.Float64(), Resets: noon.Unix() + d*day + 5*hour})
				}
			}
		}
		summary := usage.Summarize(history.MergeReadings(readings), spend.Options{Until: monday + 99, Zone: time.UTC}, nil)
		_, err := json.Marshal(summary)
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		alarms += count(len(summary.Changes()) > 0)
	}
	if alarms*100 > users*2 {
		t.Errorf("%d false alarms in %d", alarms, users)
	}
}

func TestFull(t *testing.T) {
	reading := func(limit string, minutes int64, percent float64) history.Reading {
		return history.Reading{Seconds: noon.Unix() + 60*minutes, Limit: limit, Percent: percent, Resets: noon.Unix() + windowSeconds(limit)}
	}
	for name, test := range map[string]struct {
		now     history.Reading
		earlier []history.Reading
		minutes float64 // after noon; 0 for not before the reset
	}{
		"the last hour's pace": {reading(FiveHour, 180, 40), []history.Reading{reading(FiveHour, 10, 5), reading(FiveHour, 150, 10)}, 240},
		"the window's pace":    {reading(FiveHour, 60, 50), []history.Reading{reading(FiveHour, 59, 40)}, 120},
		"the reset is first":   {reading(FiveHour, 60, 10), nil, 0},
		"too soon to say":      {reading(FiveHour, 2, 10), nil, 0},
		"the week's pace":      {reading(SevenDay, 1440, 25), []history.Reading{reading(SevenDay, 1400, 10)}, 4 * 1440},
	} {
		var got float64
		at, ok := Full(test.now, test.earlier)
		if ok {
			got = at.Sub(noon).Minutes()
		}
		if got != test.minutes {
			t.Errorf("%s: full after %v minutes, want %v", name, got, test.minutes)
		}
	}
}

func TestDaysStoredWithoutHitsAreNotCalledFreeOfThem(t *testing.T) {
	today := metric.DateOf(noon)
	for _, tt := range []struct {
		revision   int
		from, want metric.Date
	}{{record.Revision, 0, 0}, {1, 0, today}, {1, today, today}, {1, today + 1, 0}} {
		r := dollarReply(0)
		r.Origin.Revision = tt.revision
		var usage Usage
		usage.Add(r)
		got := usage.Summarize(nil, spend.Options{From: tt.from, Until: today + 1, Zone: time.UTC}, nil)
		if got.HitsUnknownUntil != tt.want {
			t.Errorf("%+v: unknown until %v", tt, got.HitsUnknownUntil)
		}
	}
}

// A light user's days say little of the weights, so their levels move with the day's mix.
func TestACutShowsThroughAnUnknownWeight(t *testing.T) {
	f := fit{weights: weights{1}, precision: matrix{{1, 0}, {0, 0}}}
	for i := range 10 {
		slope := 0.3 * float64(i%3)
		f.levels = append(f.levels, level{log: slope + float64(i/5)*math.Log(cut), variance: 0.001, gradient: []float64{slope}})
	}
	got := f.changes(FiveHour)
	if len(got) != 1 || math.Abs(got[0].Factor-cut) > 0.01 {
		t.Errorf("got %+v, want one cut of a quarter", got)
	}
}

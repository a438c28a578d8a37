package pool

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/metric"
)

func TestOriginals(t *testing.T) {
	one, other := reporter(t, demo.Options{Seed: 1}), reporter(t, demo.Options{Seed: 2})
	long, short, earlier := read(t, one(60, 0)), read(t, one(30, 0)), read(t, one(30, 14))
	colleague := read(t, other(60, 0))

	twins := team{people: 2, days: 30}.documents()
	twins[1].Days = twins[0].Days

	// Two machines on one schedule, whose only uneven metrics fall steeply on one day.
	fallen := team{people: 2, days: 30, fall: 12}.documents()
	fallen[1].Days = fallen[0].Days
	for d, day := range fallen[1].Evidence.Days {
		for m, id := range fallen[1].Evidence.Metrics {
			if id != metric.ReadShare && id != metric.ThinkingLength {
				day.Scores[m], fallen[0].Evidence.Days[d].Scores[m] = 0, 0
			}
		}
	}
	first, middle, last := read(t, one(20, 40)), read(t, one(16, 30)), read(t, one(39, 0))

	for _, tt := range []struct {
		name   string
		people []*Person
		want   []int
	}{
		{"two people", []*Person{long, colleague}, []int{0, 1}},
		{"a copy", []*Person{long, colleague, read(t, one(60, 0))}, []int{0, 1, 0}},
		{"a copy of one day", []*Person{read(t, one(1, 0)), read(t, one(1, 0))}, []int{0, 0}},
		{"the longer window stands", []*Person{short, colleague, long, short}, []int{2, 1, 2, 2}},
		{"a window with other adjustments", []*Person{long, read(t, one(30, 2)), read(t, one(25, 0))}, []int{0, 0, 0}},
		{"windows that half overlap", []*Person{earlier, short, long}, []int{2, 2, 2}},
		{"equal days with other scores", []*Person{read(t, encode(t, twins[0])), read(t, encode(t, twins[1]))}, []int{0, 1}},
		{"equal days and a shared regression", []*Person{read(t, encode(t, fallen[0])), read(t, encode(t, fallen[1]))}, []int{0, 1}},
		{"two windows that a third joins", []*Person{first, middle, last, colleague}, []int{2, 2, 2, 3}},
	} {
		diff := cmp.Diff(tt.want, Originals(tt.people))
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func TestOfTwoReportsOnTheSameDaysTheFullerStands(t *testing.T) {
	doc := team{people: 1, days: 30}.documents()[0]
	morning := read(t, encode(t, doc))
	doc.Totals.Replies++
	evening := read(t, encode(t, doc))
	diff := cmp.Diff([][]int{{1, 1}, {0, 0}}, [][]int{Originals([]*Person{morning, evening}), Originals([]*Person{evening, morning})})
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestManyOnOneScheduleAreToldApartAndTheirCopiesAreNot(t *testing.T) {
	people := team{people: 3 * maxWorkers, days: 30}.read(t)
	var want []int
	for i, p := range people {
		p.Days = people[0].Days
		want = append(want, i)
	}
	diff := cmp.Diff(slices.Concat(want, want), Originals(slices.Concat(people, people)))
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

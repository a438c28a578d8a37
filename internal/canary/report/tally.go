package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A tally is how often one thing occurred on each side, and in the whole window.
type tally struct {
	name  string
	sides []metric.Ratio // as builder.sides
	total int64
}

// tallyOf sums a count, and what it is a part of, over the days.
func (b *builder) tallyOf(name string, of func(*metric.Day) metric.Ratio) tally {
	t := tally{name: name}
	for _, side := range b.sides() {
		var sum metric.Ratio
		for d := range side {
			sum.Add(of(&side[d]))
		}
		t.sides = append(t.sides, sum)
	}
	for d := range b.days {
		t.total += of(&b.days[d]).Num
	}
	return t
}

// figures returns the rate on each side, times scale.
func (t tally) figures(scale int64, format func(float64) string) []Figure {
	var figures []Figure
	for _, r := range t.sides {
		figures = append(figures, quotient(r.Num*scale, r.Den, format))
	}
	return figures
}

func (t tally) row(scale int64, format func(float64) string) []Cell {
	row := cells(t.name)
	for _, f := range t.figures(scale, format) {
		row = append(row, Cell{Text: f.Text})
	}
	return append(row, Cell{Text: Count(t.total)})
}

// surprise is how far the two sides are from sharing one rate, so that a
// doubling of 100 ranks above a tripling of 2. It only orders a list.
func (t tally) surprise() float64 {
	if len(t.sides) < 2 || t.sides[0].Den == 0 || t.sides[1].Den == 0 {
		return 0
	}
	before, after := t.sides[0], t.sides[1]
	n, share := float64(before.Num+after.Num), float64(after.Den)/float64(before.Den+after.Den)
	return math.Abs(float64(after.Num)-n*share) / math.Sqrt(max(n, 1)*share*(1-share))
}

func bySurprise(a, b tally) int {
	return cmp.Or(cmp.Compare(b.surprise(), a.surprise()), cmp.Compare(b.total, a.total))
}

// shifts returns the tallies to draw, if there are two sides to draw.
func (b *builder) shifts(tallies []tally, scale int64, format func(float64) string) []Shift {
	var all []Shift
	for _, t := range tallies {
		if f := t.figures(scale, format); b.hasSides() {
			all = append(all, Shift{Name: t.name, Before: f[0], After: f[1], N: t.total})
		}
	}
	return all
}

func (b *builder) tallyTable(caption, first, last string, tallies []tally, scale int64, format func(float64) string) Table {
	if b.hasSides() && len(b.before)+len(b.after) < len(b.days) {
		caption = strings.TrimPrefix(caption+". The total includes the days since the recovery.", ". ")
	}
	t := Table{Caption: caption, Columns: append(b.sideColumns(first), numeric(last)...)}
	for _, tally := range tallies {
		t.Rows = append(t.Rows, tally.row(scale, format))
	}
	return t
}

// largestShift tells the tally that moved most, in a sentence that starts with
// lead, which has a %s for its name.
func largestShift(lead string, tallies []tally, scale int64, format func(float64) string) (string, bool) {
	top := slices.MinFunc(tallies, bySurprise)
	if top.surprise() == 0 {
		return "", false
	}
	f := top.figures(scale, format)
	return fmt.Sprintf(lead, top.name) + fmt.Sprintf(", from %s to %s", f[0].Text, f[1].Text), true
}

// rateOf tallies some counters against another.
func (b *builder) rateOf(name string, num []record.Counter, den record.Counter) tally {
	m := metric.Metric{Num: num, Den: []record.Counter{den}}
	return b.tallyOf(name, func(d *metric.Day) metric.Ratio {
		var r metric.Ratio
		for c := range d.Cells {
			// A script's session has no turns to divide by.
			if den != record.Turns || d.Cells[c].Task != record.ScriptedTask {
				r.Add(m.Of(&d.Cells[c]))
			}
		}
		return r
	})
}

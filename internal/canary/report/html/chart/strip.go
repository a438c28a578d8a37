package chart

import (
	"html/template"
	"math"
)

// A Strip is a horizontal scale shared by the rows of a chart. Each row is a
// picture of its own, so that its name and figures can be ordinary text.
type Strip struct {
	low, high float64
	log       bool
	origin    float64
	ticks     []float64
	format    func(float64) string
}

const rowHeight = 26

// Linear returns a strip with round ticks that covers zero, low and high.
func Linear(low, high float64, format func(float64) string) Strip {
	s := newScale(low, high, 4, 0, 1)
	return Strip{low: s.low, high: s.high, ticks: s.ticks(), format: format}
}

// Bare returns a strip from low to high without ticks, for bars that have their
// values beside them. It must take in zero.
func Bare(low, high float64) Strip { return Strip{low: low, high: high} }

// Factors returns a strip on which halving and doubling are equally far from 1.
// It covers low and high, up to a factor of 8 either way.
func Factors(low, high float64, format func(float64) string) Strip {
	reach := 2.0
	for reach < 8 && (high > reach || low < 1/reach) {
		reach *= 2
	}
	s := Strip{low: 1 / reach, high: reach, log: true, origin: 1, format: format}
	s.ticks = append(s.ticks, 1)
	for f := reach; f > 1; f /= 2 {
		s.ticks = append(s.ticks, 1/f, f)
	}
	return s
}

func (s Strip) x(v float64) float64 {
	v = min(max(v, s.low), s.high)
	if s.log {
		return math.Log(v/s.low) / math.Log(s.high/s.low)
	}
	return (v - s.low) / (s.high - s.low)
}

// Axis draws the strip's ticks.
func (s Strip) Axis() template.HTML {
	c := &canvas{}
	var labels []label
	for _, tick := range s.ticks {
		l := label{x: s.x(tick), y: 13, text: s.format(tick)}
		switch tick {
		case s.high:
			l.anchor = ending
		case s.low:
			l.anchor = starting
		}
		labels = append(labels, l)
	}
	c.labels("", labels)
	return c.picture(18)
}

// row starts a row with a line at the origin. Its values stand beside it, so it
// needs no grid.
func (s Strip) row() *canvas {
	c := &canvas{}
	c.line("zero", s.x(s.origin), 0, s.x(s.origin), rowHeight)
	return c
}

// Empty draws a row without a value.
func (s Strip) Empty() template.HTML { return s.row().picture(rowHeight) }

// Bar draws a row with a bar from the origin to v.
func (s Strip) Bar(v float64, tone Tone) template.HTML {
	c := s.row()
	c.rect("bar "+string(tone), s.x(s.origin), 6, s.x(v), rowHeight-6)
	return c.picture(rowHeight)
}

// Cell draws a bar from the origin to v, small enough for a table's cell.
func (s Strip) Cell(v float64, tone Tone) template.HTML {
	const height = 12
	c := &canvas{}
	if s.low < s.origin {
		c.line("zero", s.x(s.origin), -2, s.x(s.origin), height+2)
	}
	c.rect("bar "+string(tone), s.x(s.origin), 0, s.x(v), height)
	return c.picture(height)
}

// Interval draws a row with an estimate and its range. An end that is off the
// scale gets an arrow.
func (s Strip) Interval(low, estimate, high float64, tone Tone) template.HTML {
	const y = rowHeight / 2
	c := s.row()
	c.line("level "+string(tone), s.x(low), y, s.x(high), y)
	if low < s.low {
		c.text("off", centred, 0, y+3, "◀")
	}
	if high > s.high {
		c.text("off", centred, 1, y+3, "▶")
	}
	if estimate >= s.low && estimate <= s.high {
		c.dot("point "+string(tone), s.x(estimate), y, 4.5)
	}
	return c.picture(rowHeight)
}

// Shift draws a row with a hollow dot for before and a full one for after.
func (s Strip) Shift(before, after float64) template.HTML {
	const y = rowHeight / 2
	c := s.row()
	c.line("link", s.x(before), y, s.x(after), y)
	c.dot("ring", s.x(before), y, 4.5)
	c.dot("point plain", s.x(after), y, 4)
	return c.picture(rowHeight)
}

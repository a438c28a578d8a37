package chart

import (
	"html/template"

	"cc-canary/internal/plaintext"
)

// A lane is a row under a plot, on the same axis. Like a strip's row it is a
// picture of its own, so that its name is ordinary text that can wrap.

const laneHeight = 19

// A Span is the slots from From up to To.
type Span struct {
	From, To int
	Tone     Tone
	Thin     bool // drawn fainter
}

// Spans draws a lane in which some slots are marked.
func (a Axis) Spans(spans ...Span) template.HTML {
	const middle = laneHeight / 2.0
	c := &canvas{}
	c.line("grid", 0, middle, 1, middle)
	for _, s := range spans {
		class := "bar " + string(s.Tone)
		if s.Thin {
			class += " thin"
		}
		c.rect(class, a.edge(s.From), middle-4, a.edge(s.To), middle+4)
	}
	return c.picture(laneHeight)
}

// Flags draws a lane of events. Where labels collide, the earlier marks in the
// list keep theirs. The side that a label is on depends on the width, so each
// tier has its own.
func (a Axis) Flags(marks []Tick) template.HTML {
	const (
		longest  = 22 // the readout has all of a text
		baseline = laneHeight - 6
	)
	c := &canvas{}
	c.line("grid", 0, laneHeight-1, 1, laneHeight-1)
	var xs []float64
	for _, m := range marks {
		xs = append(xs, a.edge(m.Slot))
	}
	c.rules("event", xs, laneHeight-4, laneHeight)
	for _, t := range tiers() {
		var shown []label
		for _, m := range marks {
			l := beside(a.edge(m.Slot), baseline, plaintext.Clip(m.Text, longest), t.width)
			if l.anchor == leftOf {
				l.text += " →" // or it could be taken for the days before its mark
			}
			if l.fits(shown, t.width) {
				shown = append(shown, l)
				c.line("event only "+t.class, l.x, 3, l.x, laneHeight)
				c.text("ink only "+t.class, l.anchor, l.x, l.y, l.text)
			}
		}
	}
	return c.picture(laneHeight)
}

// SVG draws the axis alone, to go under lanes.
func (a Axis) SVG() template.HTML {
	c := &canvas{}
	a.draw(c, 0)
	return c.picture(a.height())
}

// Package chart draws a document's charts as inline SVG. It knows geometry, and
// nothing of metrics or verdicts.
//
// A chart has no viewBox. Horizontal positions are percentages and vertical
// ones are pixels, so it stretches to any width while its text keeps its size.
// Colours are the page's: marks have class names and no style attributes, which
// a strict Content-Security-Policy forbids.
//
// All text is escaped here, so the results are safe to put into a page.
package chart

import (
	"fmt"
	"html/template"
	"math"
	"strings"

	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report/document"
)

// A canvas collects SVG elements. Every x is a fraction of the width, and every
// y is in pixels from the top.
type canvas struct{ strings.Builder }

func (c *canvas) line(class string, x1, y1, x2, y2 float64) {
	fmt.Fprintf(c, `<line class="%s" x1="%.4g%%" y1="%.4g" x2="%.4g%%" y2="%.4g"/>`, class, 100*x1, y1, 100*x2, y2)
}

// rect draws the box between two corners, the left one first.
func (c *canvas) rect(class string, x1, y1, x2, y2 float64) {
	fmt.Fprintf(c, `<rect class="%s" x="%.4g%%" y="%.4g" width="%.4g%%" height="%.4g"/>`, class, 100*x1, min(y1, y2), 100*(x2-x1), math.Abs(y2-y1))
}

func (c *canvas) dot(class string, x, y, radius float64) {
	fmt.Fprintf(c, `<circle class="%s" cx="%.4g%%" cy="%.4g" r="%g"/>`, class, 100*x, y, radius)
}

func (c *canvas) text(class string, x, y float64, text string) {
	fmt.Fprintf(c, `<text class="%s" x="%.4g%%" y="%.4g">%s</text>`, class, 100*x, y, narrative.HTML.Escape(text))
}

// svg wraps what was drawn. The attributes must be escaped already.
func (c *canvas) svg(height float64, attributes string) template.HTML {
	return template.HTML(fmt.Sprintf(`<svg height="%g" %s>%s</svg>`, height, attributes, c.String()))
}

// hidden keeps screen readers from a picture whose figures stand beside it as text.
const hidden = `aria-hidden="true"`

// mark returns the classes of a mark of some kind.
func mark(kind string, band document.Band, thin bool) string {
	class := strings.TrimSpace(kind + " " + string(band))
	if thin {
		return class + " thin"
	}
	return class
}

// cellHeight is that of a picture in a table's cell, or of a lane.
const cellHeight = 14

// Interval draws a factor with its range, on a scale where halving and doubling
// are equally far from no change. An end that is off the scale gets an arrow.
func Interval(i document.Interval, band document.Band) template.HTML {
	const (
		reach  = 4.0 // the largest factor, either way
		middle = cellHeight / 2
	)
	x := func(factor float64) float64 {
		return 0.5 + math.Log(min(max(factor, 1/reach), reach))/math.Log(reach)/2
	}
	c := &canvas{}
	c.line("zero", x(1), -4, x(1), cellHeight+4)
	c.line(mark("level", band, false), x(i.Low), middle, x(i.High), middle)
	if i.Low < 1/reach {
		c.text("off", 0, middle+3, "◀")
	}
	if i.High > reach {
		c.text("off", 1, middle+3, "▶")
	}
	c.dot(mark("bar", band, false), x(i.Factor), middle, 4)
	return c.svg(cellHeight, hidden)
}

// Lane draws a row of marks, to go under a plot on the same axis.
func Lane(axis document.Axis, lane document.Lane) template.HTML {
	c := &canvas{}
	c.line("grid", 0, cellHeight/2, 1, cellHeight/2)
	for _, m := range lane.Marks {
		left, right := edges(axis, m)
		if left < right {
			c.rect(mark("bar", m.Band, m.Thin), left, 3, right, cellHeight-3)
		}
	}
	return c.svg(cellHeight, hidden)
}

// Package chart draws small charts as inline SVG. It knows geometry, and
// nothing of metrics or verdicts.
//
// A chart has no viewBox. Horizontal positions are percentages and vertical
// ones are pixels, so it stretches to any width while its text keeps its size.
// Labels that fit only in a wider chart get the class "sm", "md" or "lg", which
// the page shows from that width on, or with "only" at that width alone. Colours
// are the page's too: marks have class names and no style attributes, which a
// strict Content-Security-Policy forbids.
//
// All text is escaped here, so the results are safe to put into a page.
package chart

import (
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"

	"cc-canary/internal/canary/narrative"
)

// A Tone is the class that colours a mark. The empty one is neutral.
type Tone string

// A canvas collects SVG elements. Every x is a fraction of the width, and every
// y is in pixels from the top.
type canvas struct{ strings.Builder }

func (c *canvas) line(class string, x1, y1, x2, y2 float64) {
	line := fmt.Sprintf(`<line%s x1="%s" y1="%s" x2="%s" y2="%s"/>`, classes(class), percent(x1), number(y1), percent(x2), number(y2))
	c.WriteString(strings.Replace(line, ` x1="0"`, "", 1)) // the default, and the commonest
}

// rules draws a vertical line at each x. One stretched path would be shorter to
// write, but a PDF can't keep the width of its strokes, and loses them.
func (c *canvas) rules(class string, xs []float64, top, bottom float64) {
	fmt.Fprintf(c, `<g%s>`, classes(class))
	for _, x := range xs {
		c.line("", x, top, x, bottom)
	}
	c.WriteString("</g>")
}

// rect draws the box between two corners, given in any order.
func (c *canvas) rect(class string, x1, y1, x2, y2 float64) {
	fmt.Fprintf(c, `<rect%s x="%s" y="%s" width="%s" height="%s"/>`, classes(class),
		percent(min(x1, x2)), number(min(y1, y2)), percent(math.Abs(x2-x1)), number(math.Abs(y2-y1)))
}

func (c *canvas) dot(class string, x, y, radius float64) {
	fmt.Fprintf(c, `<circle%s cx="%s" cy="%s" r="%s"/>`, classes(class), percent(x), number(y), number(radius))
}

// An anchor says on which side of its position a text stands.
type anchor string

const (
	centred  anchor = ""
	rightOf  anchor = "r"
	leftOf   anchor = "l"
	starting anchor = "s" // like rightOf, without the gap
	ending   anchor = "e" // like leftOf, without the gap
)

// offset is the gap between a position and a text beside it, in pixels.
const offset = 5

func (c *canvas) text(class string, a anchor, x, y float64, text string) {
	shift := ""
	switch a {
	case rightOf:
		shift = fmt.Sprintf(` dx="%d"`, offset)
	case leftOf:
		shift = fmt.Sprintf(` dx="-%d"`, offset)
	}
	fmt.Fprintf(c, `<text%s x="%s" y="%s"%s>%s</text>`, classes(class, string(a)), percent(x), number(y), shift, narrative.HTML.Escape(text))
}

// picture wraps what was drawn in an element that screen readers skip, for a
// chart whose figures stand beside it as text.
func (c *canvas) picture(height float64) template.HTML {
	return template.HTML(fmt.Sprintf(`<svg height="%s" aria-hidden="true">%s</svg>`, number(height), c.String()))
}

func classes(names ...string) string {
	all := narrative.HTML.Escape(strings.Join(names, " "))
	if all == "" {
		return ""
	}
	return ` class="` + all + `"`
}

func number(v float64) string { return rounded(v, 10) }

func percent(fraction float64) string {
	if fraction == 0 {
		return "0"
	}
	return rounded(fraction*100, 100) + "%"
}

func rounded(v, steps float64) string {
	v = math.Round(v*steps) / steps
	if v == 0 { // not "-0"
		return "0"
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

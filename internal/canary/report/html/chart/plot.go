package chart

import (
	"fmt"
	"html/template"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report/document"
)

// Room around a plot's data, in pixels.
const (
	headroom   = 8
	labelRoom  = 14 // for the period's label
	tickRoom   = 25
	tickOffset = 19 // clear of the scale's lowest label, in a tall Japanese font too
)

// A plot is a chart being drawn.
type plot struct {
	canvas
	document.Chart
	lang        *catalog.Language
	low, high   float64 // the ends of the scale,
	bottom, top float64 // and where they are
}

// Plot draws a chart, whose data takes the given height in pixels.
func Plot(chart document.Chart, height float64, lang *catalog.Language) template.HTML {
	p := &plot{Chart: chart, lang: lang, top: headroom}
	if !p.Period.Label.IsZero() {
		p.top += labelRoom
	}
	p.bottom = p.top + height
	p.drawScale()
	p.drawTicks()
	p.drawPeriod()
	p.drawPoints()
	for _, level := range p.Levels {
		left, right := edges(p.Axis, level)
		if left < right {
			p.line(mark("level", level.Band, false), left, p.y(level.Y), right, p.y(level.Y))
		}
	}
	description := narrative.HTML.Escape(lang.Say(catalog.Commas(p.Title, p.Value, p.Period.Label)))
	return p.svg(p.bottom+tickRoom, fmt.Sprintf(`class="plot" role="img" aria-label="%s" data-values="%s"`, description, p.readout()))
}

// x returns how far along the axis a place starts. Half a place more is its middle.
func x(axis document.Axis, place float64) float64 {
	return min(max((place-float64(axis.First))/float64(axis.Last-axis.First+1), 0), 1)
}

func (p *plot) middle(place int) float64 { return x(p.Axis, float64(place)+0.5) }

// edges returns where a span starts and ends. They are equal if it is off the axis.
func edges(axis document.Axis, s document.Span) (left, right float64) {
	return x(axis, float64(s.First)), x(axis, float64(s.Last+1))
}

func (p *plot) y(value float64) float64 {
	return p.bottom - (min(value, p.high)-p.low)/(p.high-p.low)*(p.bottom-p.top)
}

// trailingZeros matches one or two decimals that end in zero. Three digits after
// a mark are thousands, whichever mark a language has for them.
var trailingZeros = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:[.,]00?|([.,][1-9])0)(\D|$)`) })

// drawScale widens the chart's extent to round values, and draws a line at each step between them.
func (p *plot) drawScale() {
	const (
		spacing = 30   // pixels between lines, at least
		slack   = 1e-9 // so that rounding adds no line
	)
	low, high := p.Extent()
	least := (high - low) / max(2, math.Floor((p.bottom-p.top)/spacing))
	power := math.Pow(10, math.Floor(math.Log10(least)))
	steps := []float64{1, 2, 5, 10}
	i, _ := slices.BinarySearch(steps, least/power-slack)
	step := steps[i] * power
	p.low = math.Floor(low/step+slack) * step
	p.high = math.Ceil(high/step-slack) * step
	for n := math.Round(p.low / step); n <= math.Round(p.high/step); n++ {
		class := "grid"
		if n == 0 {
			class = "zero"
		}
		y := p.y(n * step)
		p.line(class, 0, y, 1, y)
		p.text("scale", 0, y+4, trailingZeros().ReplaceAllString(p.lang.Say(p.Format(n*step)), "$1$2"))
	}
}

// drawTicks names up to six places. On a narrow chart the page hides every second,
// which leaves each room for the longest of dates.
func (p *plot) drawTicks() {
	const most = 6
	step := (p.Axis.Last-p.Axis.First)/most + 1
	for i := range most {
		place := p.Axis.First + i*step
		x := p.middle(place)
		if x > 0.95 { // its name would run off the edge
			return
		}
		class := []string{"major", "minor"}[i%2]
		p.line("tick "+class, x, p.bottom, x, p.bottom+4)
		p.text(class, x, p.bottom+tickOffset, p.lang.Say(p.Axis.Name(place)))
	}
}

func (p *plot) drawPeriod() {
	left, right := edges(p.Axis, p.Period)
	if left >= right || p.Period.Last == 0 {
		return
	}
	if p.Period.Band != document.NoBand {
		p.rect(mark("wash", p.Period.Band, false), left, p.top, right, p.bottom)
	}
	for _, x := range []float64{left, right} {
		if x > 0 && x < 1 {
			p.line("split", x, p.top, x, p.bottom)
		}
	}
	// The label starts or ends with the period, where that fits on a phone: its plot has room
	// for about so many letters.
	const letters = 38
	label := p.lang.Say(p.Period.Label)
	width := float64(document.Width(label)) / letters
	switch {
	case label == "":
	case left+width <= 1:
		p.text("key start", left, labelRoom, label)
	case width <= right:
		p.text("key end", right, labelRoom, label)
	default:
		p.text("key start", 0, labelRoom, label)
	}
}

func (p *plot) drawPoints() {
	// A few places don't make a few slabs.
	half := min(0.4/float64(p.Axis.Last-p.Axis.First+1), 0.04)
	zero := p.y(0)
	for _, point := range p.Points {
		x := p.middle(point.X)
		y := p.y(point.Y)
		switch {
		case p.Columns && math.Abs(y-zero) < 1: // so that zero is told from a gap
			p.rect(mark("column", point.Band, point.Thin), x-half, zero, x+half, zero-1.5)
		case p.Columns:
			p.rect(mark("column", point.Band, point.Thin), x-half, zero, x+half, y)
		case point.Y > p.high:
			p.text("off", x, y+3, "▲")
		default:
			p.dot(mark("dot", point.Band, point.Thin), x, y, 2.7)
		}
	}
}

// readout packs what the page's script shows for the place under the pointer: a
// line for each, with tabs between its position, name, value and notes. Escaping
// leaves neither character in a field.
func (p *plot) readout() string {
	var lines strings.Builder
	for i, point := range p.Points {
		fields := []catalog.Message{p.Format(point.Y), point.Note}
		if i == 0 || point.X != p.Points[i-1].X {
			fmt.Fprintf(&lines, "\n%.4g%%", 100*p.middle(point.X))
			fields = slices.Insert(fields, 0, p.Axis.Name(point.X))
			fields = append(fields, p.LabelsAt(point.X)...)
		}
		for _, field := range slices.DeleteFunc(fields, catalog.Message.IsZero) {
			lines.WriteString("\t" + narrative.HTML.Escape(p.lang.Say(field)))
		}
	}
	return strings.TrimSpace(lines.String())
}

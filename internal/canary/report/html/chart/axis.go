package chart

import (
	"math"
	"time"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/text"
)

// An Axis is a row of equal slots, such as days or hours. A slot without a
// value stays empty, so a gap in the data is a gap in the chart.
type Axis struct {
	Slots int
	Ticks []Tick // evenly spaced; narrow charts show every second or fourth
}

// A Tick is a text at a slot.
type Tick struct {
	Slot int
	Text string
}

// Days returns an axis with a slot for each calendar day, both ends included.
func Days(from, until metric.Date, lang *text.Language) Axis {
	a := Axis{Slots: int(until-from) + 1}
	for d := from; d <= until; d++ {
		t := d.Time()
		label := text.ShortMonth(t)
		switch {
		case a.Slots <= 14, a.Slots <= 120 && t.Weekday() == time.Monday:
			label = text.ShortDate(t)
		case a.Slots <= 120 || t.Day() != 1:
			continue
		case a.Slots > 330:
			label = text.New("page.axis.month_year", "month", label, "year", t.Format("2006"))
		}
		a.Ticks = append(a.Ticks, Tick{int(d - from), lang.Say(label)})
	}
	return a
}

// edge and middle return where a slot starts and where its centre is.
func (a Axis) edge(slot int) float64   { return float64(slot) / float64(a.Slots) }
func (a Axis) middle(slot int) float64 { return (float64(slot) + 0.5) / float64(a.Slots) }

// draw puts the ticks under a plot that ends at y. Each tier shows every tick
// of the tier before it, so the spacing is even at every width.
func (a Axis) draw(c *canvas, y float64) {
	if len(a.Ticks) == 0 {
		return
	}
	spacing := 1.0
	need := 0.0
	if n := len(a.Ticks) - 1; n > 0 {
		spacing = (a.middle(a.Ticks[n].Slot) - a.middle(a.Ticks[0].Slot)) / float64(n)
	}
	var marks []float64
	for _, t := range a.Ticks {
		need = max(need, textWidth(t.Text)+6)
		marks = append(marks, a.middle(t.Slot))
	}
	c.rules("tick", marks, y, y+4)
	drawn := make([]bool, len(a.Ticks))
	for _, tier := range tiers() {
		stride := 1
		for float64(stride)*spacing*tier.width < need && stride < len(a.Ticks) {
			stride *= 2
		}
		for i := 0; i < len(a.Ticks); i += stride {
			x := a.middle(a.Ticks[i].Slot)
			if drawn[i] || x*tier.width+textWidth(a.Ticks[i].Text)/2 > tier.width+overhang {
				continue
			}
			drawn[i] = true
			c.text(tier.class, centred, x, y+17, a.Ticks[i].Text)
		}
	}
}

// A scale maps values to pixels. It always takes in zero.
type scale struct {
	low, high, step float64
	top, bottom     float64
}

// newScale returns a scale with round ticks that covers low to high in about
// the given number of steps.
func newScale(low, high float64, steps int, top, bottom float64) scale {
	low, high = min(low, 0), max(high, 0)
	if low == high {
		return scale{0, 1, math.Inf(1), top, bottom}
	}
	step := roundUp((high - low) / float64(steps))
	const slack = 1e-9
	return scale{math.Floor(low/step+slack) * step, math.Ceil(high/step-slack) * step, step, top, bottom}
}

// roundUp returns the first of 1, 2 or 5 times a power of ten that reaches v.
func roundUp(v float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(v)))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= v*(1-1e-9) {
			return m * power
		}
	}
	return 10 * power
}

func (s scale) y(v float64) float64 {
	v = min(max(v, s.low), s.high)
	return s.bottom - (v-s.low)/(s.high-s.low)*(s.bottom-s.top)
}

func (s scale) ticks() []float64 {
	if math.IsInf(s.step, 1) {
		return []float64{0}
	}
	var ticks []float64
	for i := math.Round(s.low / s.step); i <= math.Round(s.high/s.step); i++ {
		ticks = append(ticks, i*s.step)
	}
	return ticks
}

// covers reports whether v is on the scale, give or take rounding.
func (s scale) covers(v float64) bool {
	slack := (s.high - s.low) * 1e-6
	return v >= s.low-slack && v <= s.high+slack
}

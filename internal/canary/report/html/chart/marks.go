package chart

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// slotUnits is the width of a slot in the coordinates of the marks, which keeps
// them whole numbers.
const slotUnits = 10

// drawValues draws all marks of one look as one path, in a nested picture that
// stretches with the chart. An element for each would take most of the page.
func (p *Plot) drawValues(c *canvas, s scale) {
	paths := map[string][]byte{}
	pens := map[string][2]int{}
	for _, v := range p.Values {
		class := string(v.Tone)
		if v.Thin {
			class += " thin"
		}
		x := v.Slot*slotUnits + slotUnits/2
		y := s.y(v.Y)
		switch {
		case v.Missing:
		case p.Form == Columns:
			// A few slots don't make a few slabs.
			half := min(4, max(1, (p.Axis.Slots+1)/3))
			zero := s.y(0)
			if y > zero-1 && y < zero+1 { // so that zero is told from a gap
				y = zero - 1.5
			}
			paths["cols "+class] = fmt.Appendf(paths["cols "+class], "M%d %sV%sh%dV%sz", x-half, number(zero), number(y), 2*half, number(zero))
		case s.covers(v.Y):
			// A line of no length with round ends stays round when stretched. Each
			// is placed from the one before, as steps are shorter to write.
			from := pens[class]
			to := [2]int{x, int(math.Round(y))}
			step := fmt.Sprintf("m%d %dh0", to[0]-from[0], to[1]-from[1])
			paths["dots "+class] = append(paths["dots "+class], strings.Replace(step, " -", "-", 1)...)
			pens[class] = to
		}
	}

	fmt.Fprintf(c, `<svg viewBox="0 0 %d %s" height="%[2]s" preserveAspectRatio="none"%s>`, p.Axis.Slots*slotUnits, number(s.bottom), classes(p.density()))
	for _, class := range slices.Sorted(maps.Keys(paths)) {
		fmt.Fprintf(c, `<path%s d="%s"/>`, classes(class), paths[class])
	}
	c.WriteString("</svg>")

	for _, v := range p.Values {
		switch x := p.Axis.middle(v.Slot); {
		case v.Missing:
			c.text("", centred, x, s.y(0)-4, "×")
		case v.Y > 0 && !s.covers(v.Y):
			c.text("off", centred, x, s.top+3, "▲")
		case !s.covers(v.Y):
			c.text("off", centred, x, s.bottom+3, "▼")
		}
	}
	c.labels("ink halo", p.valueLabels(s))
}

// density returns the class that keeps marks legible where slots are narrow.
func (p *Plot) density() string {
	const crowd = 70
	if p.Form == Columns && p.Axis.Slots > crowd || len(p.Values) > crowd {
		return "dense"
	}
	return ""
}

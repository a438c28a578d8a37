package chart

import (
	"slices"
	"unicode"
)

// A tier is a range of widths. Labels are laid out for its narrowest plot, and
// can only move apart in a wider one.
type tier struct {
	class string
	width float64 // in pixels
}

// tiers are narrowest first. The style sheet's container queries match them.
func tiers() []tier { return []tier{{"", 200}, {"sm", 280}, {"md", 460}, {"lg", 640}} }

// TextWidth is a generous guess at a label's width in pixels, as the reader's
// fonts are unknown.
func TextWidth(text string) float64 {
	width := 0.0
	for _, r := range text {
		switch {
		case r > unicode.MaxLatin1, r == '%', r == 'm', r == 'w', r == 'M', r == 'W':
			width += 11.5
		case r == ' ', r == '.', r == ',', r == '-', r == 'i', r == 'l':
			width += 4
		case unicode.IsUpper(r):
			width += 8.5
		default:
			width += 7
		}
	}
	return width
}

// A label is a text that competes with others for room on one line.
type label struct {
	x, y   float64
	text   string
	anchor anchor
	needs  float64 // the least width of a plot that shows it
}

// beside returns a label to the right of x, or to its left if a plot of the
// given width has no room for it there.
func beside(x, y float64, text string, width float64) label {
	l := label{x: x, y: y, text: text, anchor: rightOf}
	if _, right := l.extent(width); right > width && x > 0.5 {
		l.anchor = leftOf
	}
	return l
}

// extent returns the label's ends in a plot of the given width.
func (l label) extent(width float64) (left, right float64) {
	at := l.x * width
	w := TextWidth(l.text)
	switch l.anchor {
	case rightOf, starting:
		return at, at + offset + w
	case leftOf, ending:
		return at - offset - w, at
	default:
		return at - w/2, at + w/2
	}
}

// collides reports whether two labels touch in a plot of the given width, or
// would have to cross as it widens.
func (l label) collides(other label, width float64) bool {
	if other.x < l.x {
		l, other = other, l
	}
	_, end := l.extent(width)
	start, _ := other.extent(width)
	return end+labelGap > start
}

// fits reports whether the label has room among others, in a plot of the given width.
func (l label) fits(others []label, width float64) bool {
	left, right := l.extent(width)
	return width >= l.needs && left >= -offset/2 && right <= width+overhang &&
		!slices.ContainsFunc(others, func(other label) bool { return l.collides(other, width) })
}

// labels draws each label from the narrowest tier in which it has room. Earlier
// ones come first, and one that never has room is left out.
func (c *canvas) labels(class string, wanted []label) {
	var shown []label
	for _, t := range tiers() {
		for _, l := range wanted {
			// One that is shown already collides with itself.
			if l.fits(shown, t.width) {
				shown = append(shown, l)
				c.text(class+" "+t.class, l.anchor, l.x, l.y, l.text)
			}
		}
	}
}

// Distances, in pixels.
const (
	labelGap = 4  // between two labels
	overhang = 10 // of a label, past a plot's right side
)

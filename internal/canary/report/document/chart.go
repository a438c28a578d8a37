package document

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
)

// A Chart is values along a row of equal places, such as days or hours. A place
// without a point stays empty, so a gap in the data is a gap in the chart.
type Chart struct {
	Title    catalog.Message
	Subtitle catalog.Message // such as its unit
	Value    catalog.Message // the figure to take away, set large: "6.6 → 2.0"
	Status   catalog.Message // Band in words
	Band     Band

	Columns bool // draw columns from zero, rather than dots
	Axis    Axis
	Format  Format  // writes the scale, and a point's value
	Reach   float64 // the scale goes at least this far, so that small values look small

	Points []Point
	Levels []Span // horizontal lines, such as the means before and after
	Period Span   // marked off by dashed lines, and shaded if it has a band; zero for none
	Lanes  []Lane
	Note   catalog.Message // how to read it

	// Sketch asks for a line of blocks where a format can't draw. Without it the
	// chart is left out there, so a table or a sentence must say the same.
	Sketch bool
}

// A Format gives a value as a message, as [catalog.Percent] does.
type Format func(float64) catalog.Message

// An Axis is the places from First to Last.
type Axis struct {
	First, Last int
	Name        func(place int) catalog.Message // short enough for a tick
}

// DayAxis returns an axis whose places are dates: a point's X is int(date).
func DayAxis(from, until metric.Date) Axis {
	name := ShortDate
	if until-from > 300 { // the year no longer goes without saying
		name = NumericDate
	}
	return Axis{First: int(from), Last: int(until), Name: func(place int) catalog.Message { return name(metric.Date(place)) }}
}

// Period returns the days from date until end, which is 0 for what goes on.
func (a Axis) Period(date, end metric.Date) Span {
	return Span{First: int(date), Last: cmp.Or(int(end), a.Last+1) - 1}
}

// A Point is one value. Points are in the order of X, and may share one.
type Point struct {
	X    int
	Y    float64
	Band Band
	Thin bool            // it rests on little data, and is drawn fainter
	Note catalog.Message // for the readout, after its place and value
}

// A Span is the places from First to Last. What lies off the axis is not drawn.
type Span struct {
	First, Last int
	Y           float64 // of a level
	Band        Band
	Thin        bool
	Label       catalog.Message // above a period; in the readout for a lane
}

// Holds reports whether a place is in the span.
func (s Span) Holds(place int) bool { return s.First <= place && place <= s.Last }

// A Lane is a named row of marks under a chart, such as the days of one model.
type Lane struct {
	Name  catalog.Message
	Marks []Span
}

// AddMark puts a mark in the lane of some name. Lanes stand in the order of their first marks.
func (c *Chart) AddMark(lane catalog.Message, mark Span) {
	i := slices.IndexFunc(c.Lanes, func(l Lane) bool { return l.Name.String() == lane.String() })
	if i < 0 {
		i = len(c.Lanes)
		c.Lanes = append(c.Lanes, Lane{Name: lane})
	}
	c.Lanes[i].Marks = append(c.Lanes[i].Marks, mark)
}

// LabelsAt returns the labels of the lanes' marks at a place.
func (c Chart) LabelsAt(place int) (labels []catalog.Message) {
	for _, lane := range c.Lanes {
		for _, mark := range lane.Marks {
			if mark.Holds(place) {
				labels = append(labels, mark.Label)
			}
		}
	}
	return labels
}

// Extent returns the range that the chart's scale must cover, which takes in zero.
func (c Chart) Extent() (low, high float64) {
	var solid []float64
	for _, p := range c.Points {
		low = min(low, p.Y)
		high = max(high, p.Y)
		if !p.Thin && p.Y > 0 {
			solid = append(solid, p.Y)
		}
	}
	// A few extreme dots must not flatten the rest: they are marked at the edge instead.
	if !c.Columns && len(solid) >= 5 {
		slices.Sort(solid)
		high = min(high, 1.3*solid[len(solid)-1-len(solid)/20])
	}
	for _, level := range c.Levels {
		high = max(high, level.Y)
	}
	if low < 0 {
		low = min(low, -c.Reach)
	}
	return low, max(high, c.Reach)
}

// Drawable reports whether the chart would show anything: it takes two points
// to compare, and a row of zeros says no more than its number.
func (c Chart) Drawable() bool {
	return len(c.Points) > 1 && slices.ContainsFunc(c.Points, func(p Point) bool { return p.Y != 0 })
}

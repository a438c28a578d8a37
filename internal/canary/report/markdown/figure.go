package markdown

import (
	"math"
	"slices"
	"strings"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/report/document"
)

// table adds a table with its columns lined up, for those who read it raw.
func (p *sheet) table(t document.Table) {
	const widest = 60 // sentences are not lined up, or every row would wrap
	lines := make([]string, len(t.Rows)+2)
	for c, column := range t.Columns {
		largest := largestBar(t, c)
		texts := []string{p.say(column.Name)}
		size := max(3, document.Width(texts[0]))
		for _, row := range t.Rows {
			text := marks[row[c].Band] + p.say(row[c].Text)
			if largest > 0 && text != "" {
				text = bar(row[c].Bar/largest) + " " + text
			}
			texts = append(texts, text)
			size = min(max(size, document.Width(text)), widest)
		}
		// Bars start from one edge, so their column is aligned to the left.
		right := column.Numeric && largest == 0
		rule := strings.Repeat("-", size)
		if right {
			rule = rule[1:] + ":"
		}
		for i, text := range slices.Insert(texts, 1, rule) {
			padding := strings.Repeat(" ", max(0, size-document.Width(text)))
			if right {
				lines[i] += "| " + padding + text + " "
			} else {
				lines[i] += "| " + text + padding + " "
			}
		}
	}
	p.add(p.say(t.Caption), strings.Join(lines, "|\n")+"|")
}

// largestBar returns a column's largest bar. A single bar compares nothing, so it is 0 unless there are two.
func largestBar(t document.Table, column int) float64 {
	bars := []float64{0, 0}
	for _, row := range t.Rows {
		bars = append(bars, row[column].Bar)
	}
	slices.Sort(bars)
	if bars[len(bars)-2] == 0 {
		return 0
	}
	return bars[len(bars)-1]
}

// bar draws a share of a track. Full and shaded blocks keep one width in any
// font, which partial blocks and spaces don't.
func bar(share float64) string {
	const track = 8
	filled := int(math.Round(share * track))
	if share > 0 {
		filled = max(filled, 1)
	}
	return strings.Repeat("█", filled) + strings.Repeat("░", track-filled)
}

// sketches draws the charts that ask for it, with a block of each point's height,
// and a stroke at each edge of a period that has a label.
func (p *sheet) sketches(charts []document.Chart) {
	const perLine = 72
	heights := []rune("▁▂▃▄▅▆▇█")
	var lines []catalog.Message
	for _, c := range charts {
		if !c.Sketch || !c.Drawable() {
			continue
		}
		low, high := c.Extent()
		var strip []rune
		for i, point := range c.Points {
			if i > 0 && !c.Period.Label.IsZero() && c.Period.Holds(point.X) != c.Period.Holds(c.Points[i-1].X) {
				strip = append(strip, '|')
			}
			height := math.Round((min(point.Y, high) - low) / (high - low) * float64(len(heights)-1))
			strip = append(strip, heights[int(height)])
		}
		lines = append(lines, catalog.New("sketch.title", "title", c.Title, "from", c.Axis.Name(c.Points[0].X), "until", c.Axis.Name(c.Points[len(c.Points)-1].X)))
		for line := range slices.Chunk(strip, perLine) {
			lines = append(lines, catalog.Plain(string(line)))
		}
		if slices.Contains(strip, '|') {
			lines = append(lines, catalog.New("sketch.period", "period", c.Period.Label))
		}
	}
	p.code(lines)
}

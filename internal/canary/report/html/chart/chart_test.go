package chart

import (
	"regexp"
	"strings"
	"testing"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/report/document"
)

func TestScalesHaveRoundTicks(t *testing.T) {
	for _, tt := range []struct {
		low, high float64
		want      string
	}{{0, 6.6, "0 5 10"}, {0, 0.3, "0 0.1 0.2 0.3"}, {-1.2, 0.8, "-2 -1 0 1"}, {0, 3000, "0 1,000 2,000 3,000"}} {
		var got []string
		for _, label := range regexp.MustCompile(`class="scale"[^>]*>([^<]*)`).FindAllStringSubmatch(draw(tenDays(tt.low, tt.high)), -1) {
			got = append(got, label[1])
		}
		if strings.Join(got, " ") != tt.want {
			t.Errorf("the scale from %v to %v has %q, want %q", tt.low, tt.high, got, tt.want)
		}
	}
}

// tenDays returns a chart of 2 to 11 March 2026, with a value on each day.
func tenDays(values ...float64) *document.Chart {
	c := &document.Chart{Axis: document.DayAxis(20514, 20523), Format: catalog.Number}
	for i, y := range values {
		c.Points = append(c.Points, document.Point{X: 20514 + i, Y: y})
	}
	return c
}

func draw(c *document.Chart) string { return string(Plot(*c, 100, catalog.English())) }

func TestAPeriodIsShadedOnItsDaysAlone(t *testing.T) {
	for _, tt := range []struct {
		first, last int
		shade       string
		lines       int
	}{
		{20516, 20518, `x="20%" y="8" width="30%"`, 2},
		{20516, 20523, `x="20%" y="8" width="80%"`, 1},
		{20400, 20518, `x="0%" y="8" width="50%"`, 1},
		{20400, 20500, "", 0},
	} {
		c := tenDays(1, 2)
		c.Period = document.Span{First: tt.first, Last: tt.last, Band: document.Red}
		svg := draw(c)
		shade := regexp.MustCompile(`class="wash red" (.*?) height`).FindStringSubmatch(svg + `class="wash red"  height`)[1]
		lines := strings.Count(svg, `class="split"`)
		if shade != tt.shade || lines != tt.lines {
			t.Errorf("days %d to %d have the shade %q and %d lines, want %q and %d", tt.first, tt.last, shade, lines, tt.shade, tt.lines)
		}
	}
}

func TestAnExtremeDotDoesNotFlattenTheRest(t *testing.T) {
	c := tenDays(1, 1, 1, 1, 1, 1, 500)
	c.Points[6].Thin = true
	svg := draw(c)
	if strings.Count(svg, "▲") != 1 || strings.Count(svg, "<circle") != 6 || !strings.Contains(svg, "8 Mar\t500") {
		t.Errorf("want six dots, and one mark off the scale that the readout gives exactly:\n%s", svg)
	}
}

func TestTheReadoutHasValuesAndEventsAsText(t *testing.T) {
	c := tenDays(1, 2)
	c.Lanes = []document.Lane{{Marks: []document.Span{{First: 20515, Last: 20515, Label: catalog.Plain("<b>\tnew\n\"")}}}}
	svg, want := draw(c), "data-values=\"5%\t2 Mar\t1.0\n15%\t3 Mar\t2.0\t&lt;b&gt; new &#34;\""
	if !strings.Contains(svg, want) {
		t.Errorf("want %q in:\n%s", want, svg)
	}
}

func TestTicksLoseTheirZeros(t *testing.T) {
	for text, want := range map[string]string{"$5.00": "$5", "0.50": "0.5", "2,0 %": "2 %", "1,000": "1,000", "1.000": "1.000", "1.0M": "1M"} {
		got := trailingZeros().ReplaceAllString(text, "$1$2")
		if got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestAnIntervalOffTheScaleHasAnArrow(t *testing.T) {
	svg := string(Interval(document.Interval{Low: 0, Factor: 0.5, High: 2}, document.NoBand))
	if !strings.Contains(svg, "◀") || strings.Contains(svg, "▶") || !strings.Contains(svg, `cx="25%"`) {
		t.Errorf("want an arrow on the left alone, and halving a quarter of the way:\n%s", svg)
	}
}

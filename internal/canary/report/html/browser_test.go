package html_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/narrative"
)

const unfold = `document.querySelectorAll("details").forEach((d) => (d.open = true))`

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestBrowserLayout(t *testing.T) {
	b := startChromium(t)
	layout := readFile(t, "testdata/layout.js")
	for name, r := range samples(t) {
		t.Run(name, func(t *testing.T) {
			b.open(t, render(t, r))
			evaluate[chromedp.Void](t, b, unfold)
			for _, width := range []int64{320, 375, 768, 1440} {
				b.emulate(t, width, "screen", "light")
				for _, fault := range evaluate[[]string](t, b, layout) {
					t.Errorf("at %d pixels: %s", width, fault)
				}
			}
			for _, incident := range b.takeIncidents() {
				t.Error(incident)
			}
		})
	}
}

func TestBrowserAccessibility(t *testing.T) {
	b := startChromium(t)
	path := os.Getenv("CANARY_TEST_AXE")
	if path == "" {
		unavailable(t, "CANARY_TEST_AXE does not name axe.min.js, from npm's axe-core")
	}
	axe := readFile(t, path)
	reports := samples(t)
	const violations = `axe.run({resultTypes: ["violations"]}).then((result) =>
		result.violations.map((v) => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary))`
	for _, tt := range []struct {
		sample string
		width  int64
		theme  string
	}{
		{"regression", 1440, "light"}, {"regression", 375, "dark"}, {"steady", 375, "light"},
		{"one day", 1440, "dark"}, {"no days", 1440, "light"}, {"pool", 375, "light"},
	} {
		t.Run(fmt.Sprint(tt), func(t *testing.T) {
			b.emulate(t, tt.width, "screen", tt.theme)
			b.open(t, render(t, reports[tt.sample]))
			evaluate[chromedp.Void](t, b, axe+"\n;"+unfold)
			for _, violation := range evaluate[[]string](t, b, violations) {
				t.Error(violation)
			}
		})
	}
}

func TestBrowserBehaviour(t *testing.T) {
	b := startChromium(t)
	r := build(history(t, demo.Options{}))
	page := render(t, r)
	const readout = `document.getElementById("readout").innerText`
	const mainText = `[...document.querySelectorAll("main > :not(#readout, #draft), #draft pre")].map((e) => e.innerText).join("\n")`
	b.emulate(t, 1440, "screen", "light")

	t.Run("keys and pointer give exact values", func(t *testing.T) {
		b.open(t, page)
		health := r.Charts.Health
		b.do(t, chromedp.Focus(chromedp.CSS(".lead .plot")), chromedp.KeyEvent(kb.Home), chromedp.KeyEvent(kb.ArrowRight))
		want := fmt.Sprintf("%s\n%s\nreplies: %d", health[1].Date.Time().Format("2 Jan 2006"), health[1].Text, health[1].N)
		if got := evaluate[string](t, b, readout); !strings.Contains(got, want) {
			t.Errorf("on the second day the readout is %q, want %q", got, want)
		}

		corner := evaluate[[]float64](t, b, `(({right, top}) => [right - 1, top + 50])(document.querySelector(".lead .plot").getBoundingClientRect())`)
		b.do(t, chromedp.MouseClickXY(corner[0], corner[1]))
		last := health[len(health)-1]
		if got, want := evaluate[string](t, b, readout), last.Date.Time().Format("2 Jan 2006")+"\n"+last.Text; !strings.Contains(got, want) {
			t.Errorf("at the right edge the readout is %q, want %q", got, want)
		}

		b.do(t, chromedp.KeyEvent(kb.Escape))
		if got := evaluate[string](t, b, readout); got != "" {
			t.Errorf("after Escape the readout is %q", got)
		}
	})

	t.Run("the first screen has the answers", func(t *testing.T) {
		b.open(t, page)
		if bottom := evaluate[float64](t, b, `document.querySelector(".lead .plot").getBoundingClientRect().bottom`); bottom > 900 {
			t.Errorf("the health chart ends at %v pixels, below a window of 900", bottom)
		}
	})

	t.Run("the policy forbids requests", func(t *testing.T) {
		address := b.open(t, page)
		if got := evaluate[string](t, b, fmt.Sprintf(`fetch(%q).then(() => "fetched", () => "refused")`, address)); got != "refused" {
			t.Errorf("a request to the page's own server was %s", got)
		}
		if len(b.takeIncidents()) == 0 {
			t.Error("the refusal went unrecorded, so the other tests could miss one")
		}
	})

	t.Run("filled and saved with CRLF, it keeps its style and script", func(t *testing.T) {
		saved, err := narrative.Open([]byte(strings.ReplaceAll(page, "\n", "\r\n")))
		if err != nil {
			t.Fatal(err)
		}
		const text = "<script>alert()</script> 悪化 & more"
		b.open(t, string(saved.Fill([]narrative.Slot{{Name: "summary", Text: text}}, nil).Saved))
		if !strings.Contains(evaluate[string](t, b, mainText), text) {
			t.Errorf("the page does not show %q", text)
		}
		for _, incident := range b.takeIncidents() {
			t.Error(incident)
		}
	})

	t.Run("print is light, and has the folded tables", func(t *testing.T) {
		b.open(t, page)
		const look = `getComputedStyle(document.documentElement).backgroundColor + " " + document.querySelector("details table").checkVisibility()`
		for _, tt := range [][2]string{{"print", "rgb(255, 255, 255) true"}, {"screen", "rgb(21, 23, 27) false"}} {
			b.emulate(t, 1440, tt[0], "dark")
			if got := evaluate[string](t, b, look); got != tt[1] {
				t.Errorf("%s: the background and a table's visibility are %q, want %q", tt[0], got, tt[1])
			}
		}
	})

	t.Run("it reads the same without scripts", func(t *testing.T) {
		b.open(t, page)
		want := evaluate[string](t, b, mainText)
		if _, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
			t.Fatal(err)
		}
		b.open(t, page)
		if evaluate[bool](t, b, `document.getElementById("readout") !== null`) {
			t.Fatal("the script ran")
		}
		if got := evaluate[string](t, b, mainText); got != want {
			t.Errorf("the text has %d bytes without scripts, and %d with them", len(got), len(want))
		}
	})
}

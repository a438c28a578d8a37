package html_test

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report/document"
)

// The browser tests are in testdata/suite.js. They need no driver: a browser is
// started on a page that runs them and posts the results, which any browser can.

// A plan tells the suite which pages there are, and what to expect of them.
type plan struct {
	Pages  []string `json:"pages"`
	Axe    bool     `json:"axe"`
	Second []string `json:"second"` // in the readout of the second active day
	Last   []string `json:"last"`
	Note   string   `json:"note"` // in the page called "filled"
}

type result struct {
	Name   string   `json:"name"`
	Faults []string `json:"faults"`
}

// serve starts a server for the suite on loopback.
func serve(t *testing.T, p plan, pages map[string]string) (*url.URL, <-chan []result) {
	t.Helper()
	results := make(chan []result, 1)
	mux := http.NewServeMux()
	mux.Handle("GET /testdata/", http.FileServer(http.Dir(".")))
	mux.HandleFunc("GET /suite", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><body><script type="module" src="/testdata/suite.js"></script>`)
	})
	mux.HandleFunc("GET /axe.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, os.Getenv("CANARY_TEST_AXE")) })
	mux.HandleFunc("GET /plan", func(w http.ResponseWriter, _ *http.Request) {
		err := json.NewEncoder(w).Encode(p)
		if err != nil {
			t.Error(err)
		}
	})
	mux.HandleFunc("GET /page", func(w http.ResponseWriter, r *http.Request) {
		const charset = `<meta charset="utf-8">`
		scripts := `<script src="/testdata/spy.js"></script>`
		if r.FormValue("axe") == "true" {
			scripts += `<script src="/axe.js"></script>`
		}
		fmt.Fprint(w, strings.Replace(pages[r.FormValue("name")], charset, charset+scripts, 1))
	})
	mux.HandleFunc("POST /results", func(_ http.ResponseWriter, r *http.Request) {
		var all []result
		err := json.NewDecoder(r.Body).Decode(&all)
		if err != nil {
			t.Error(err)
		}
		results <- all
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), Path: "/suite"}, results
}

// await runs a browser until the suite's results come.
func await(t *testing.T, browser *exec.Cmd, results <-chan []result) []result {
	t.Helper()
	var output bytes.Buffer
	browser.Stderr = &output
	err := browser.Start()
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = browser.Wait() // it is meant to be interrupted
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	select {
	case all := <-results:
		return all
	case <-ended:
		t.Fatalf("the browser ended without results: %v\n%s", browser.ProcessState, &output)
		return nil
	}
}

func TestInBrowsers(t *testing.T) {
	if testing.Short() {
		t.Skip("browser tests don't run with -short")
	}
	reports := samples(t)
	pages := map[string]string{}
	for name, r := range reports {
		pages[name] = render(t, r, catalog.English())
	}
	for _, lang := range languages(t) {
		for _, name := range []string{"regression", "steady", "five days", "180 days", "pool"} {
			if lang != catalog.English() {
				pages[name+" in "+lang.Tag()] = render(t, reports[name], lang)
			}
		}
	}
	health := reports["regression"].Charts[0]
	readout := func(p document.Point) []string {
		return []string{health.Axis.Name(p.X).String(), health.Format(p.Y).String()}
	}
	p := plan{
		Axe:    os.Getenv("CANARY_TEST_AXE") != "",
		Second: readout(health.Points[1]),
		Last:   readout(health.Points[len(health.Points)-1]),
		Note:   "<script>alert()<script> 悪化 & more",
	}
	saved, err := narrative.Open(strings.ReplaceAll(pages["regression"], "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	saved.Fill([]narrative.Note{{Slot: "summary", Text: p.Note}}, narrative.Rules{})
	pages["filled"] = string(saved.Bytes())
	p.Pages = slices.Sorted(maps.Keys(pages))

	for name, browser := range map[string]func(*testing.T, *url.URL) *exec.Cmd{
		"firefox":  firefox,
		"chromium": func(t *testing.T, address *url.URL) *exec.Cmd { return chromium(t, address.String()) }, //nolint:thelper // chromium is the helper
	} {
		t.Run(name, func(t *testing.T) {
			address, results := serve(t, p, pages)
			all := await(t, browser(t, address), results)
			if len(all) <= len(pages) {
				t.Errorf("only %d tests ran, on %d pages", len(all), len(pages))
			}
			for _, r := range all {
				t.Run(r.Name, func(t *testing.T) {
					for _, fault := range r.Faults {
						t.Error(fault)
					}
				})
			}
			t.Run("accessibility", func(t *testing.T) {
				if !p.Axe {
					unavailable(t, "CANARY_TEST_AXE does not name axe.min.js, from npm's axe-core")
				}
			})
		})
	}
}

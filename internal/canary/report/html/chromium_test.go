package html_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// unavailable skips a test that lacks a program, unless CANARY_TEST_BROWSER is
// "require", as it is in CI.
func unavailable(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CANARY_TEST_BROWSER") == "require" {
		t.Fatal(what)
	}
	t.Skip(what)
}

// A tab is a headless Chromium with one page open.
type tab struct {
	ctx context.Context

	mu        sync.Mutex
	incidents []string // requests, console messages and exceptions
}

func startChromium(t *testing.T) *tab {
	t.Helper()
	if testing.Short() {
		t.Skip("browser tests don't run with -short")
	}
	path, err := exec.LookPath("chromium")
	if err != nil {
		unavailable(t, "chromium is not on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Even a page that fails these tests can reach nothing but its server.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it won't start as root otherwise
	}
	b := &tab{}
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 8*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	b.ctx, stop = chromedp.NewContext(ctx, chromedp.WithListener(b.record))
	t.Cleanup(stop)
	if err := chromedp.Do(b.ctx); err != nil {
		unavailable(t, "chromium did not start: "+err.Error())
	}
	return b
}

func (b *tab) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Type != network.ResourceTypeDocument && !strings.HasPrefix(e.Request.URL, "data:") {
			b.incidents = append(b.incidents, "request: "+e.Request.URL)
		}
	case *log.EventEntryAdded:
		b.incidents = append(b.incidents, "log: "+e.Entry.Text)
	case *runtime.EventConsoleAPICalled:
		b.incidents = append(b.incidents, "console: "+string(e.Type))
	case *runtime.EventExceptionThrown:
		b.incidents = append(b.incidents, "exception: "+e.ExceptionDetails.Text)
	}
}

// takeIncidents returns what was recorded since the last call.
func (b *tab) takeIncidents() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := slices.Clone(b.incidents)
	b.incidents = nil
	return taken
}

// open serves a page on loopback and shows it. It returns the page's address.
func (b *tab) open(t *testing.T, page string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Errorf("the page asked its server for %s", r.URL)
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, page)
	}))
	t.Cleanup(server.Close)
	b.do(t, chromedp.Navigate(server.URL))
	return server.URL
}

func (b *tab) do(t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// emulate sets the window's width, the medium and the reader's theme.
func (b *tab) emulate(t *testing.T, width int64, medium, theme string) {
	t.Helper()
	b.do(t, chromedp.EmulateViewport(width, 900))
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium, Features: features}); err != nil {
		t.Fatal(err)
	}
}

// evaluate returns the value of a script, which may be a promise.
func evaluate[T any](t *testing.T, b *tab, script string) T {
	t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

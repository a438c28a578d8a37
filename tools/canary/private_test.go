package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

func TestPrivateNamesAreThoseOfEveryReportAndHistory(t *testing.T) {
	e := &env{tempDir: t.TempDir(), home: filepath.Join(t.TempDir(), "ana"), getenv: func(string) string { return "" }}
	report := func(text string) string {
		return narrative.Markdown.Slot("summary", text) + narrative.Stamp{Format: narrative.Markdown}.String()
	}
	notePrivateNames(e, report("A."), &scan.Result{Projects: []string{"/work/moonshot"}, Models: map[string]string{"custom-model-a": "acme-prod"}})
	notePrivateNames(e, report("B."), &scan.Result{Projects: []string{"/work/other"}})

	log := logfile.New("s", time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC))
	log.Cwd = "/work/remembered"
	log.Model = "initech-tuned"
	log.Reply(transcript.Usage{Output: 5}, logfile.Text("Done."))
	opts := new(logFlags).options(e)
	opts.Zone = time.UTC
	_, err := log.Save(opts.Roots[0])
	if err != nil {
		t.Fatal(err)
	}
	_, err = scan.Run(opts)
	if err != nil {
		t.Fatal(err)
	}

	for saved, lost := range map[string]bool{
		report("A."): false, "\uFEFF" + strings.ReplaceAll(report("A."), "\n", "\r\n"): false,
		report(catalog.New("report.title_demo").String()): false, report("Made elsewhere."): true,
	} {
		doc, err := narrative.Open(saved)
		if err != nil {
			t.Fatal(err)
		}
		got, err := noteRules(e, doc, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got.NamesLost != lost {
			t.Errorf("%q: NamesLost = %v", saved, got.NamesLost)
		}
		for _, want := range []string{"/work/moonshot", "acme-prod", "/work/other", "/work/remembered", "initech-tuned", "ana"} {
			if !slices.Contains(got.Private, want) {
				t.Errorf("%q lacks %q", got.Private, want)
			}
		}
	}
}

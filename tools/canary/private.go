package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/scan"
)

// fill has to know the names that a note must not give away. The report can't carry
// them, even hashed, as a guess could then be confirmed. So report leaves them in the
// temporary folder: a run without a history must leave the home folder alone, and the
// client's sandbox lets it write nowhere else.

// namesStore is the same for all of a user's runs, whatever their state folder.
func namesStore(e *env) *history.Store {
	return &history.Store{Fallbacks: history.Fallbacks(fmt.Sprint("names of ", os.Getuid()), e.tempDir)}
}

func namesFile(doc *narrative.Document) string { return fmt.Sprintf("names-%016x", doc.Key()) }

// privateNames returns the projects and private models of a scan.
func privateNames(scanned *scan.Result) []string {
	return slices.Concat(scanned.Projects, slices.Collect(maps.Values(scanned.Models)))
}

// notePrivateNames records the private names of a report.
func notePrivateNames(e *env, rendered string, scanned *scan.Result) {
	doc, err := narrative.Open(rendered)
	if err != nil {
		return // It takes no notes.
	}
	// Other logs can give the same report, which then has the names of both.
	list := "\n" + strings.Join(privateNames(scanned), "\n")
	_ = namesStore(e).Append(namesFile(doc), []byte(list)) // If this fails, fill reads the logs again.
}

// noteRules returns the rules for a report, whose logs may be named. The names of all
// reports and histories count, and the user's own: the model may have seen any of them.
func noteRules(e *env, doc *narrative.Document, logs []string) (narrative.Rules, error) {
	// Containers' accounts name nobody, and their names are everyday words.
	names := slices.DeleteFunc([]string{filepath.Base(e.home)}, func(user string) bool { return user == "node" || user == "runner" })
	store := namesStore(e)
	for _, dir := range store.Copies("") {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			list, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			names = append(names, strings.Split(string(list), "\n")...)
		}
	}
	names = append(names, e.historyStore().Names()...)
	if len(store.Copies(namesFile(doc))) > 0 || doc.Says(catalog.New("report.title_demo")) {
		return narrative.Rules{Private: names}, nil
	}

	// The report's list is gone, so its names are looked up again. Unless its logs were
	// named, the user's own are only a guess, and it is no error that there are none.
	sources := logFlags{Logs: logs, NoHistory: true}
	opts := sources.options(e)
	opts.Zone = time.UTC
	scanned, err := sources.runScan(e, opts)
	if err != nil && len(logs) > 0 {
		return narrative.Rules{}, err
	}
	return narrative.Rules{Private: append(names, privateNames(&scanned)...), NamesLost: len(logs) == 0}, nil
}

// lastPart is filepath.Base for the paths of any system, as logs travel.
func lastPart(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[1+strings.LastIndexAny(path, `/\`):]
}

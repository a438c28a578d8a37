// Package scan reads log folders, on all cores and through their histories,
// into the days of a window. It wires transcript, metric and history together,
// and knows nothing of verdicts or reports.
package scan

import (
	"os"
	"sync"
	"time"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/price"
)

// Options says what to scan.
type Options struct {
	Roots         []string    // log folders, searched to any depth
	HistoryDir    string      // where histories are kept; empty to neither read nor write one
	From, Until   metric.Date // the window, both days included; From is 0 for all
	Zone          *time.Location
	Project       string // if set, only projects whose folder contains it, in any letter case
	IncludeAgents bool
	Prices        price.Table

	// Progress, if set, is called now and then, by one goroutine at a time,
	// with the bytes read and the bytes to read.
	Progress func(done, total int64)
}

// A folder is one root, with its files and its history.
type folder struct {
	files   []*file
	history *history.History
}

// Run scans the logs. The error is a *NoLogsError if there is nothing to report on.
func Run(o Options) (Result, error) {
	var result Result
	folders := find(&o, &result.Input)
	read(unknown(folders), partSize, o.Progress)

	var logs []*history.Log
	var saving sync.WaitGroup
	for _, f := range folders {
		logs = append(logs, f.history.Update(result.Input.account(f.files))...)
		saving.Go(f.history.Close) // It mostly waits for the disk, while the days are summed.
	}
	err := result.sum(logs, &o)
	saving.Wait()
	for _, f := range folders {
		result.Input.Warnings = append(result.Input.Warnings, f.history.Warnings...)
	}
	if in := &result.Input; err == nil && in.Files == 0 && len(logs) == 0 {
		err = &NoLogsError{Roots: o.Roots, Problems: in.Problems, Warnings: in.Warnings}
	}
	return result, err
}

// find lists each root's files and opens its history.
func find(o *Options, in *Input) []folder {
	var folders []folder
	w := walker{seen: map[string]bool{}}
	opened := map[string]bool{}
	for _, root := range o.Roots {
		f, path := folder{history: &history.History{}}, history.Path(o.HistoryDir, root)
		// Opening comes before listing: a file that another run saved in between
		// would pass for deleted. But a folder that was never there gets no history.
		if o.HistoryDir != "" && !opened[path] && (exists(root) || exists(path)) {
			opened[path], f.history = true, history.Open(path)
		}
		f.files = w.list(root)
		inParallel(len(f.files), func() func(int) { return func(i int) { f.files[i].stat() } })
		folders = append(folders, f)
	}
	in.Problems, in.UnreadableFiles = w.problems, len(w.problems)
	return folders
}

// unknown returns the files that no history describes as they are now.
func unknown(folders []folder) []*file {
	var files []*file
	for _, folder := range folders {
		for _, f := range folder.files {
			// If a file can't be read now, what is known of it stands.
			f.log = folder.history.Lookup(f.Key)
			if f.err == nil && (f.log == nil || !f.log.Describes(f.Source)) {
				files = append(files, f)
			}
		}
	}
	return files
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

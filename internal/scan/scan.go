package scan

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"cc-canary/internal/history"
	"cc-canary/internal/metric"
)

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

func (r *Result) sum(logs []*history.Log, o *Options) error {
	calendar := metric.NewCalendar(metric.Selection{
		Zone: o.Zone, From: o.From, Until: o.Until, Project: o.Project, IncludeAgents: o.IncludeAgents,
	})
	distinct := history.Deduplicate(logs)
	clients := map[string]bool{}
	var last *metric.Origin
	add := func(record *metric.Record) {
		if record.Origin != last {
			last, clients[record.Origin.Client] = record.Origin, true
		}
		calendar.Add(record)
	}
	for _, archived := range []bool{false, true} {
		if err := distinct.Each(func(l *history.Log) bool { return l.Archive == archived }, add); err != nil {
			return fmt.Errorf("%w: pass --no-history, or move the files in %s away", err, o.HistoryDir)
		}
		if r.Oldest, r.Newest = calendar.Span(); !archived {
			r.OldestOnDisk = r.Oldest
		}
	}
	for _, l := range logs {
		r.Input.DeletedFiles += l.DeletedFiles
	}
	delete(clients, "")
	r.Input.Repeats, r.Input.Clients = distinct.Repeats, slices.SortedFunc(maps.Keys(clients), metric.CompareClients)
	r.Projects = calendar.Projects()
	r.Days, r.Sessions = calendar.Days()
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

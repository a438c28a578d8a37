// Package scan reads log folders, on all cores and through their histories,
// into the days of a window. It wires transcript, record, history and metric
// together, and knows nothing of verdicts, reports or their wording.
package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/price"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logdir"
)

// Options says what to scan.
type Options struct {
	Roots   []string      // log folders, searched to any depth
	History history.Store // the zero value neither reads nor writes a history

	From, Until   metric.Date // the window, both days included; From is 0 for all
	Zone          *time.Location
	Project       string   // if set, only projects whose folder contains it, in any letter case
	Exclude       []string // the opposite of Project
	IncludeAgents bool
	Prices        price.Table
	RevealModels  bool // private models keep their ids, in place of aliases

	// Deadline, if set, is when to begin no more files. What was read by then is
	// saved, and the error is [ErrUnfinished].
	Deadline time.Time

	// patience is how long a file may take even past the deadline, if not a second. A
	// file can only be read whole, so one that is slow would be begun again for ever.
	patience time.Duration

	// Progress, if set, is called now and then, by one goroutine at a time,
	// with the bytes read and the bytes to read.
	Progress func(done, total int64)

	// Visit, if set, is called by one goroutine with each record of the selected
	// projects, once, whatever its date. path is its log, or empty if that is gone.
	// Visit must not keep the record, its origin or its tally, nor use Prices, to which
	// the scan adds the aliases.
	Visit func(path string, r *record.Record)

	// VisitAll is the same for the records of every project.
	VisitAll func(r *record.Record)
}

// A Result is what a scan found.
type Result struct {
	Days     []metric.Day // the window's active days, oldest first
	Sessions int          // main-thread sessions in the window

	// Earlier is the active days before the window, oldest first. With Days they
	// are the days of a window that has no start.
	Earlier []metric.Day

	// Oldest and Newest are the first and last day with activity, in the window
	// or not, in the projects that were asked for. They are 0 if there is none.
	Oldest, Newest metric.Date

	// OldestOnDisk is the first day of the logs that still exist, or 0. Earlier
	// days come from the history.
	OldestOnDisk metric.Date

	Readings []history.Reading // of the plan's limits, oldest first, whatever the window
	Input    Input

	// The rest is private: for the terminal and the brief, not for a report.
	Projects  []string          // every project's folder, whatever the window and the filter
	Models    map[string]string // the id of each model that has an alias
	Unmatched []string          // rows of the user's prices that name no model that is known
}

// Input says what was read and what was not. It covers all logs, whatever the
// window, and is the same whether or not a history spared reading them again.
type Input struct {
	transcript.Faults // of all files; the names of unknown types are private

	Files           int
	Bytes           int64
	UnreadableFiles int
	Repeats         int64 // replies and prompts logged more than once, and counted once
	DeletedFiles    int   // logs that are gone, and that the history remembers

	// The rest is private.
	Problems []Problem
	Warnings []error  // each a [history.Warning], or a [Problem] with [ErrPostponed]
	Clients  []string // the client versions seen, oldest first
}

// A Problem is a file or folder that could not be read in full.
type Problem struct { //nolint:errname // It stops nothing.
	Path string
	Err  error
}

func (p Problem) Error() string { return p.Path + ": " + p.Err.Error() }

func (p Problem) Unwrap() error { return p.Err }

// ErrUnfinished says that the deadline came first. The next scan goes on from there.
var ErrUnfinished = errors.New("the time ran out before all logs were read")

// NoLogsError says that there are neither logs nor a history of any.
type NoLogsError struct {
	Roots []string
	Input Input // its warnings offer the histories whose folders are gone, as the logs may have moved
}

func (e *NoLogsError) Error() string {
	return "no Claude Code logs (*.jsonl) found in " + strings.Join(e.Roots, ", ")
}

// Run scans the logs. The error is a *NoLogsError if there is nothing to report on.
func Run(o Options) (Result, error) {
	var result Result
	all := collect(&o, &result.Input)
	err := all.recoverMoved()
	var saving sync.WaitGroup
	saving.Go(func() { _ = all.close() }) // It mostly waits for the disk, and leaves a warning if it fails.
	if err == nil {
		err = result.sum(all.contents(), &o)
	}
	saving.Wait()
	err = cmp.Or(err, all.checkFound())
	return result, err
}

// sum adds up the records, each counted once. The visitors take as long as the
// calendar, so they have a walk of their own, on another core.
func (r *Result) sum(contents *history.Contents, o *Options) error {
	selection := metric.Selection{
		Zone: o.Zone, Until: o.Until, Project: o.Project, Exclude: o.Exclude, IncludeAgents: o.IncludeAgents, Prices: o.Prices,
	}
	distinct := history.Deduplicate(contents.Logs())
	var visitors sync.WaitGroup
	defer visitors.Wait()
	if o.Visit != nil || o.VisitAll != nil {
		visitors.Go(func() { o.visit(distinct, &selection) })
	}

	calendar := metric.NewCalendar(selection)
	aliases := price.NewAliases(o.Prices, o.RevealModels)
	err := distinct.Walk(aliases.Of, func(log *history.Log, rec *record.Record) {
		calendar.Add(rec)
		if !log.Archive { // Those come last.
			r.OldestOnDisk = calendar.Oldest
		}
	})
	if err != nil {
		return fmt.Errorf("%w: pass --no-history, or move the files in %s away", err, o.History.Dir)
	}
	for _, archive := range contents.Archives {
		r.Input.DeletedFiles += archive.DeletedFiles
	}
	r.Input.Repeats = distinct.Repeats
	r.Input.Clients = calendar.Clients()
	r.Readings = contents.Readings
	r.Projects = calendar.Projects()
	r.Models = aliases.IDs
	r.Unmatched = aliases.Unmatched()
	r.Oldest, r.Newest = calendar.Oldest, calendar.Newest

	days := calendar.Days()
	start := metric.IndexFrom(days, o.From)
	r.Earlier = days[:start:start]
	r.Days = days[start:]
	r.Sessions = metric.Sessions(r.Days)
	return nil
}

// visit shows the records to the visitors. Models come in the same order as in the
// calendar's walk, and so get the same aliases; that walk also tells of any damage.
func (o *Options) visit(distinct *history.Distinct, selection *metric.Selection) {
	var project string
	selected := selection.Selects(project)
	_ = distinct.Walk(price.NewAliases(price.Table{}, o.RevealModels).Of, func(log *history.Log, r *record.Record) {
		if r.Origin.Project != project {
			project = r.Origin.Project
			selected = selection.Selects(project)
		}
		if o.Visit != nil && selected {
			o.Visit(log.Path, r)
		}
		if o.VisitAll != nil {
			o.VisitAll(r)
		}
	})
}

// Unchanged reports whether every log is as it was when the history was last
// saved, so that a scan would read nothing new. It opens no log, and reads only
// the first bytes of a history.
func Unchanged(o Options) bool {
	var finder logdir.Finder
	return !slices.ContainsFunc(o.Roots, func(root string) bool {
		files := finder.Find(root)
		return len(files) > 0 && !o.History.UpToDate(root, digest(files))
	})
}

// A Transfer says what was exported or imported.
type Transfer struct {
	Replies int64 // in the export, or in the history after an import; each counted once
	Known   int64 // those that the history had before an import
	Input   Input
}

// Export brings the histories up to date, and writes all that they hold to w.
func Export(o Options, w io.Writer) (t Transfer, err error) {
	all := collect(&o, &t.Input)
	err = all.recoverMoved()
	_ = all.close() // The export is whole anyway, and a warning tells.
	err = cmp.Or(err, all.checkFound())
	if err != nil {
		return t, err
	}
	contents := all.contents()
	t.Replies, err = replies(contents)
	return t, errors.Join(err, contents.Encode(w))
}

// Import adds exports to the history of the first log folder that is in use.
// Importing the same replies again changes nothing.
func Import(o Options, exports []history.Contents) (t Transfer, err error) {
	o.History.Patience = 30 * time.Second
	all := collect(&o, &t.Input)
	if len(all.stored) == 0 { // On a new computer the history can come before the first log.
		all.histories[0] = o.History.Open(o.Roots[0])
		all.stored = all.histories[:1]
	}
	t.Known, err = replies(all.contents())
	for i := 0; err == nil && i < len(exports); i++ {
		_, err = all.stored[0].Merge(exports[i])
	}
	if err == nil {
		t.Replies, err = replies(all.contents())
	}
	err = errors.Join(err, all.close())
	return t, err
}

func replies(c *history.Contents) (n int64, err error) {
	err = history.Deduplicate(c.Logs()).Walk(nil, func(_ *history.Log, r *record.Record) { n += r.Tally.Get(record.Replies) })
	return n, err
}

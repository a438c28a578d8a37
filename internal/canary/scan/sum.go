package scan

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// sum fills in the result from the logs' records, each counted once.
func (r *Result) sum(all *collection, o *Options) error {
	selection := metric.Selection{
		Zone: o.Zone, Until: o.Until, Project: o.Project, Exclude: o.Exclude, IncludeAgents: o.IncludeAgents, Prices: o.Prices,
	}
	logs := all.logs()
	distinct := history.Deduplicate(logs)
	var onDisk, remembered []int
	for i, l := range logs {
		r.Input.DeletedFiles += l.DeletedFiles
		if l.Kind == history.Live {
			onDisk = append(onDisk, i)
		} else {
			remembered = append(remembered, i)
		}
	}
	// Visiting takes one core, so it starts when summing is about to leave some idle.
	var visiting errgroup.Group
	startVisiting := sync.OnceFunc(func() {
		if o.Visit != nil {
			visiting.Go(func() error { return visit(all, distinct, &selection, o.Visit) })
		}
	})
	past, pastErr := calendarOf(distinct, remembered, selection, func() {})
	calendar, err := calendarOf(distinct, onDisk, selection, startVisiting)
	startVisiting()
	r.takeDays(calendar, past, o.From)
	r.Input.Repeats = distinct.Repeats
	if err := cmp.Or(err, pastErr, visiting.Wait()); err != nil {
		return fmt.Errorf("%w: pass --no-history, or move the files in %s away", err, o.History.Dir)
	}
	return nil
}

// takeDays fills in the days of the logs that exist, and of the past that has none.
func (r *Result) takeDays(calendar, past *metric.Calendar, from metric.Date) {
	r.OldestOnDisk, _ = calendar.Span()
	calendar.Merge(past)
	r.Oldest, r.Newest = calendar.Span()
	r.Projects = calendar.Projects()
	r.Input.Clients = calendar.Clients()

	days, _ := calendar.Days()
	start := len(days)
	if i := slices.IndexFunc(days, func(d metric.Day) bool { return d.Date >= from }); i >= 0 {
		start = i
	}
	r.Earlier = days[:start:start]
	r.Days = days[start:]
	r.Sessions = metric.Sessions(r.Days)
}

// calendarOf sums the logs with the given indexes, in a calendar for each core. It
// calls almostDone as it starts on the last.
func calendarOf(distinct *history.Distinct, logs []int, selection metric.Selection, almostDone func()) (*metric.Calendar, error) {
	var mu sync.Mutex
	var calendars []*metric.Calendar
	errs := make([]error, len(logs))
	inParallel(len(logs), func() func(int) {
		own := metric.NewCalendar(selection)
		reader := distinct.Reader()
		mu.Lock()
		defer mu.Unlock()
		calendars = append(calendars, own)
		return func(i int) {
			if i == len(logs)-1 {
				almostDone()
			}
			errs[i] = reader.Each(logs[i], own.Add)
		}
	})
	all := metric.NewCalendar(selection)
	for _, calendar := range calendars {
		all.Merge(calendar)
	}
	return all, cmp.Or(errs...)
}

// visit calls use as [Options.Visit] says.
func visit(all *collection, distinct *history.Distinct, selection *metric.Selection, use func(string, *record.Record)) error {
	var files []*file // those that have a log, which are in the order of the live logs
	for _, folder := range all.folders {
		for i := range folder.files {
			if f := &folder.files[i]; f.log != nil {
				files = append(files, f)
			}
		}
	}
	var origin *record.Origin
	var selected bool
	reader := distinct.Reader()
	for i, l := range all.logs() {
		var path string
		if len(files) > 0 && files[0].log == l {
			path = files[0].Path()
			files = files[1:]
		}
		err := reader.Each(i, func(r *record.Record) {
			if origin == nil || r.Origin.Project != origin.Project {
				origin = r.Origin
				selected = selection.Selects(origin.Project)
			}
			if selected {
				use(path, r)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

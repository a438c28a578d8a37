package scan

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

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
	calendar, err := calendarOf(distinct, onDisk, selection)
	past, pastErr := calendarOf(distinct, remembered, selection)
	if err := cmp.Or(err, pastErr); err != nil {
		return fmt.Errorf("%w: pass --no-history, or move the files in %s away", err, o.History.Dir)
	}
	r.OldestOnDisk, _ = calendar.Span()
	calendar.Merge(past)
	r.Oldest, r.Newest = calendar.Span()
	r.Projects = calendar.Projects()
	r.Input.Clients = calendar.Clients()
	r.Input.Repeats = distinct.Repeats

	days, _ := calendar.Days()
	start := len(days)
	if i := slices.IndexFunc(days, func(d metric.Day) bool { return d.Date >= o.From }); i >= 0 {
		start = i
	}
	r.Earlier, r.Days = days[:start:start], days[start:]
	r.Sessions = metric.Sessions(r.Days)

	if o.Visit == nil {
		return nil
	}
	return visit(all, distinct, &selection, o.Visit)
}

// calendarOf sums the logs with the given indexes, in a calendar for each core.
func calendarOf(distinct *history.Distinct, logs []int, selection metric.Selection) (*metric.Calendar, error) {
	var mu sync.Mutex
	var calendars []*metric.Calendar
	errs := make([]error, len(logs))
	inParallel(len(logs), func() func(int) {
		own := metric.NewCalendar(selection)
		reader := distinct.Reader()
		mu.Lock()
		defer mu.Unlock()
		calendars = append(calendars, own)
		return func(i int) { errs[i] = reader.Each(logs[i], own.Add) }
	})
	all := metric.NewCalendar(selection)
	for _, calendar := range calendars {
		all.Merge(calendar)
	}
	return all, cmp.Or(errs...)
}

// visit calls f as [Options.Visit] says.
func visit(all *collection, distinct *history.Distinct, selection *metric.Selection, f func(string, *record.Record)) error {
	files := map[*history.Log]*file{}
	for _, folder := range all.folders {
		for i := range folder.files {
			files[folder.files[i].log] = &folder.files[i]
		}
	}
	var origin *record.Origin
	var selected bool
	reader := distinct.Reader()
	for i, l := range all.logs() {
		var path string
		if file := files[l]; file != nil {
			path = file.Path()
		}
		err := reader.Each(i, func(r *record.Record) {
			if origin == nil || r.Origin.Project != origin.Project {
				origin = r.Origin
				selected = selection.Selects(origin.Project)
			}
			if selected {
				f(path, r)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

package scan

import (
	"cmp"
	"fmt"
	"sync"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
)

// sum fills in the result from the logs' records, each counted once.
func (r *Result) sum(logs []*history.Log, o *Options) error {
	selection := metric.Selection{
		Zone: o.Zone, From: o.From, Until: o.Until, Project: o.Project, IncludeAgents: o.IncludeAgents, Prices: o.Prices,
	}
	distinct := history.Deduplicate(logs)
	var onDisk, archives []int
	for i, l := range logs {
		if r.Input.DeletedFiles += l.DeletedFiles; l.Archive {
			archives = append(archives, i)
		} else {
			onDisk = append(onDisk, i)
		}
	}
	calendar, err := calendarOf(distinct, onDisk, selection)
	archived, archiveErr := calendarOf(distinct, archives, selection)
	if err := cmp.Or(err, archiveErr); err != nil {
		return fmt.Errorf("%w: pass --no-history, or move the files in %s away", err, o.HistoryDir)
	}
	r.OldestOnDisk, _ = calendar.Span()
	calendar.Merge(archived)
	r.Oldest, r.Newest = calendar.Span()
	r.Input.Repeats, r.Input.Clients, r.Projects = distinct.Repeats, calendar.Clients(), calendar.Projects()
	r.Days, r.Sessions = calendar.Days()
	return nil
}

// calendarOf sums the logs with the given indexes, in a calendar for each core.
func calendarOf(distinct *history.Distinct, logs []int, selection metric.Selection) (*metric.Calendar, error) {
	var mu sync.Mutex
	var calendars []*metric.Calendar
	errs := make([]error, len(logs))
	inParallel(len(logs), func() func(int) {
		own := metric.NewCalendar(selection)
		mu.Lock()
		defer mu.Unlock()
		calendars = append(calendars, own)
		return func(i int) { errs[i] = distinct.EachOf(logs[i], own.Add) }
	})
	all := metric.NewCalendar(selection)
	for _, calendar := range calendars {
		all.Merge(calendar)
	}
	return all, cmp.Or(errs...)
}

package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/quota"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/transcript"
)

// statusLine prints where the last check left things, and the plan's meters. It runs after
// every reply, so it reads only the ends of files.
func (c *checkCmd) statusLine(e *env) error {
	s, err := c.resolve(e, c.Window)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(e.stdout, c.Lang.resolve(e).Say(withMeters(e, &s.scan, c.standing(e, s))))
	return err
}

// withMeters saves the readings that the client gives a status line, and adds them to line.
// Whatever is missing or damaged is passed over: the next reply brings another reading.
func withMeters(e *env, opts *scan.Options, line catalog.Message) catalog.Message {
	status := readStatus(e.stdin)
	if len(status.Meters) == 0 {
		return line
	}
	readings := status.Readings(lastReply(status.Transcript))
	recent := recentReadings(opts)
	if keepsReadings(opts) {
		dated := slices.DeleteFunc(slices.Clone(readings), func(r history.Reading) bool { return !quota.Dated(r) })
		err := opts.History.AddReadings(opts.Roots[0], dated...)
		if err != nil {
			e.warn("the meters can't be recorded: %v", err)
		}
	}
	for _, r := range readings {
		meter := catalog.New("quota.meter."+r.Limit, "used", catalog.WholePercent(r.Percent/100))
		full, ok := quota.Full(r, recent)
		// Once that time has passed with the limit still open, the pace was not kept.
		if ok && (e.now.Before(full) || e.now.Unix() >= r.Resets) {
			full = full.In(opts.Zone)
			when := catalog.Plain(full.Format("15:04"))
			if r.Limit == quota.SevenDay {
				when = catalog.New("quota.time", "date", catalog.ShortDate(full), "time", when)
			}
			meter = catalog.New("quota.meter.full", "meter", meter, "time", when)
		}
		line = catalog.New("quota.meter.join", "line", line, "meter", meter)
	}
	return line
}

// readStatus decodes the client's input. It waits neither for a terminal, nor for long
// for a pipe that some other caller has left open.
func readStatus(stdin io.Reader) quota.Status {
	if isTerminal(stdin) {
		return quota.Status{}
	}
	decoded := make(chan quota.Status, 1)
	go func() {
		var status quota.Status
		err := json.NewDecoder(io.LimitReader(stdin, 1<<20)).Decode(&status)
		if err != nil {
			status = quota.Status{}
		}
		decoded <- status
	}()
	select {
	case status := <-decoded:
		return status
	case <-time.After(500 * time.Millisecond):
		return quota.Status{}
	}
}

// lastReply returns the time of the last reply in a log, or zero if there is none near its end.
func lastReply(path string) (last time.Time) {
	const furthest = 4 << 20 // so that the time it takes has a bound
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return last
	}
	file, err := os.Open(path)
	if err != nil {
		return last
	}
	defer file.Close() //nolint:errcheck // It was only read.
	to := info.Size()
	for back := int64(16 << 10); last.IsZero() && to > 0 && back <= furthest; back *= 4 {
		from := max(0, info.Size()-back)
		_ = transcript.ReadRange(file, from, to, func(e *transcript.Event) {
			if e.Kind == transcript.Reply && e.Time.After(last) {
				last = e.Time
			}
		})
		to = from
	}
	return last
}

// describeReadings says for doctor whether the status line has recorded anything.
func describeReadings(opts *scan.Options) catalog.Message {
	recent := history.MergeReadings(recentReadings(opts))
	if len(recent) == 0 {
		return catalog.New("quota.doctor.none")
	}
	return catalog.New("quota.doctor.last", "time", time.Unix(recent[len(recent)-1].Seconds, 0).Format(time.DateTime))
}

// keepsReadings reports whether there is a history for readings to go into.
func keepsReadings(opts *scan.Options) bool { return opts.History.Dir != "" && len(opts.Roots) > 0 }

func recentReadings(opts *scan.Options) []history.Reading {
	if !keepsReadings(opts) {
		return nil
	}
	return opts.History.RecentReadings(opts.Roots[0])
}

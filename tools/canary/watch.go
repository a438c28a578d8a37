package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/news"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/canary/spend"
)

// readingTime is how long a check may keep a session waiting for new logs to be
// read. The next check goes on from where it stopped.
const readingTime = 2 * time.Second

// A watch runs the checks of one scope, each with the memory of the one before.
type watch struct {
	env    *env
	flags  *logFlags
	scope  scope
	window window

	patient bool // wait for another check to end, and read to the end of the logs
	unseen  bool // only save the history
}

// memoryPath returns the file of the scope's memory, or "" if none is kept.
func (w *watch) memoryPath() string {
	dir := history.Dir(w.env.getenv, w.env.home)
	if dir == "" || w.flags.NoHistory {
		return ""
	}
	opts := &w.scope.scan
	return news.Path(dir, fmt.Sprintf("%q %q %q %q", w.flags.Logs, w.env.getenv("CLAUDE_CONFIG_DIR"), opts.Project, opts.Exclude))
}

// check returns the news, and the memory as it is afterwards: without a verdict if
// the check came to none.
func (w *watch) check() (memory news.Memory, items []news.Item, err error) {
	path := w.memoryPath()
	if path == "" {
		items, err = w.look(&memory)
		return memory, items, err
	}

	// Of two sessions that start together, one tells the news. Where the folder
	// can't be written there is no lock, and saving says so.
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	defer lock.Close() //nolint:errcheck // the process is about to end
	if w.patient {
		_ = lock.Lock()
	} else if locked, err := lock.TryLock(); err == nil && !locked {
		return memory, nil, nil
	}

	memory, damage := news.Load(path)
	if errors.Is(damage, news.ErrNewer) {
		return memory, nil, damage
	}
	if memory.Failure == "" && memory.Inputs == w.inputs() && scan.Unchanged(w.scope.scan) {
		return memory, nil, nil
	}
	items, err = w.look(&memory)
	return memory, items, cmp.Or(err, damage, memory.Save(path))
}

// inputs returns a digest of what a verdict depends on, given that the history is up to date.
func (w *watch) inputs() string {
	opts := &w.scope.scan
	digest := xxhash.New()
	fmt.Fprint(digest, version, w.window, w.scope.zoneName)
	// A day without work moves the window, and so perhaps the verdict, but brings no news.
	if w.patient || opts.Until != w.scope.today {
		fmt.Fprint(digest, opts.Until)
	}
	for _, root := range opts.Roots {
		if info, err := os.Stat(history.Path(opts.History.Dir, root)); err == nil {
			fmt.Fprint(digest, info.Size(), info.ModTime().UnixNano())
		}
	}
	return strconv.FormatUint(digest.Sum64(), 16)
}

// look saves the history, and brings the memory up to date.
func (w *watch) look(memory *news.Memory) (items []news.Item, err error) {
	memory.Failure = ""
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("canary has a fault: %v", p)
		}
		if err != nil {
			memory.Failure = err.Error()
			memory.Verdict = ""
		}
	}()

	var ledger spend.Ledger
	opts := w.scope.scan
	opts.History.Unattended = true
	opts.Visit = func(_ string, r *record.Record) { ledger.Add(r) }
	if !w.patient && opts.History.Dir != "" {
		opts.Deadline = w.env.now.Add(readingTime)
	}
	scanned, err := w.flags.runScan(w.env, opts)
	if err != nil || w.unseen {
		return nil, err
	}

	from, until := w.scope.days(&scanned, date(opts.Until))
	result := analyze(&scanned, from, until, 0)
	days := slices.Concat(scanned.Earlier, scanned.Days)
	items = memory.Told.Update(news.Look{
		Days:   days,
		Result: &result,
		Jump:   ledger.Jump(spendOptions(&opts)),
	})
	memory.Checked = w.env.now
	memory.Verdict = result.Verdict
	memory.Open = memory.Told.Open(days)
	memory.Inputs = w.inputs()
	if warnings := scanned.Input.Warnings; len(warnings) > 0 {
		memory.Failure = warnings[0].String()
	}
	return items, nil
}

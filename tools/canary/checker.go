package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/check"
	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/quota"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/transcript/logdir"
)

// readingTime is how long a check may keep a session waiting for new logs to be
// read. The next check goes on from where it stopped.
var readingTime = 2 * time.Second

// stateName returns the name of the file in which the checks of some logs and projects keep
// their state, or "" if none is kept.
func stateName(e *env, flags *logFlags, opts *scan.Options) string {
	if e.historyStore().Dir == "" || flags.NoHistory || len(opts.Roots) == 0 {
		return ""
	}
	// The first of the user's own folders stands for all: a session may have it in
	// CLAUDE_CONFIG_DIR, where cron and the status line find it by default.
	var folders []string
	for _, root := range opts.Roots[:max(1, len(flags.Logs))] {
		folders = append(folders, logdir.Physical(root))
	}
	return "check-" + check.Digest(fmt.Sprintf("%q %s", folders, projectsKey(opts))) + ".json"
}

// projectsKey tells one choice of projects from another.
func projectsKey(opts *scan.Options) string { return fmt.Sprintf("%q %q", opts.Project, opts.Exclude) }

// lastCheck returns the state that the last check left under a name.
func lastCheck(e *env, name string) (check.State, error) {
	if name == "" {
		return check.State{}, nil
	}
	return check.Load(e.historyStore().Latest(name))
}

// check returns the news, and the state as it is afterwards: without a verdict if
// the check came to none.
func (c *checkCmd) check(e *env, s *scope) (state check.State, items []check.Item, err error) {
	name := stateName(e, &c.Sources, &s.scan)
	if name == "" {
		return c.look(e, s, &state)
	}

	// Of two sessions that start together, one tells the news. Where the folder
	// can't be written there is no lock, and both may.
	store := e.historyStore()
	_ = os.MkdirAll(store.Dir, 0o700)
	lock := flock.New(filepath.Join(store.Dir, name+".lock"), flock.SetPermissions(0o600))
	defer lock.Close() //nolint:errcheck // the process is about to end
	if c.needsVerdict() {
		_ = lock.Lock()
	}
	locked, err := lock.TryLock()
	if err == nil && !locked {
		return state, nil, nil
	}

	kept, damage := lastCheck(e, name)
	if errors.Is(damage, check.ErrNewer) || kept.Failure == "" && kept.Inputs == c.inputs(s) && scan.Unchanged(s.scan) {
		return kept, nil, damage
	}
	state, items, err = c.look(e, s, &kept)
	return state, items, cmp.Or(err, damage, store.Keep(name, kept.Save))
}

// inputs returns a digest of what a verdict depends on, given that the history is up to date.
func (c *checkCmd) inputs(s *scope) string {
	inputs := []any{version, c.Window, s.zoneName}
	// A day without work moves the window, and so perhaps the verdict, but brings no news.
	if c.needsVerdict() || s.scan.Until != s.today {
		inputs = append(inputs, s.scan.Until)
	}
	for _, root := range s.scan.Roots {
		info, err := os.Stat(history.Path(s.scan.History.Dir, root))
		if err == nil {
			inputs = append(inputs, info.Size(), info.ModTime().UnixNano())
		}
	}
	return check.Digest(fmt.Sprint(inputs))
}

// look saves the history, brings the kept state up to date, and returns the state at the window's end
// and the news. A look at the past changes neither the status line nor what the next session is told.
func (c *checkCmd) look(e *env, s *scope, kept *check.State) (state check.State, items []check.Item, err error) {
	defer func() {
		p := recover()
		if p != nil {
			err = fmt.Errorf("canary has a fault: %v", p)
		}
		if err != nil {
			kept.Failure = err.Error()
			kept.Verdict = ""
			state = *kept
		}
	}()

	var timeline spend.Timeline
	var usage quota.Usage
	opts := s.scan
	opts.VisitAll = usage.Add
	opts.History.Unattended = true
	opts.Visit = func(_ string, r *record.Record) { timeline.Add(r) }
	if !c.needsVerdict() && opts.History.Dir != "" {
		opts.Deadline = e.now.Add(readingTime)
	}
	scanned, err := c.Sources.runScan(e, opts)
	// A script's session has nobody to read the news, which must wait for one that has.
	if err != nil || c.Hook && strings.HasPrefix(e.getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk") {
		kept.Failure = ""
		return *kept, nil, err
	}
	if scanned.Newest == 0 && scanned.Input.UnreadableFiles > 0 {
		return state, nil, errors.New("no work was found, and not all logs can be read: canary doctor says why")
	}

	look := check.Look{Result: new(analyze(&scanned, 0)), Jump: timeline.Jump(spendOptions(&opts))}
	if len(scanned.Readings) > 0 {
		look.Limits = usage.Summarize(scanned.Readings, spendOptions(&opts), nil).Changes()
	}
	current := kept
	past := scanned.Newest > opts.Until
	if past {
		current = &check.State{Told: kept.ToldOfPast}
	} else if opts.History.Dir != "" {
		kept.Follow(opts.History.Dir, logdir.Physical(opts.Roots[0]), projectsKey(&opts), slices.Concat(scanned.Earlier, scanned.Days))
	}
	items = current.Update(look)
	if past {
		kept.ToldOfPast = current.Told
	}
	current.Checked = e.now
	current.Inputs = c.inputs(s)
	current.Failure = catalog.FirstOf(describeAll(scanned.Input.Warnings)...).String()
	return *current, items, nil
}

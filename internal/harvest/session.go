package harvest

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/material"
	"cc-canary/internal/transcript/logdir"
)

// sessionVariable names the session in whose shell the helper runs.
const sessionVariable = "CLAUDE_CODE_SESSION_ID"

// conversation reads the log at file, or else that of the session we run in.
// Without one it is empty, and the user is told.
func (p preparer) conversation(file string) material.Conversation {
	const without = "No transcript was found (%s), so the harvest goes on with the changes alone. --transcript FILE names one."
	session := p.env.Getenv(sessionVariable)
	logs := []string{p.env.abs(file)}
	_, err := os.Stat(logs[0])
	switch {
	case file != "" && err != nil:
		p.warn(without, err)
		return material.Conversation{}
	case file != "":
	case session == "":
		p.warn(without, "this is not a Claude Code session")
		return material.Conversation{}
	default:
		logs = p.logsOf(session)
	}
	if len(logs) == 0 {
		p.warn(without, "session "+session+" has no log")
		return material.Conversation{}
	}
	c, err := material.ReadConversation(logs...)
	p.warnOfFaults(logs[0], &c, err)
	if len(c.Faults.Unknown) > 0 {
		p.warn("The transcript has entries of unknown types, which were left out: %s", strings.Join(slices.Sorted(maps.Keys(c.Faults.Unknown)), ", "))
	}
	return c
}

func (p preparer) warnOfFaults(log string, c *material.Conversation, err error) {
	if err != nil {
		p.warn("The transcript %s could not be read to its end: %v", log, err)
	}
	bad := c.Faults.Damaged + c.Faults.Oversized
	if bad > 0 {
		p.warn("%d of the transcript's %d lines could not be read, first line %d of %s.", bad, c.Faults.Lines, c.Faults.FirstBad, log)
	}
}

// logsOf returns the logs of a session, the largest first. One that entered a worktree
// can have two. The name of a log's folder can't be worked out, as the client derives it
// from where the session was.
func (p preparer) logsOf(session string) (logs []string) {
	sizes := map[string]int64{}
	for _, root := range logdir.Roots(p.env.Getenv, p.env.home()) {
		folders, _ := os.ReadDir(root) // most roots do not exist
		for _, folder := range folders {
			log := filepath.Join(root, folder.Name(), filepath.Base(session)+".jsonl")
			info, err := os.Stat(log)
			if err == nil {
				sizes[log] = info.Size()
				logs = append(logs, log)
			}
		}
	}
	slices.SortStableFunc(logs, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	return logs
}

// earlierTalk returns what was said about this repository since the given time in
// other sessions than ours, the oldest session first.
func (p preparer) earlierTalk(ctx context.Context, since time.Time) ([]material.Item, error) {
	g := p.repo.Batch(ctx)
	worktrees := g.Worktrees("")
	checkouts := append(material.Checkouts{p.repo.Root, p.mainRoot}, worktrees...)
	current := p.env.Getenv(sessionVariable) + ".jsonl"
	var sessions []material.Conversation
	var finder logdir.Finder
	for _, root := range logdir.Roots(p.env.Getenv, p.env.home()) {
		for _, file := range finder.Find(root) {
			if file.Subagent() || filepath.Base(file.Path) == current || file.Err == nil && file.Modified < since.UnixNano() {
				continue
			}
			if file.Err != nil {
				p.warn("The log %s is left out: %v", file.Path, file.Err)
				continue
			}
			c, err := material.ReadEarlier(file.Path, checkouts, since)
			if len(c.Items) > 0 || err != nil {
				p.warnOfFaults(file.Path, &c, err)
				sessions = append(sessions, c)
			}
		}
	}
	for _, problem := range finder.Problems {
		p.warn("Some logs may be missing: %v", problem)
	}
	slices.SortStableFunc(sessions, func(a, b material.Conversation) int { return a.Start.Compare(b.Start) })
	var items []material.Item
	for _, c := range sessions {
		items = append(items, c.Items...)
	}
	return items, g.Err()
}

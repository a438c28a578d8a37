package harvest

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/transcript/logdir"
)

// sessionVariable names the session in whose shell the helper runs.
const sessionVariable = "CLAUDE_CODE_SESSION_ID"

// readConversation reads the log that the user named, or else that of the session we
// run in. Without one the conversation is empty, and the user is told.
func (p *preparer) readConversation() {
	logs, err := p.logs()
	if err != nil {
		p.warn("No transcript was found (%s), so the harvest goes on with the changes alone. --transcript FILE names one.", err)
		return
	}
	p.talk, err = material.ReadConversation(logs...)
	p.warnOfFaults(logs[0], &p.talk, err)
	if len(p.talk.Faults.Unknown) > 0 {
		p.warn("The transcript has entries of unknown types, which were left out: %s", strings.Join(slices.Sorted(maps.Keys(p.talk.Faults.Unknown)), ", "))
	}
}

func (p *preparer) warnOfFaults(log string, c *material.Conversation, err error) {
	if err != nil {
		p.warn("The transcript %s could not be read to its end: %v", log, err)
	}
	bad := c.Faults.Damaged + c.Faults.Oversized
	if bad > 0 {
		p.warn("%d of the transcript's %d lines could not be read, first line %d of %s.", bad, c.Faults.Lines, c.Faults.FirstBad, log)
	}
}

// logs returns the logs of the session, the largest first. One that entered a worktree
// can have two. The name of a log's folder can't be worked out, as the client derives it
// from where the session was.
func (p *preparer) logs() (logs []string, err error) {
	session := p.env.Getenv(sessionVariable)
	switch {
	case p.opts.Transcript != "":
		_, err = os.Stat(p.env.abs(p.opts.Transcript))
		return []string{p.env.abs(p.opts.Transcript)}, err
	case session == "":
		return nil, errors.New("this is not a Claude Code session")
	}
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
	if logs == nil {
		return nil, errors.New("session " + session + " has no log")
	}
	slices.SortStableFunc(logs, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	return logs, nil
}

// earlierTalk returns what was said about this repository since the given time in
// other sessions than ours, the oldest session first.
func (p *preparer) earlierTalk(g *git.Batch, since time.Time) (items []material.Item) {
	checkouts := append(material.Checkouts{p.repo.Root, p.mainRoot}, g.Worktrees("")...)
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
	for _, c := range sessions {
		items = append(items, c.Items...)
	}
	return items
}

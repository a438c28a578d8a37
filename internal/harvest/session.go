package harvest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/harvest/material"
	"cc-canary/internal/transcript"
)

// conversation reads the log at file, or else that of the session we run in.
// Without one it is empty, and the user is told.
func (p *Project) conversation(file string) (c material.Conversation) {
	const without = "No transcript was found (%s), so the harvest goes on with the changes alone. --transcript FILE names one."
	if file != "" {
		file = p.env.abs(file)
	} else if session := p.env.Getenv("CLAUDE_CODE_SESSION_ID"); session == "" {
		p.warn(without, "this is not a Claude Code session")
		return c
	} else {
		file = p.findLog(session)
		if file == "" {
			p.warn(without, "session "+session+" has no log")
			return c
		}
	}
	log, err := os.Open(file)
	if err != nil {
		p.warn(without, err)
		return c
	}
	defer log.Close() //nolint:errcheck // it was only read
	c, err = material.ReadConversation(log)
	if err != nil {
		p.warn("The transcript %s could not be read to its end: %v", file, err)
	}
	if bad := c.Faults.Damaged + c.Faults.Oversized; bad > 0 {
		p.warn("%d of the transcript's %d lines could not be read, first line %d.", bad, c.Faults.Lines, c.Faults.FirstBad)
	}
	if len(c.Faults.Unknown) > 0 {
		p.warn("The transcript has entries of unknown types, which were left out: %s", strings.Join(slices.Sorted(maps.Keys(c.Faults.Unknown)), ", "))
	}
	return c
}

// findLog returns the log of a session, or "". The name of its folder can't be
// worked out, as the client derives it from where the session began.
func (p *Project) findLog(session string) string {
	for _, root := range transcript.Roots(p.env.Getenv("CLAUDE_CONFIG_DIR"), p.env.home()) {
		folders, _ := os.ReadDir(root) // most roots do not exist
		for _, folder := range folders {
			file := filepath.Join(root, folder.Name(), filepath.Base(session)+".jsonl")
			if _, err := os.Stat(file); err == nil {
				return file
			}
		}
	}
	return ""
}

// agentType returns the kind of subagent that plays a role: the project's own
// if it defines one. The client looks where it runs, not in --worktree.
func (p *Project) agentType(role string) string {
	for dir := p.env.Dir; ; dir = filepath.Dir(dir) {
		text, _ := os.ReadFile(filepath.Join(dir, ".claude", "agents", role+".md"))
		for line := range strings.Lines(string(text)) {
			if name, ok := strings.CutPrefix(line, "name:"); ok && strings.Trim(name, " \"'\r\n") == role {
				return role
			}
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			return "general-purpose"
		}
	}
}

package harvest

import (
	"context"
	"path/filepath"

	"cc-canary/internal/claudesettings"
	"cc-canary/internal/harvest/hook"
)

// A Setup is the state of the project's hooks after a change was asked for.
type Setup struct {
	File       string // the settings that hold them
	On         bool
	Changed    bool
	Allowed    bool   // the settings let the skill run its helper unasked
	Exposed    bool   // git doesn't ignore the file, which names a path on this computer
	DisabledBy string // the settings whose disableAllHooks keeps them from running
}

// AddHooks has the project's sessions run program for their notes. With allow,
// they may also run it without asking the user.
func (p *Project) AddHooks(ctx context.Context, program claudesettings.Program, allow bool) (Setup, error) {
	s := Setup{File: claudesettings.LocalSettings(p.repo.Root), On: true, DisabledBy: hooksDisabledBy(p)}
	entries := []claudesettings.Entry{hook.Wiring()}
	rules, err := claudesettings.Find(s.File, hook.Permission())
	s.Allowed = allow || err == nil && rules != "" // Add reports the error
	if s.Allowed {
		entries = append(entries, hook.Permission())
	}
	s.Changed, err = claudesettings.Add(s.File, program, entries...)
	// Git refuses to look behind a linked folder, and then can't commit the file either.
	g := p.repo.Batch(ctx)
	s.Exposed = !g.Ignored(filepath.ToSlash(claudesettings.LocalSettings(""))) && g.Err() == nil
	return s, err
}

// RemoveHooks undoes AddHooks.
func (p *Project) RemoveHooks() (Setup, error) {
	file := claudesettings.LocalSettings(p.repo.Root)
	changed, err := claudesettings.Remove(file, hook.Wiring(), hook.Permission())
	return Setup{File: file, Changed: changed}, err
}

// HasHooks reports whether the user has set the hooks up here, by setup or with the plugin.
func (p *Project) HasHooks() bool {
	return p.hookRecords().Serves(p.env.Getenv(sessionVariable)) ||
		len(hook.Wiring().Events(claudesettings.LocalSettings(p.mainRoot))) > 0 ||
		len(hook.Wiring().Events(claudesettings.LocalSettings(p.dir))) > 0
}

func (p *Project) hookRecords() hook.Records { return hook.Records{Dir: p.ledger.Dir} }

func hooksDisabledBy(p *Project) string {
	local := claudesettings.LocalSettings(p.repo.Root)
	user := claudesettings.UserSettings(p.env.Getenv("CLAUDE_CONFIG_DIR"), p.env.home())
	return claudesettings.HooksDisabled(user, filepath.Join(filepath.Dir(local), "settings.json"), local)
}

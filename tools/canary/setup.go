package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"cc-canary/internal/canary/news"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/client"
)

type setupCmd struct {
	Remove bool `xor:"action" help:"Take the hook out again."`
	// Each version of a plugin has a folder of its own, so its manifest runs this.
	Follow bool `xor:"action" hidden:"" help:"If there is a hook, point it at this copy of canary, in silence."`

	langFlag `embed:""`
}

// Help returns the long help.
func (*setupCmd) Help() string {
	return "The hook goes into your own settings.json, for all projects. The rest of that file stays as it is."
}

// checkHook returns the hook that runs a check, in the given language or else the locale's.
func checkHook(lang language) client.Hook {
	hook := client.Hook{Helper: "canary", Args: []string{"check", "--hook"}, Triggers: []client.Trigger{{Event: "SessionStart"}}}
	if lang.given != nil {
		hook.Options = []string{"--lang=" + lang.given.Tag()}
	}
	return hook
}

// settingsPath returns the user's settings file.
func (e *env) settingsPath() (string, error) {
	// Canary takes a list of folders there, of which the client's own is the first.
	dir := e.getenv("CLAUDE_CONFIG_DIR")
	if _, err := os.Stat(dir); err != nil {
		dir, _, _ = strings.Cut(dir, ",")
	}
	if dir == "" && e.home == "" {
		return "", errors.New("there is no home folder to find Claude Code's settings in: set CLAUDE_CONFIG_DIR")
	}
	return client.UserSettings(dir, e.home), nil
}

// Run edits the settings.
func (c *setupCmd) Run(e *env) error {
	path, err := e.settingsPath()
	if err != nil {
		return err
	}
	outcome, err := c.apply(path)
	if err != nil || outcome.IsZero() {
		return err
	}
	_, err = fmt.Fprintln(e.stdout, c.Lang.resolve(e).Say(outcome))
	return err
}

func (c *setupCmd) apply(path string) (text.Message, error) {
	hook := checkHook(c.Lang)
	if c.Remove {
		changed, err := hook.Remove(path)
		if changed {
			return text.New("setup.removed", "path", path), err
		}
		return text.New("setup.absent", "path", path), err
	}
	program, err := client.Self(os.Args[0])
	if err != nil {
		return text.Message{}, fmt.Errorf("can't tell where this helper is: %w; run it by its full path", err)
	}
	if c.Follow {
		return text.Message{}, hook.Follow(path, program)
	}
	changed, err := hook.Add(path, program)
	if changed {
		return text.New("setup.added", "path", path), err
	}
	return text.New("setup.present", "path", path), err
}

// describeCheck says for doctor whether the check is set up, and how the last one went.
func describeCheck(e *env, flags *logFlags) []text.Message {
	var command string
	path, err := e.settingsPath()
	if err == nil {
		command, err = checkHook(language{}).Command(path)
	}
	lines := []text.Message{text.New("doctor.check.off")}
	if err != nil {
		lines[0] = text.Plain(err.Error())
	} else if command != "" {
		lines[0] = text.New("doctor.check.on", "path", path, "command", command)
	}

	w := watch{env: e, flags: flags}
	memory, err := news.Load(w.memoryPath())
	if err != nil {
		memory.Failure = err.Error()
	}
	if memory.Verdict != "" {
		verdict := report.NewVerdict(memory.Verdict).Label
		lines = append(lines, text.New("doctor.check.last", "verdict", verdict, "time", memory.Checked.Format(time.DateTime)))
	}
	if memory.Failure != "" {
		lines = append(lines, text.New("doctor.check.failure", "reason", memory.Failure))
	}
	return lines
}

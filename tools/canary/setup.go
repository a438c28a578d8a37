package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/claudesettings"
	"cc-canary/internal/transcript/logdir"
)

type setupCmd struct {
	StatusLine bool `xor:"line" help:"Also show your plan's meters in the status line, below your own, and record them for quota."`
	Allow      bool `xor:"allow" help:"Also let the skills run this helper unasked, which auto mode otherwise does not."`
	Remove     bool `xor:"action,line,allow" help:"Take out all that setup put in."`
	// Each version of a plugin has a folder of its own, so its manifest runs this.
	Follow bool `xor:"action,line,allow" hidden:"" help:"Point what setup put in at this copy of canary, in silence."`

	langFlag `embed:""`
}

// Help returns the long help.
func (*setupCmd) Help() string {
	return "The hook goes into your own settings.json, for all projects. The rest of that file stays as it is."
}

// entries returns what setup can install. The commands speak the given language, or else the locale's.
func entries(lang language) (claudesettings.Hook, claudesettings.StatusLine, claudesettings.Permission) {
	check := func(flag string) claudesettings.Command {
		command := claudesettings.Command{Helper: "canary", Args: []string{"check", flag}}
		if lang.given != nil {
			command.Options = []string{"--lang=" + lang.given.Tag()}
		}
		return command
	}
	return claudesettings.Hook{Command: check("--hook"), Triggers: []claudesettings.Trigger{{Event: "SessionStart"}}},
		claudesettings.StatusLine{Command: check("--status")},
		claudesettings.Permission{Helper: "canary", Skills: []string{"cc-canary", "cc-canary-html"}}
}

// settingsPath returns the user's settings file.
func (e *env) settingsPath() (string, error) {
	// CLAUDE_CONFIG_DIR may list several folders, of which the client's own is the first.
	roots := logdir.Roots(e.getenv, e.home)
	if len(roots) == 0 {
		return "", errors.New("there is no home folder to find Claude Code's settings in: set CLAUDE_CONFIG_DIR")
	}
	return claudesettings.UserSettings(filepath.Dir(roots[0]), e.home), nil
}

// Run edits the settings.
func (c *setupCmd) Run(e *env) error {
	path, err := e.settingsPath()
	if err != nil {
		return err
	}
	// A failure after one entry has gone in must not hide that it has.
	outcome, err := c.apply(e, path)
	for _, line := range outcome {
		fmt.Fprintln(e.stdout, c.Lang.resolve(e).Say(line))
	}
	return err
}

func (c *setupCmd) apply(e *env, path string) (outcome []catalog.Message, err error) {
	hook, line, permission := entries(c.Lang)
	if c.Remove {
		changed, err := claudesettings.Remove(path, hook, line, permission)
		switch {
		case err != nil:
			return nil, err
		case changed:
			return append(outcome, catalog.New("setup.removed", "path", path)), nil
		}
		return append(outcome, catalog.New("setup.absent", "path", path)), nil
	}
	program, err := claudesettings.Self(os.Args[0])
	if err != nil {
		return nil, err
	}
	if c.Follow {
		_, err := claudesettings.Follow(path, program, hook, line, permission)
		return nil, err
	}
	if c.StatusLine && runtime.GOOS == "windows" && e.getenv("MSYSTEM") == "" {
		return nil, errors.New("on Windows the status line needs Git Bash: run this there")
	}

	rules := strings.Join(permission.Rules(program), ", ")
	steps := []struct {
		entry                 claudesettings.Entry
		asked                 bool
		added, present, offer catalog.Message
	}{
		{hook, true, catalog.New("setup.added", "path", path), catalog.New("setup.present", "path", path), catalog.Message{}},
		{line, c.StatusLine, catalog.New("setup.line.added"), catalog.New("setup.line.present"), catalog.New("setup.line.offer")},
		{permission, c.Allow, catalog.New("setup.allow.added", "rules", rules), catalog.New("setup.allow.present"), catalog.New("setup.allow.offer", "rules", rules)},
	}
	for _, step := range steps {
		if !step.asked {
			found, _ := claudesettings.Find(path, step.entry)
			if found == "" { // the hook's step has read the file
				outcome = append(outcome, step.offer)
			}
			continue
		}
		changed, err := claudesettings.Add(path, program, step.entry)
		switch {
		case err != nil:
			return outcome, err
		case changed:
			outcome = append(outcome, step.added)
		default:
			outcome = append(outcome, step.present)
		}
	}
	if claudesettings.HooksDisabled(path) != "" {
		outcome[0] = catalog.New("setup.disabled", "path", path)
	}
	return outcome, nil
}

// describeCheck says for doctor whether the check is set up, and how the last one went.
func describeCheck(e *env, flags *logFlags) []catalog.Message {
	var command string
	hook, line, _ := entries(language{})
	path, err := e.settingsPath()
	if err == nil {
		command, err = claudesettings.Find(path, hook)
	}
	lines := []catalog.Message{catalog.New("doctor.check.off")}
	switch {
	case err != nil:
		lines[0] = catalog.Plain(err.Error())
	case command != "" && claudesettings.HooksDisabled(path) != "":
		lines[0] = catalog.New("setup.disabled", "path", path)
	case command != "":
		lines[0] = catalog.New("doctor.check.on", "path", path, "command", command)
	}

	opts := flags.options(e)
	found, _ := claudesettings.Find(path, line)
	if found != "" { // a failure is told above
		lines = append(lines, describeReadings(&opts))
	}

	state, err := lastCheck(e, stateName(e, flags, &opts))
	if err != nil {
		state.Failure = err.Error()
	}
	if state.Verdict != "" {
		verdict := report.NewVerdict(state.Verdict).Label
		lines = append(lines, catalog.New("doctor.check.last", "verdict", verdict, "time", state.Checked.Format(time.DateTime)))
	}
	if state.Failure != "" {
		lines = append(lines, catalog.New("doctor.check.failure", "reason", state.Failure))
	}
	return lines
}

// Package claudesettings is how a helper joins Claude Code: it puts hooks, a status
// line and permissions into a settings file, takes them out again, and answers in
// the form that a hook must. It knows nothing of what the helpers do.
//
// A settings file is its user's. An edit leaves every other byte where it was,
// so adding an entry and removing it again gives the same file.
package claudesettings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"cc-canary/internal/atomicfile"
)

// These are far above any settings file. They keep a wrong one out of memory, and its
// nesting within the stack, as the parser has no limit of its own.
const (
	maxSettingsBytes = 4 << 20
	maxBrackets      = 100_000
)

// UserSettings returns the settings file that applies to all of a user's projects.
func UserSettings(configDir, home string) string {
	if configDir == "" {
		configDir = filepath.Join(home, ".claude")
	}
	return filepath.Join(configDir, "settings.json")
}

// LocalSettings returns a project's settings file that is not shared with the team.
func LocalSettings(project string) string {
	return filepath.Join(project, ".claude", "settings.local.json")
}

// Add gives the settings at path the entries, run by p in place of any other copy of
// the helper. It reports whether the file had to change.
func Add(path string, p Program, entries ...Entry) (changed bool, err error) {
	return edit(path, entries, func(e Entry, d *document) { e.add(d, p, false) })
}

// Follow points those of the entries that the settings have at p, and changes nothing else.
func Follow(path string, p Program, entries ...Entry) (changed bool, err error) {
	return edit(path, entries, func(e Entry, d *document) { e.add(d, p, true) })
}

// Remove takes the entries out of the settings, and reports whether any was there.
func Remove(path string, entries ...Entry) (changed bool, err error) {
	return edit(path, entries, Entry.remove)
}

// Find returns the command or rules that the settings have for an entry, or "".
func Find(path string, entry Entry) (string, error) {
	d := load(path)
	if d.err != nil {
		return "", fmt.Errorf("%s: %w", path, d.err)
	}
	return entry.find(d), nil
}

// Events returns those at which the settings at path run the hook.
func (h Hook) Events(path string) []string {
	var events []string
	for _, hook := range h.installed(load(path)) {
		events = append(events, hook.Event)
	}
	return events
}

// HooksDisabled returns the file that keeps the client from running hooks and the status
// line, or "". Later paths override earlier ones: user, project, local.
func HooksDisabled(paths ...string) (file string) {
	for _, path := range paths {
		switch string(literal(member(load(path).root, "disableAllHooks"))) {
		case "true":
			file = path
		case "false":
			file = ""
		}
	}
	return file
}

func load(path string) *document {
	info, err := os.Stat(path)
	if err == nil && info.Size() > maxSettingsBytes {
		return &document{err: fmt.Errorf("it is over %d MB, the limit for settings", maxSettingsBytes>>20)}
	}
	text, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &document{}
	case err != nil:
		return &document{err: err}
	case bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets:
		return &document{err: errors.New("it has too many objects and lists to be settings")}
	}
	return parse(text)
}

// edit applies change to each entry, and saves the settings if they differ.
func edit(path string, entries []Entry, change func(Entry, *document)) (changed bool, err error) {
	d := load(path)
	before := d.bytes()
	for _, entry := range entries {
		if d.err == nil {
			change(entry, d)
		}
	}
	if d.err != nil {
		return false, fmt.Errorf("%s was left as it is: %w.\nCorrect the file, then run this again", path, d.err)
	}
	if bytes.Equal(before, d.bytes()) {
		return false, nil
	}
	err = d.save(path)
	if err != nil {
		return false, fmt.Errorf("%s was left as it is: %w.\nClaude Code's sandbox keeps settings read-only: if it is on, run this in a terminal", path, err)
	}
	return true, nil
}

// save writes the document to path, or deletes a file that only add had made.
func (d *document) save(path string) error {
	if d.exists {
		return atomicfile.WriteThrough(path, d.bytes(), 0o600)
	}
	// A link is the user's, whoever made the file behind it.
	_, err := os.Readlink(path)
	if err == nil {
		return atomicfile.WriteThrough(path, []byte("{}\n"), 0o600)
	}
	return os.Remove(path)
}

// Package hook answers Claude Code's hooks with the notes that apply at that
// moment. It never runs a note's command, and never approves a call.
//
// A hook runs around every call, so it starts no git: it looks notes up in a
// catalog, which is built anew only when a file that it was built from changes.
package hook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/goccy/go-json"

	"cc-canary/internal/claudesettings"
	"cc-canary/internal/plaintext"
)

// An event is what the client gives a hook on standard input.
type event struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Agent      string `json:"agent_id"` // set in a subagent, whose context is its own
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Source     string `json:"source"` // why a session starts
	Prompt     string `json:"prompt"`
	Continued  bool   `json:"stop_hook_active"` // a hook has kept this turn going already
	Tool       string `json:"tool_name"`
	Input      struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
		Command  string `json:"command"`
	} `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"` // its shape depends on the tool
}

// A Hook answers events.
type Hook struct {
	Project string // the folder in which the session began, if known
	Dir     string // the current folder, for an event that names none
	Helper  string // this program, which the commands in a catalog name
	Now     time.Time
	// Plugin is this program, if the plugin runs it. Its folder changes with each
	// release, so the permission that setup gave it has to follow.
	Plugin claudesettings.Program
	// Load reads the notes for a folder. It calls watch with each file that they
	// depend on, before it reads that file.
	Load func(ctx context.Context, dir string, watch func(file string)) (Notes, error)
}

// Context returns what a new session would be told: the notes about a file, or
// the index if file is "". The file may be given from the repository's root.
func (h Hook) Context(ctx context.Context, file string) (text string, err error) {
	d := h.newDelivery(event{})
	if d.repo.root == "" {
		return "", nil
	}
	err = d.openCatalog(ctx)
	if err != nil {
		return "", err
	}
	defer d.catalog.close()
	if file == "" {
		text = d.index("")
	} else {
		lead, hits := d.aboutFiles([]string{file})
		text, _ = d.catalog.digest(lead, hits, lesson.quoted)
	}
	return text, d.catalog.err
}

// Refresh brings the catalog up to date, if the hooks are in use here. A command
// that may have moved the notes calls it, to spare the next hook that work.
func (h Hook) Refresh(ctx context.Context) {
	d := h.newDelivery(event{})
	if d.repo.root == "" || !exists(d.catalogFile()) {
		return
	}
	err := d.openCatalog(ctx)
	if err == nil { // otherwise the next hook records why
		d.catalog.close()
	}
}

// Answer reads one event and writes the reply, if there is one. A failure must
// not disturb a session, so it is only recorded, for Failure to report.
func (h Hook) Answer(ctx context.Context, in io.Reader, out io.Writer) {
	// The client gives up after ten seconds, and would leave no record.
	ctx, cancel := context.WithTimeout(ctx, 8*time.Second)
	defer cancel()
	var e event
	data, err := io.ReadAll(in)
	// PowerShell puts a byte order mark before what it pipes.
	err = cmp.Or(err, json.Unmarshal(bytes.TrimPrefix(data, []byte(plaintext.BOM)), &e))
	d := h.newDelivery(e)
	switch {
	case d.repo.root == "":
		return
	case err != nil:
		err = fmt.Errorf("the client's event could not be read: %w", err)
	default:
		err = d.answer(ctx, out)
	}
	if err != nil {
		d.records.fail(h.Now, e.Name, err)
	}
}

// A delivery is the making of the reply to one event.
type delivery struct {
	Hook
	event
	repo    checkout
	records Records
	catalog *catalog
	told    *told    // empty only if no hook has served the agent
	shown   []string // the IDs of the notes in the reply, but for an index
}

func (h Hook) newDelivery(e event) *delivery {
	e.Cwd = cmp.Or(e.Cwd, h.Dir)
	repo := sessionCheckout(h.Project, e.Cwd)
	return &delivery{Hook: h, event: e, repo: repo, records: repo.records(), told: repo.records().told(e.Session, e.Agent)}
}

func (d *delivery) answer(ctx context.Context, out io.Writer) (err error) {
	defer func() {
		// A panic exits with 2, which the client takes for a refusal of the call.
		r := recover()
		if r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	if d.Name == "SessionStart" && d.Source != "resume" { // its context is new
		_ = os.Remove(d.told.file) // most sessions have none
	}
	d.told.read()
	err = d.openCatalog(ctx)
	if err != nil {
		return err
	}
	defer d.catalog.close()
	r, err := d.reply()
	if d.catalog.err != nil {
		// Nothing that came of a damaged catalog is told. The next hook builds another.
		return errors.Join(d.catalog.err, d.told.lock.Unlock(), os.Remove(d.catalogFile()))
	}
	unsaved := d.told.save()
	if unsaved != nil && len(d.shown) > 0 {
		return unsaved // or the call would be held for ever
	}
	r.Event = d.Name
	return errors.Join(err, unsaved, d.records.addDeliveries(d.Now, d.shown), r.Write(out))
}

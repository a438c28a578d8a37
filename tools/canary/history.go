package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/scan"
)

type historyCmd struct {
	Export exportCmd `cmd:"" help:"Write all that is known of your logs to one file."`
	Import importCmd `cmd:"" help:"Add the histories of other computers or folders to this one."`
}

// Help returns the long help.
func (*historyCmd) Help() string {
	return `An export holds counts, times and the paths of your projects, and no text of any conversation. A reply counts once, however often it is imported.

Examples:

    canary history export laptop.bin      on one computer
    canary history import laptop.bin      on the other`
}

type exportCmd struct {
	File     string `arg:"" name:"file" help:"A file to write or replace, a folder, or - for stdout."`
	langFlag `embed:""`
}

// Run brings the history up to date and exports it.
func (c *exportCmd) Run(e *env) error {
	lang := c.Lang.resolve(e)
	var export bytes.Buffer
	done, err := scan.Export(new(logFlags).options(e), &export)
	if err != nil {
		return fmt.Errorf("nothing was exported: %w", explainNoLogs(err))
	}
	e.warnOfTroubles(lang, &done.Input)
	if c.File == "-" {
		_, err = export.WriteTo(e.stdout)
		return err
	}
	path, err := saveFile(c.File, "cc-canary-history-"+e.now.Format("2006-01-02-150405"), ".bin", export.Bytes(), 0o600)
	if err != nil {
		return fmt.Errorf("can't write %s: %w; choose another place", path, cause(err))
	}
	fmt.Fprintln(e.stdout, lang.Say(catalog.New("history.exported", "replies", done.Replies, "path", path)))
	return nil
}

type importCmd struct {
	Files    []string `arg:"" name:"file" help:"Exports, or the history.bin of another folder; - for stdin."`
	langFlag `embed:""`
}

// Run imports all of the files or none.
func (c *importCmd) Run(e *env) error {
	lang := c.Lang.resolve(e)
	opts := new(logFlags).options(e)
	if opts.History.Dir == "" || len(opts.Roots) == 0 {
		return errors.New("there is no home folder to keep a history in: set HOME, or CLAUDE_CONFIG_DIR and XDG_STATE_HOME")
	}
	var exports []history.Contents
	for _, name := range c.Files {
		export, err := readExport(e, name)
		if err != nil {
			return fmt.Errorf("can't import %s: %w. Nothing was imported.\n%s", name, cause(err), importHint(err))
		}
		exports = append(exports, export)
	}
	done, err := scan.Import(opts, exports)
	e.warnOfTroubles(lang, &done.Input)
	if err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}
	fmt.Fprintln(e.stdout, lang.Say(catalog.New("history.imported", "new", done.Replies-done.Known, "replies", done.Replies)))
	return nil
}

func readExport(e *env, name string) (history.Contents, error) {
	if name == "-" {
		return history.ReadExport(e.stdin, "")
	}
	f, err := os.Open(kong.ExpandPath(name))
	if err != nil {
		return history.Contents{}, err
	}
	defer f.Close() //nolint:errcheck // It was only read.
	return history.ReadExport(f, f.Name())
}

func importHint(err error) string {
	switch {
	case errors.Is(err, history.ErrNewer):
		return "Update this skill, and import it again"
	case errors.Is(err, history.ErrDamaged):
		return "Export it again, and copy it as a binary file"
	}
	return "Name a file that `canary history export` wrote"
}

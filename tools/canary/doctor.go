package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/canary/scan"
)

type doctorCmd struct {
	Sources  logFlags `embed:""`
	langFlag `embed:""`
}

// Help adds to the command's help.
func (*doctorCmd) Help() string {
	return "The output names folders and files: read it before you share it."
}

// Run shows the folders even when they hold no logs, as that is when it is needed most.
func (c *doctorCmd) Run(e *env) error {
	lang := c.Lang.resolve(e)
	opts := c.Sources.options(e)
	opts.Zone = time.Local
	var folders []text.Message
	for _, root := range opts.Roots {
		folders = append(folders, describeFolder(root, &opts.History))
	}
	fmt.Fprintln(e.stdout, "canary", version)
	e.section(lang, text.New("doctor.folders"), folders...)
	e.section(lang, text.New("doctor.check"), describeCheck(e, &c.Sources)...)
	result, err := c.Sources.runScan(e, opts)
	if err != nil {
		return err
	}
	in := &result.Input
	e.section(lang, text.New("doctor.read"), describeInput(&result)...)
	e.section(lang, text.New("doctor.clients"), text.Commas(text.Names(in.Clients...)...))
	e.section(lang, text.New("doctor.skipped"), describeProblems(in.Problems)...)
	e.section(lang, text.New("doctor.unknown"), countsByName(in.Unknown)...)
	e.section(lang, text.New("doctor.unpriced"), countsByName(unpriced(&result))...)
	e.section(lang, text.New("doctor.trouble"), in.Warnings...)
	e.section(lang, text.New("doctor.others"), describeOthers(opts.History.Others(opts.Roots))...)
	return nil
}

// whyMissing words the usual reason itself, as the system's is in English.
func whyMissing(err error) text.Message {
	if errors.Is(err, fs.ErrNotExist) {
		return text.New("doctor.folder.absent")
	}
	return text.Plain(history.Reason(err))
}

func describeFolder(root string, store *history.Store) text.Message {
	path := history.Path(store.Dir, root)
	temporary := store.Temporary(root)
	_, err := os.Stat(root)
	switch {
	case err != nil && store.Has(root):
		return text.New("doctor.folder.gone", "folder", root, "reason", whyMissing(err), "history", path)
	case err != nil:
		return text.New("doctor.folder.missing", "folder", root, "reason", whyMissing(err))
	case store.Dir == "":
		return text.New("doctor.folder.no_history", "folder", root)
	case len(temporary) > 0:
		return text.New("doctor.folder.temporary", "folder", root, "history", temporary[0], "state", store.Dir)
	default:
		return text.New("doctor.folder.kept", "folder", root, "history", path)
	}
}

func describeInput(r *scan.Result) []text.Message {
	in := &r.Input
	lines := []text.Message{
		text.New("doctor.files", "files", in.Files, "lines", in.Lines, "size", text.Bytes(in.Bytes)),
		text.New("doctor.sessions", "sessions", r.Sessions),
		text.New("doctor.repeats", "repeats", in.Repeats),
	}
	if len(r.Days) > 0 {
		lines = append(lines, text.New("doctor.days", "days", len(r.Days), "first", r.Oldest.String(), "last", r.Newest.String()))
	}
	if in.DeletedFiles > 0 {
		lines = append(lines, text.New("doctor.deleted", "files", in.DeletedFiles))
	}
	return lines
}

func describeProblems(problems []scan.Problem) []text.Message {
	var lines []text.Message
	for _, p := range problems {
		lines = append(lines, text.New("doctor.item", "name", p.Path, "value", p.What))
	}
	return lines
}

func describeOthers(others []history.Other) []text.Message {
	var lines []text.Message
	for _, other := range others {
		switch {
		case other.Root == "":
			lines = append(lines, text.Plain(other.Path))
		case other.Orphan:
			lines = append(lines, text.New("doctor.other.orphan", "history", other.Path, "folder", other.Root))
		default:
			lines = append(lines, text.New("doctor.other.in_use", "history", other.Path, "folder", other.Root))
		}
	}
	return lines
}

// unpriced returns the replies of each model without a price.
func unpriced(r *scan.Result) map[string]int64 {
	replies := map[string]int64{}
	for i := range r.Days {
		for model, n := range r.Days[i].Unpriced {
			replies[model] += n
		}
	}
	return replies
}

func countsByName(counts map[string]int64) []text.Message {
	var lines []text.Message
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		lines = append(lines, text.New("doctor.item", "name", name, "value", counts[name]))
	}
	return lines
}

// section prints a title and its lines, or that there are none.
func (e *env) section(lang *text.Language, title text.Message, lines ...text.Message) {
	var body strings.Builder
	for _, line := range lines {
		if said := lang.Say(line); said != "" {
			body.WriteString("\n  " + narrative.OneLine(said))
		}
	}
	heading := text.New("doctor.section", "title", title)
	if body.Len() == 0 {
		heading = text.New("doctor.empty_section", "title", title)
	}
	fmt.Fprintf(e.stdout, "\n%s%s\n", lang.Say(heading), body.String())
}

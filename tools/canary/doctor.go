package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/plaintext"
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
	var folders []catalog.Message
	for _, root := range opts.Roots {
		folders = append(folders, describeFolder(root, &opts.History))
	}
	fmt.Fprintln(e.stdout, "canary", version)
	e.section(lang, catalog.New("doctor.folders"), folders...)
	e.section(lang, catalog.New("doctor.check"), describeCheck(e, &c.Sources)...)
	result, err := c.Sources.runScan(e, opts)
	if err != nil {
		return err
	}
	in := &result.Input
	e.section(lang, catalog.New("doctor.read"), describeInput(&result)...)
	e.section(lang, catalog.New("doctor.clients"), catalog.Commas(catalog.Names(in.Clients...)...))
	e.section(lang, catalog.New("doctor.skipped"), describeAll(in.Problems)...)
	e.section(lang, catalog.New("doctor.unknown"), byName(in.Unknown)...)
	e.section(lang, catalog.New("doctor.aliases"), byName(result.Models)...)
	e.section(lang, catalog.New("doctor.unpriced"), byName(metric.Unpriced(result.Days))...)
	e.section(lang, catalog.New("doctor.trouble"), describeAll(in.Warnings)...)
	e.section(lang, catalog.New("doctor.others"), describeOthers(opts.History.Others(opts.Roots))...)
	return nil
}

func describeFolder(root string, store *history.Store) catalog.Message {
	path := history.Path(store.Dir, root)
	temporary := store.Temporary(root)
	_, err := os.Stat(root)
	switch {
	case err != nil && store.Has(root):
		return catalog.New("doctor.folder.gone", "folder", root, "reason", describe(err), "history", path)
	case err != nil:
		return catalog.New("doctor.folder.missing", "folder", root, "reason", describe(err))
	case store.Dir == "":
		return catalog.New("doctor.folder.no_history", "folder", root)
	case len(temporary) > 0:
		return catalog.New("doctor.folder.temporary", "folder", root, "history", temporary[0], "state", store.Dir)
	default:
		return catalog.New("doctor.folder.kept", "folder", root, "history", path)
	}
}

func describeInput(r *scan.Result) []catalog.Message {
	in := &r.Input
	lines := []catalog.Message{
		catalog.New("doctor.files", "files", in.Files, "lines", in.Lines, "size", catalog.Bytes(in.Bytes)),
		catalog.New("doctor.sessions", "sessions", r.Sessions),
		catalog.New("doctor.repeats", "repeats", in.Repeats),
	}
	if len(r.Days) > 0 {
		lines = append(lines, catalog.New("doctor.days", "days", len(r.Days), "first", r.Oldest.String(), "last", r.Newest.String()))
	}
	if in.DeletedFiles > 0 {
		lines = append(lines, catalog.New("doctor.deleted", "files", in.DeletedFiles))
	}
	return lines
}

func describeOthers(others []history.Other) []catalog.Message {
	var lines []catalog.Message
	for _, other := range others {
		switch {
		case other.Root == "":
			lines = append(lines, catalog.Plain(other.Path))
		case other.Orphan:
			lines = append(lines, catalog.New("doctor.other.orphan", "history", other.Path, "folder", other.Root))
		default:
			lines = append(lines, catalog.New("doctor.other.in_use", "history", other.Path, "folder", other.Root))
		}
	}
	return lines
}

// byName gives a line to each name and its value, such as an alias and the private model behind it.
func byName[V string | int64](values map[string]V) []catalog.Message {
	return catalog.Each(slices.Sorted(maps.Keys(values)), func(name string) catalog.Message {
		return catalog.New("doctor.item", "name", name, "value", values[name])
	})
}

// section prints a title and its lines, or that there are none.
func (e *env) section(lang *catalog.Language, title catalog.Message, lines ...catalog.Message) {
	var body strings.Builder
	for _, line := range lines {
		said := lang.Say(line)
		if said != "" {
			body.WriteString("\n  " + plaintext.Printable(said))
		}
	}
	heading := catalog.New("doctor.section", "title", title)
	if body.Len() == 0 {
		heading = catalog.New("doctor.empty_section", "title", title)
	}
	fmt.Fprintf(e.stdout, "\n%s%s\n", lang.Say(heading), body.String())
}

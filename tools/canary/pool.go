package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/pool"
)

type poolCmd struct {
	Reports []string `arg:"" name:"report.json" help:"JSON reports, one for each person, or folders of them."`

	Format *format `placeholder:"md|html" enum:"md,html" help:"Default: by the extension of --out, else md."`
	Out    string  `placeholder:"PATH" help:"A file to write or replace, a folder, or - for stdout. Default: a new ./cc-canary-pool-YYYY-MM-DD.md or .html."`
	NoOpen bool    `help:"Don't open an HTML report in the browser."`

	langFlag `embed:""`
}

// Help returns the long help.
func (*poolCmd) Help() string {
	return `Each person makes a report with:

    canary report 60d --format json --out NAME.json

A file that is no report is named and left out, and a second report on the same logs counts once. The pooled report calls people "person A" and so on; which file is whose is printed here alone.

Examples:

    canary pool a.json b.json c.json
    canary pool reports --format html`
}

// Validate keeps the pool from replacing one of its own reports.
func (c *poolCmd) Validate() error {
	if formatOf(nil, c.Out) == formatJSON {
		return errors.New("a pool is written as Markdown or HTML: give --out a name that ends in .md or .html")
	}
	return nil
}

// Run pools the reports.
func (c *poolCmd) Run(e *env) error {
	in, files := readPeople(e, reportFiles(c.Reports))
	if len(in.People) == 0 {
		return errors.New("there is no report to pool; each person makes one with `canary report --format json --out NAME.json`")
	}
	r := pool.Build(in)
	lang := c.Lang.resolve(e)
	kind := formatOf(c.Format, c.Out)
	rendered, err := render(r, kind, lang)
	if err != nil {
		return err
	}

	var key strings.Builder
	for i, file := range files {
		fmt.Fprintln(&key, lang.Say(catalog.New("pool.key", "person", pool.Name(i), "file", file)))
	}
	if c.Out == "-" {
		fmt.Fprint(e.stderr, key.String())
		_, err = e.stdout.Write(rendered)
		return err
	}
	path, err := save(c.Out, "cc-canary-pool-"+metric.DateOf(e.now).String(), kind, rendered)
	if err != nil {
		return err
	}
	written := catalog.New("pool.written", "verdict", r.Verdict.Label, "line", r.Line.Text, "path", path)
	fmt.Fprintf(e.stdout, "%s\n%s\n", key.String(), lang.Say(written))
	if kind == formatHTML && !c.NoOpen && isTerminal(e.stdout) {
		open(e, path, lang)
	}
	return nil
}

// reportFiles puts in the place of a folder its JSON files, and in the place of
// a pattern its matches, as the shells of Windows leave that to the program. An
// argument that stands for no file is kept, so that it is named.
func reportFiles(args []string) []string {
	var files []string
	for _, arg := range args {
		var found []string
		_, err := os.Stat(arg)
		if err != nil {
			found, _ = filepath.Glob(arg) // a bad pattern is a name without a file
		}
		names, _ := fs.Glob(os.DirFS(arg), "[^.]*.[jJ][sS][oO][nN]") // only a bad pattern is an error
		for _, name := range names {
			found = append(found, filepath.Join(arg, name))
		}
		if len(found) == 0 {
			found = []string{arg}
		}
		files = append(files, found...)
	}
	return files
}

// readPeople returns the people in some files, and each one's file. It names
// every file that it leaves out.
func readPeople(e *env, files []string) (in pool.Input, kept []string) {
	in.Version = version
	var people []*pool.Person
	var names []string
	for _, file := range files {
		person, err := readPerson(file)
		if err != nil {
			e.warn("left out %s: %v", file, err)
			in.Rejected++
			continue
		}
		people = append(people, person)
		names = append(names, file)
	}
	for i, original := range pool.Originals(people) {
		if original != i {
			e.warn("left out %s: it is on the same logs as %s, and a person counts once", names[i], names[original])
			in.Repeats++
			continue
		}
		in.People = append(in.People, people[i])
		kept = append(kept, names[i])
	}
	return in, kept
}

func readPerson(file string) (*pool.Person, error) {
	data, err := readFile(file, pool.MaxBytes)
	if err == nil {
		return pool.Read(data)
	}
	info, statErr := os.Stat(file)
	if statErr == nil && info.IsDir() && !errors.Is(err, fs.ErrPermission) {
		return nil, errors.New("the folder has no .json file")
	}
	return nil, cause(err)
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/narrative"
)

// Far more than a report or its narrative can take, and quick to read.
const (
	maxReport    = 32 << 20
	maxNarrative = 1 << 20
)

var errRefused = errors.New("refused")

type fillCmd struct {
	Report string   `arg:"" type:"path" help:"A Markdown or HTML file that canary report wrote."`
	From   string   `placeholder:"FILE" type:"path" help:"Read the narrative from this file instead of stdin."`
	Logs   []string `placeholder:"DIR" type:"path" sep:"none" help:"The report's --logs, to find its projects' names again if the temporary folder was cleared."`
	NoOpen bool     `help:"Don't open an HTML report in the browser."`

	langFlag `embed:""`
}

// Help returns the long help.
func (*fillCmd) Help() string {
	return `A line "@@ NAME" starts each slot's note, in plain text. The computed text always stands, and the note goes beneath it under a label. verdict-line takes only the question that was asked: a statement there is left out.

A note is refused if the report lacks its slot, or if it has a percentage, a sum of money, a factor, a decimal, another verdict's name, a path, an address or a project's name. The other notes are kept, and the exit code is 4. Run again, it replaces a slot's note.

Example:

    canary fill cc-canary-2026-03-20.md <<'END'
    @@ verdict-line
    Did the update make it sloppier?
    @@ summary
    This fits what you noticed: edits made before the callers were read.
    END`
}

// Run fills the report.
func (c *fillCmd) Run(e *env) error {
	saved, err := readFile(c.Report, maxReport)
	if err != nil {
		return fmt.Errorf("can't read the report %s: %w; give the path that `canary report` printed", c.Report, cause(err))
	}
	doc, err := narrative.Open(string(saved))
	if err != nil {
		return fmt.Errorf("can't fill %s: %w", c.Report, err)
	}
	notes, err := c.notes(e)
	if err != nil {
		return fmt.Errorf("can't use the narrative from %s: %w", cmp.Or(c.From, "stdin"), cause(err))
	}

	rules, err := noteRules(e, doc, c.Logs)
	if err != nil {
		return err
	}
	result := doc.Fill(notes, rules)
	filled := len(result.Filled)
	if filled > 0 {
		err := atomicfile.WriteThrough(c.Report, doc.Bytes(), 0o644)
		if err != nil {
			return fmt.Errorf("can't write %s, which is as it was: %w", c.Report, cause(err))
		}
	}
	fmt.Fprintf(e.stdout, "Filled %s in %s\nVerdict: %s\n", catalog.New("fill.slots", "n", filled), c.Report, doc.Verdict)
	if rules.NamesLost && filled > 0 {
		fmt.Fprintln(e.stdout, "This report's list of names is gone, and only those in your own logs and history are known here, so read the notes before sharing it.")
	}
	if result.Dropped {
		fmt.Fprintf(e.stdout, "Left out, with no need to send it again: %s, which keeps its computed sentence and takes only a question.\n", narrative.VerdictLine)
	}
	for _, r := range result.Refused {
		e.warn("refused %.40q: %s", r.Slot, r.Reason)
	}
	n := len(result.Refused)
	if n > 0 {
		return fmt.Errorf("%s %w, and left unchanged; correct and send only what was refused", catalog.New("fill.slots", "n", n), errRefused)
	}
	if doc.Format == narrative.HTML && !c.NoOpen {
		open(e, c.Report, c.Lang.resolve(e))
	}
	return nil
}

func (c *fillCmd) notes(e *env) ([]narrative.Note, error) {
	var data []byte
	var err error
	switch {
	case c.From != "" && c.From != "-":
		data, err = readFile(c.From, maxNarrative)
	case isTerminal(e.stdin):
		err = errors.New("it is a terminal; pipe the narrative in, or use --from FILE")
	default:
		data, err = readAtMost(e.stdin, maxNarrative)
	}
	if err != nil {
		return nil, err
	}
	return narrative.Parse(data)
}

func readFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	return readAtMost(f, limit)
}

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", limit>>20)
	}
	return data, err
}

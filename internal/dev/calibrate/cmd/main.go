// Calibrate prints the verdict's measured error rates, as docs/canary/method.md shows them.
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"cc-canary/internal/dev/calibrate"
)

type options struct {
	Logs   []string `type:"existingdir" sep:"none" help:"A folder with one real history in each subfolder; repeatable. Without it, only simulated rows are run."`
	Trials int      `default:"500" help:"Histories for each row. The slowest rows stop at 200."`
	Seed   uint64   `default:"2026" help:"The same seed gives the same table."`
	Only   string   `help:"Run only the rows whose first two columns contain this text. The tables of replays are 'Replayed by the week' and 'canary check'."`
}

func main() {
	var o options
	parser := kong.Parse(&o, kong.Name("calibrate"), kong.Description("Measure how often the verdict is wrong."))
	parser.FatalIfErrorf(o.run(os.Stdout))
}

func (o *options) run(out io.Writer) error {
	if o.Trials < 1 {
		return fmt.Errorf("--trials is %d: it must be at least 1", o.Trials)
	}
	var histories []*calibrate.History
	for _, dir := range o.Logs {
		found, err := historiesIn(dir)
		if err != nil {
			return err
		}
		histories = append(histories, found...)
	}
	missed := 0
	ran := 0
	if len(histories) > 0 && o.selects("Replayed by the week") {
		calibrate.WriteReplay(out, histories)
		fmt.Fprintln(out)
		ran++
	}
	if len(histories) > 0 && o.selects("Placebo dates") {
		missed += calibrate.WritePlacebos(out, histories)
		fmt.Fprintln(out)
		ran++
	}
	quiet, changed := calibrate.Rows(histories)
	for _, rows := range [][]calibrate.Row{calibrate.OrderRows(histories), quiet, changed, calibrate.TeamRows(histories)} {
		rows = slices.DeleteFunc(rows, func(r calibrate.Row) bool { return !o.selects(r.Scenario + " | " + r.Source) })
		if len(rows) == 0 {
			continue
		}
		n, err := calibrate.WriteTable(out, rows, o.Trials, o.Seed)
		if err != nil {
			return err
		}
		fmt.Fprintln(out)
		ran += len(rows)
		missed += n
	}
	if o.selects("canary check") {
		calibrate.WriteChecks(out, calibrate.CheckRows(histories), min(o.Trials, 200), o.Seed)
		fmt.Fprintln(out)
		ran++
	}
	if ran == 0 {
		return fmt.Errorf("no row contains %q", o.Only)
	}
	fmt.Fprintf(out, "Seed %d. Figures in bold, which miss their target: %d.\n", o.Seed, missed)
	return nil
}

func historiesIn(dir string) ([]*calibrate.History, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var histories []*calibrate.History
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		h, err := calibrate.Load(filepath.Join(dir, entry.Name()), calibrate.Treatments())
		if err != nil {
			return nil, err
		}
		if h.Days() > 0 {
			histories = append(histories, h)
		}
	}
	if len(histories) == 0 {
		return nil, fmt.Errorf("no subfolder of %s holds Claude Code logs", dir)
	}
	return histories, nil
}

// selects reports whether --only lets a row or table of that name run.
func (o *options) selects(name string) bool { return strings.Contains(name, o.Only) }

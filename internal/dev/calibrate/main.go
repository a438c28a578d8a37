// Calibrate measures how often the verdict is wrong, on real histories with changes
// planted in their counts, and rebuilds the table of each model's usual level.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/bmatcuk/doublestar/v4"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/scan"
)

type options struct {
	Logs   []string `required:"" type:"existingdir" sep:"none" help:"A folder with one real history in each subfolder; repeatable."`
	Only   string   `help:"Run only the rows whose name contains this text."`
	Trials int      `default:"20" help:"Shuffles of each stretch of days."`
	Seed   uint64   `default:"2026" help:"The same seed gives the same table."`
	Usual  string   `type:"path" placeholder:"FILE" help:"Write the table of each model's usual level to this file, and run no trials."`
}

func main() {
	var o options
	parser := kong.Parse(&o, kong.Name("calibrate"), kong.Description("Measure how often the verdict is wrong."))
	parser.FatalIfErrorf(o.run())
}

// run writes the table of usual levels, or runs the trials and prints the table of docs/canary/method.md.
func (o *options) run() error {
	histories, err := load(o.Logs)
	switch {
	case err != nil:
		return err
	case o.Trials < 1:
		return fmt.Errorf("--trials is %d: it must be at least 1", o.Trials)
	case o.Usual != "":
		return writeUsual(o.Usual, usualTable(histories))
	}
	fmt.Println("| Planted | Flagged | CONFIRMED | HOLDING | Dated within 2 days |\n|---|--:|--:|--:|--:|")
	for i, r := range rows {
		if strings.Contains(r.name, o.Only) {
			b := &bench{row: r, rng: rand.New(rand.NewPCG(o.Seed, uint64(i))), histories: histories, shuffles: o.Trials}
			fmt.Printf("| %s | %s |\n", r.name, r.run(b))
		}
	}
	return nil
}

// A history is one person's active days.
type history struct {
	name string
	days []metric.Day
	opts drift.Options // with a table of usual levels that is made of the other histories
}

// load reads the history in each subfolder of some folders.
func load(folders []string) ([]history, error) {
	var histories []history
	for _, folder := range folders {
		names, _ := doublestar.Glob(os.DirFS(folder), "*/") // only a bad pattern is an error
		for _, name := range names {
			scanned, err := scan.Run(scan.Options{Roots: []string{filepath.Join(folder, name)}, Zone: time.UTC})
			if err != nil {
				return nil, fmt.Errorf("read the history %s in %s: %w", name, folder, err)
			}
			histories = append(histories, history{name: filepath.Base(name), days: scanned.Days})
		}
	}
	if len(histories) == 0 {
		return nil, fmt.Errorf("%q has no subfolders: put each history in one", folders)
	}
	for i := range histories {
		histories[i].opts.Usual = usualTable(slices.Concat(histories[:i], histories[i+1:]))
	}
	return histories, nil
}

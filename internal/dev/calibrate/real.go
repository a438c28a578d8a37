package calibrate

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/shell"
	"cc-canary/internal/transcript"
)

// A History is one person's real logs, counted once under each treatment.
type History struct {
	Name  string
	dates []metric.Date
	days  map[Treatment]map[metric.Date]metric.Day
}

// Load reads the logs below dir. It applies each treatment to their events, and
// counts the result as a scan would.
func Load(dir string, treatments []Treatment) (*History, error) {
	treatments = append([]Treatment{{}}, slices.DeleteFunc(slices.Clone(treatments), func(t Treatment) bool { return t == Treatment{} })...)
	logs := make([][]*history.Log, len(treatments))
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		treated, err := readTreated(path, treatments)
		for i, log := range treated {
			logs[i] = append(logs[i], log)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the history in %s: %w", dir, err)
	}
	h := &History{Name: filepath.Base(dir), days: map[Treatment]map[metric.Date]metric.Day{}}
	for i, t := range treatments {
		calendar := metric.NewCalendar(metric.Selection{Zone: time.UTC})
		if err := history.Deduplicate(logs[i]).Each(calendar.Add); err != nil {
			return nil, fmt.Errorf("count the history in %s: %w", dir, err)
		}
		days, _ := calendar.Days()
		h.days[t] = map[metric.Date]metric.Day{}
		for _, day := range days {
			if h.days[t][day.Date] = day; i == 0 {
				h.dates = append(h.dates, day.Date)
			}
		}
	}
	return h, nil
}

// Days returns the number of active days.
func (h *History) Days() int { return len(h.dates) }

func readTreated(path string, treatments []Treatment) ([]*history.Log, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It is only read.
	builders := make([]history.Builder, len(treatments))
	sessions := make([]*record.Session, len(treatments))
	for i := range sessions {
		sessions[i] = record.NewSession(builders[i].Add, nil)
	}
	var reducer record.Reducer
	_, err = transcript.Read(file, func(e *transcript.Event) {
		reducer.Reset()
		for i, t := range treatments {
			if treated, ok := t.apply(*e); ok {
				step := reducer.Reduce(&treated)
				sessions[i].Add(&step)
			}
		}
	})
	logs := make([]*history.Log, len(treatments))
	for i, s := range sessions {
		s.Close()
		logs[i] = builders[i].Log()
		logs[i].Key = xxhash.Sum64String(path)
	}
	return logs, err
}

// apply returns an event as it would be under the treatment, or false if its
// line would not be there.
func (t Treatment) apply(e transcript.Event) (transcript.Event, bool) {
	if t.NewProject {
		e.Cwd = newProject
	}
	if e.Kind != transcript.Reply {
		return e, true
	}
	m := &e.Message
	blocks := make([]transcript.Block, 0, len(m.Blocks))
	for _, b := range m.Blocks {
		switch {
		case b.Kind == transcript.ThinkingBlock:
			t.rethink(&b)
		case b.Kind == transcript.CallBlock && t.drops(&b.Call):
			continue
		case b.Call.Tool == "Read" && t.Logging == NewLogging:
			b.Call = transcript.Call{ID: b.Call.ID, Tool: "Bash", Command: "cat '" + b.Call.Path + "'"}
		}
		blocks = append(blocks, b)
		if call, ok := t.adds(&b); ok {
			blocks = append(blocks, transcript.Block{Kind: transcript.CallBlock, Call: call})
		}
	}
	if len(blocks) == 0 && len(m.Blocks) > 0 {
		return e, false
	}
	m.Blocks = blocks
	u := &m.Usage
	u.Thinking = scaled(u.Thinking, 1-t.ThinkingCut)
	switch t.Logging {
	case OldLogging:
		m.Final, u.Output = false, min(u.Output, 2)
	case NewLogging:
		for _, n := range []*int64{&u.Input, &u.Output, &u.CacheRead, &u.CacheWrite5m, &u.CacheWrite1h, &u.Thinking} {
			*n = scaled(*n, tokenizerRatio)
		}
	case AsItWas:
	}
	if t.NewModel {
		// Each old model has a successor, as their signatures differ already.
		m.Model, m.Requested = newModel+strings.TrimPrefix(m.Model, "claude"), ""
	}
	return e, true
}

func (t Treatment) rethink(b *transcript.Block) {
	length := len(b.Text)
	switch {
	case t.Logging == NewLogging:
		length = 0
	case t.Logging == OldLogging && length == 0:
		length = b.Signature / 2
	}
	b.Text = strings.Repeat("x", scaled(length, 1-t.ThinkingCut))
	if b.Signature = scaled(b.Signature, 1-t.ThinkingCut); t.NewModel {
		b.Signature /= 2
	}
}

// drops reports whether a call is one of the reads that are cut. Its id decides,
// so that every copy of a line has the same fate.
func (t Treatment) drops(c *transcript.Call) bool {
	if float64(xxhash.Sum64String(c.ID)%1000) >= 1000*t.ReadsCut {
		return false
	}
	if c.Tool != "Bash" {
		return c.Tool == "Read"
	}
	reads := false
	for _, action := range shell.Actions(c.Command) {
		if action.Kind == shell.Edit || action.Kind == shell.Write {
			return false
		}
		reads = reads || action.Kind == shell.Read
	}
	return reads
}

// adds returns the search or task-list call that follows a block, if any.
func (t Treatment) adds(b *transcript.Block) (transcript.Call, bool) {
	if b.Kind != transcript.CallBlock || t.MoreCalls == 0 {
		return transcript.Call{}, false
	}
	id := b.Call.ID + "+"
	lot := xxhash.Sum64String(id) % 1000
	return transcript.Call{ID: id, Tool: [...]string{"Grep", "TaskUpdate"}[lot%2]}, float64(lot) < 1000*t.MoreCalls
}

func scaled[T int | int64](n T, factor float64) T { return T(float64(n)*factor + 0.5) }

// Shuffled is a source of real histories with their days in random order, so that
// no change in time remains. Models and clients go with their days.
type Shuffled struct {
	Histories []*History
	Days      int // how many of a history's days to take; 0 for all
}

// Draw implements [Source].
func (s Shuffled) Draw(rng *rand.Rand, plan Plan) []metric.Day {
	h := s.Histories[rng.IntN(len(s.Histories))]
	order := rng.Perm(h.Days())
	if s.Days > 0 {
		order = order[:min(s.Days, len(order))]
	}
	return h.arrange(rng, plan, order)
}

func (h *History) arrange(rng *rand.Rand, plan Plan, order []int) []metric.Day {
	days := make([]metric.Day, len(order))
	for i, date := range calendar(rng, len(order)) {
		days[i] = h.days[plan(rng, date, i, len(order))][h.dates[order[i]]]
		days[i].Date = date
	}
	return days
}

// InOrder is a source of runs of consecutive days from real histories. What
// changed in them is unknown, so they can measure power but not false alarms.
type InOrder struct {
	Histories []*History
	Days      int // the least length of a run
}

// Draw implements [Source].
func (s InOrder) Draw(rng *rand.Rand, plan Plan) []metric.Day {
	h := s.Histories[rng.IntN(len(s.Histories))]
	order := make([]int, s.Days+rng.IntN(h.Days()-s.Days+1))
	first := rng.IntN(h.Days() - len(order) + 1)
	for i := range order {
		order[i] = first + i
	}
	return h.arrange(rng, plan, order)
}

package calibrate

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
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
			h.days[t][day.Date] = day
			if i == 0 {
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
	days := make([]metric.Day, len(order))
	for i, date := range calendar(rng, len(order)) {
		days[i] = h.days[plan(rng, date, i, len(order))][h.dates[order[i]]]
		days[i].Date = date
	}
	return days
}

// InOrder is a source of stretches of consecutive active days from real histories, with
// their real dates. What changed in them is unknown, so they measure power, and only
// bound false alarms. Stretches overlap, so many trials are not many cases.
type InOrder struct{ stretches []stretch }

// A stretch is the active days from..to of a history.
type stretch struct {
	history  *History
	from, to int
}

// NewInOrder returns the source of every stretch of least to most active days. With
// oneModel, it has only those in which one model gave most replies on all days but two.
func NewInOrder(histories []*History, least, most int, oneModel bool) InOrder {
	var s InOrder
	for _, h := range histories {
		for from := range h.Days() {
			for to := from + least; to <= min(from+most, h.Days()); to++ {
				if !oneModel || h.daysOnOtherModels(from, to) <= 2 {
					s.stretches = append(s.stretches, stretch{h, from, to})
				}
			}
		}
	}
	return s
}

// daysOnOtherModels returns on how many of the days from..to their usual model did not
// give most of the replies.
func (h *History) daysOnOtherModels(from, to int) int {
	led := map[string]int{}
	most := 0
	for _, date := range h.dates[from:to] {
		replies := map[string]int64{}
		var total int64
		for _, c := range h.days[Treatment{}][date].Cells {
			replies[c.Model] += c.Counts[record.Replies]
			total += c.Counts[record.Replies]
		}
		for model, n := range replies {
			if 2*n > total {
				led[model]++
				most = max(most, led[model])
			}
		}
	}
	return to - from - most
}

// Draw implements [Source]. Each history is as likely as any other, however many
// stretches it has.
func (s InOrder) Draw(rng *rand.Rand, plan Plan) []metric.Day {
	histories := slices.CompactFunc(slices.Clone(s.stretches), func(a, b stretch) bool { return a.history == b.history })
	h := histories[rng.IntN(len(histories))].history
	own := slices.DeleteFunc(slices.Clone(s.stretches), func(o stretch) bool { return o.history != h })
	drawn := own[rng.IntN(len(own))]
	days := make([]metric.Day, drawn.to-drawn.from)
	for i, date := range h.dates[drawn.from:drawn.to] {
		days[i] = h.days[plan(rng, date, i, len(days))][date]
	}
	return days
}

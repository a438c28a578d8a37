package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// ProjectsShown is how many projects, and kinds of task, a report tabulates.
const ProjectsShown = 4

// A Project ties the name that a report gives a project to its private folder.
type Project struct {
	Alias  string // such as "project A"
	Folder string
}

// Projects returns the projects of some days, the one with most replies first.
func Projects(days []metric.Day) []Project {
	replies := repliesBy(days, func(c *metric.Cell) string { return c.Project })
	var projects []Project
	for i, folder := range byCount(replies) {
		projects = append(projects, Project{"project " + Letters(i), folder})
	}
	return projects
}

// Letters names the things in a list A to Z, then AA and so on, counting from 0.
func Letters(i int) string {
	last := string(rune('A' + i%26))
	if i < 26 {
		return last
	}
	return Letters(i/26-1) + last
}

// alias returns the shareable name of the project in folder.
func (b *builder) alias(folder string) string {
	if i := slices.IndexFunc(b.projects, func(p Project) bool { return p.Folder == folder }); i >= 0 {
		return b.projects[i].Alias
	}
	return "one project"
}

func repliesBy(days []metric.Day, key func(*metric.Cell) string) map[string]int64 {
	replies := map[string]int64{}
	for d := range days {
		for c := range days[d].Cells {
			cell := &days[d].Cells[c]
			replies[key(cell)] += cell.Counts[record.Replies]
		}
	}
	return replies
}

// byCount returns the keys, the one with the highest count first.
func byCount(counts map[string]int64) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}

// workMix returns the table of what the user worked on, on each side, and a
// sentence on its largest shift if that is worth one.
func (b *builder) workMix() (t Table, shift string) {
	t = Table{Caption: "What the work was, as a share of replies. A change here can move the figures too.", Columns: b.sideColumns("Work")}
	largest := 0.1
	add := func(key func(*metric.Cell) string, label, mention func(string) string) {
		all := repliesBy(b.days, key)
		keys := slices.DeleteFunc(byCount(all), func(k string) bool { return all[k]*100 < b.total[record.Replies] }) // under 1%
		if len(keys) < 2 {
			return
		}
		shares := make([][]Figure, min(len(keys), ProjectsShown))
		for _, side := range b.sides() {
			replies, total := repliesBy(side, key), metric.Total(side)
			for i := range shares {
				shares[i] = append(shares[i], quotient(replies[keys[i]], total[record.Replies], Percent))
			}
		}
		for i, share := range shares {
			row := cells(label(keys[i]))
			for _, f := range share {
				row = append(row, Cell{Text: f.Text})
			}
			t.Rows = append(t.Rows, row)
			before, after := share[0], share[len(share)-1]
			if size := math.Abs(after.Value - before.Value); before.Known && after.Known && size > largest {
				largest = size
				shift = fmt.Sprintf("Your own work shifted: %s went from %s to %s of replies.", mention(keys[i]), before.Text, after.Text)
			}
		}
	}
	add(func(c *metric.Cell) string { return c.Project }, func(folder string) string { return Upper(b.alias(folder)) }, b.alias)
	add(func(c *metric.Cell) string { return c.Task.String() },
		func(task string) string { return "Task: " + task }, func(task string) string { return `"` + task + `" tasks` })
	return t, shift
}

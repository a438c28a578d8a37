package report

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/metric"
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
			replies[key(cell)] += cell.Counts[metric.Replies]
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

// workMix returns the table of what the user worked on, on each side.
func (b *builder) workMix() Table {
	t := Table{Caption: "What the work was, as a share of replies", Columns: b.sideColumns("Work")}
	add := func(key func(*metric.Cell) string, name func(string) string) {
		all := repliesBy(b.days, key)
		keys := slices.DeleteFunc(byCount(all), func(k string) bool { return all[k]*100 < b.total[metric.Replies] }) // under 1%
		if len(keys) < 2 {
			return
		}
		rows := make([][]Cell, min(len(keys), ProjectsShown))
		for _, side := range b.sides() {
			replies, total := repliesBy(side, key), sum(side)
			for i := range rows {
				if rows[i] == nil {
					rows[i] = cells(name(keys[i]))
				}
				rows[i] = append(rows[i], Cell{Text: quotient(replies[keys[i]], total[metric.Replies], Percent).Text})
			}
		}
		t.Rows = append(t.Rows, rows...)
	}
	add(func(c *metric.Cell) string { return c.Project }, func(folder string) string { return Upper(b.alias(folder)) })
	add(func(c *metric.Cell) string { return c.Task.String() }, func(task string) string { return "Task: " + task })
	return t
}

package report

import (
	"sort"

	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/canary/spend"
)

// spendRows is the most projects, skills or models that a table of costs lists.
const spendRows = 6

// A costRow is a part of the total.
type costRow struct {
	name text.Message
	cost spend.Money
}

// costTable tabulates the parts that cost anything.
func (b spendBuilder) costTable(caption, heading text.Message, rows []costRow) Table {
	t := Table{Caption: caption, Columns: append(columns(heading), numeric(text.New("spend.column.cost"), text.New("spend.column.share"))...)}
	t.Columns[2].Bars = true
	for _, r := range rows {
		if r.cost != 0 {
			t.Rows = append(t.Rows, []Cell{{Text: r.name}, {Text: dollars(r.cost)}, {Text: b.share(r.cost), Bar: r.cost.Share(b.Total)}})
		}
	}
	return t
}

// leadingRows keeps the first rows, and sums the others in one.
func leadingRows(rows []costRow) []costRow {
	if len(rows) <= spendRows {
		return rows
	}
	const kept = spendRows - 1
	others := costRow{name: text.New("spend.others", "n", len(rows)-kept)}
	for _, r := range rows[kept:] {
		others.cost += r.cost
	}
	return append(rows[:kept], others)
}

func dearestFirst(rows []costRow) []costRow {
	sort.SliceStable(rows, func(i, j int) bool { return rows[i].cost > rows[j].cost })
	return rows
}

func (b spendBuilder) kinds() []costRow {
	return dearestFirst([]costRow{
		{text.New("spend.kind.cache_read"), b.ByKind.CacheRead},
		{text.New("spend.kind.cache_write"), b.ByKind.CacheWrite},
		{text.New("spend.kind.output"), b.ByKind.Output},
		{text.New("spend.kind.input"), b.ByKind.Input},
		{text.New("spend.kind.other"), b.ByKind.Other},
	})
}

func (b spendBuilder) kindTable() Table {
	return b.costTable(text.New("spend.caption.kinds", "usd", dollars(b.Total)), text.New("spend.column.kind"), b.kinds())
}

// addParts adds a table for each other way to divide the total.
func (b spendBuilder) addParts(s *Section) {
	var models, projects, skills []costRow
	for _, model := range spend.DearestFirst(b.ByModel) {
		models = append(models, costRow{Logged(model), b.ByModel[model]})
	}
	for _, p := range b.ByProject {
		projects = append(projects, costRow{b.project(p.Folder), p.Cost})
	}
	for i, skill := range b.BySkill {
		skills = append(skills, costRow{b.named(skill.Name, skillAlias(i)), skill.Cost})
	}
	s.table(b.costTable(text.New("spend.caption.models"), text.New("column.model"), leadingRows(models)))
	if len(projects) > 1 || b.private {
		s.table(b.costTable(text.New("spend.caption.projects"), text.New("spend.column.project"), leadingRows(projects)))
	}
	s.table(b.costTable(text.New("spend.caption.skills"), text.New("spend.column.skill"), leadingRows(skills)))
	s.table(b.costTable(text.New("spend.caption.contexts"), text.New("spend.column.context"), b.contexts()))
	s.table(b.costTable(text.New("spend.caption.rebuilds"), text.New("spend.column.cause"), dearestFirst([]costRow{
		{text.New("spend.cause.idle"), b.Rebuilds.Idle},
		{text.New("spend.cause.model_switch"), b.Rebuilds.ModelSwitch},
		{text.New("spend.cause.compaction"), b.Rebuilds.Compaction},
		{text.New("spend.cause.unexplained"), b.Rebuilds.Unexplained},
	})))
	const worthALook = 0.03
	if b.Rebuilds.Unexplained.Share(b.Total) >= worthALook {
		s.note(text.New("spend.unexplained"))
	}
	// A report has the weeks for this.
	const mostDays = 14
	if b.private && len(b.Days) > 1 && len(b.Days) <= mostDays {
		var days []costRow
		for _, d := range b.Days {
			days = append(days, costRow{NumericDate(d.Date), d.Cost})
		}
		s.table(b.costTable(text.New("spend.caption.days"), text.New("column.date"), days))
	}
	s.table(b.sessionTable())
}

// skillAlias returns what a report calls the skill at an index of the dearest.
func skillAlias(i int) text.Message { return text.New("spend.skill.alias", "letter", Letters(i)) }

// named returns a private name where that may be shown, and else its alias.
func (b spendBuilder) named(name string, alias text.Message) text.Message {
	switch {
	case !b.private:
		return alias
	case name == "":
		return text.New("spend.gone")
	default:
		return Logged(name)
	}
}

func (b spendBuilder) contexts() []costRow {
	var rows []costRow
	for i, band := range b.ByContext {
		from := text.Number(float64(band.From))
		name := text.New("spend.context.over", "from", from)
		if i+1 < len(b.ByContext) {
			until := text.Number(float64(b.ByContext[i+1].From))
			name = text.New("spend.context.between", "from", from, "until", until)
			if i == 0 {
				name = text.New("spend.context.under", "until", until)
			}
		}
		rows = append(rows, costRow{name, band.Cost})
	}
	return rows
}

func (b spendBuilder) sessionTable() Table {
	t := Table{
		Caption: text.New("spend.caption.sessions"),
		Columns: append(
			columns(text.New("spend.column.session"), text.New("column.date"), text.New("spend.column.project")),
			numeric(text.New("spend.column.peak"), text.New("spend.column.cost"))...),
	}
	for i, s := range b.Dearest {
		peak := figure(float64(s.PeakContext), s.PeakContext > 0, text.Number)
		t.Rows = append(t.Rows, cells(b.named(s.ID, text.Count(i+1)), NumericDate(s.Date), b.project(s.Folder), peak.Text, dollars(s.Cost)))
	}
	return t
}

package spending

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/plaintext"
)

// A costRow is a part of the total.
type costRow struct {
	name catalog.Message
	cost spend.Money
}

func size(m spend.Money) spend.Money { return max(m, -m) }

// rowsOf returns a row for each of some costs that comes to a cent, the largest first. There is always a largest.
func rowsOf[K cmp.Ordered](costs spend.Costs[K], name func(K) catalog.Message) (rows []costRow) {
	keys := costs.DearestFirst()
	slices.SortStableFunc(keys, func(a, b K) int { return cmp.Compare(size(costs[b]), size(costs[a])) })
	for i, key := range keys {
		if i == 0 || size(costs[key]) >= spend.Dollar/200 {
			rows = append(rows, costRow{name(key), costs[key]})
		}
	}
	return rows
}

// newTable starts a table whose caption and columns are the catalogue's.
func newTable(caption string, columns ...string) document.Table {
	names := catalog.Each(columns, func(id string) catalog.Message { return catalog.New("spend.column." + id) })
	return document.NewTable(catalog.New("spend.caption."+caption), names[0], names[1:]...)
}

// costTable tabulates the parts that cost anything, and sums those past the first few.
func (v View) costTable(by string, rows []costRow) document.Table {
	const mostRows = 8
	t := newTable(by, by, "cost", "share")
	if len(rows) > mostRows {
		others := costRow{name: catalog.New("spend.others", "n", len(rows)-mostRows+1)}
		for _, r := range rows[mostRows-1:] {
			others.cost += r.cost
		}
		rows = append(rows[:mostRows-1], others)
	}
	for _, r := range rows {
		if r.cost != 0 {
			t.AddRow(r.name, dollars(r.cost), v.share(r.cost))
		}
	}
	return t
}

// named returns a name that was looked up in the logs.
func named(name string) catalog.Message {
	if name == "" {
		return catalog.New("spend.gone")
	}
	return document.Logged(name)
}

// partTables divides the total in each way. It shows private names.
func (v View) partTables() []document.Table {
	var projects, skills []costRow
	for _, p := range v.ByProject {
		projects = append(projects, costRow{document.Logged(p.Name), p.Cost})
	}
	for _, skill := range v.BySkill {
		skills = append(skills, costRow{named(skill.Name), skill.Cost})
	}
	days := spend.Costs[metric.Date]{}
	for _, d := range v.Days {
		if len(v.Days) > 1 {
			days[d.Date] = d.Cost
		}
	}
	sessions := newTable("session", "session", "date", "project", "peak", "cost")
	sessions.Columns[2].Numeric = false
	for _, s := range v.Dearest {
		sessions.AddRow(named(s.ID), document.NumericDate(s.Date), document.Logged(s.Project), tokens(s.PeakContext), dollars(s.Cost))
	}
	return []document.Table{
		v.costTable("kind", v.kinds()), v.costTable("model", rowsOf(v.ByModel, document.Logged)), v.costTable("project", projects),
		v.costTable("skill", skills), v.costTable("date", rowsOf(days, document.NumericDate)), sessions,
	}
}

func (v View) kinds() []costRow {
	return rowsOf(v.ByKind, func(k spend.Kind) catalog.Message { return catalog.New("spend.kind." + catalog.Slug(k)) })
}

func (v View) causes() []costRow {
	return rowsOf(v.Rebuilds, func(c spend.Cause) catalog.Message { return catalog.New("spend.cause." + catalog.Slug(c)) })
}

// tools has a row for each of ByTool, in its order.
func (v View) tools() []costRow {
	var rows []costRow
	servers := 0
	for _, tool := range v.ByTool {
		name := named(tool.Name)
		if tool.Server != 0 {
			if v.Alias != nil {
				name = catalog.Plain(plaintext.Letters(servers))
			}
			name = catalog.New("spend.server", "name", name)
			servers++
		}
		rows = append(rows, costRow{name, tool.Cost})
	}
	return rows
}

func (v View) contexts() []costRow {
	var rows []costRow
	for i, band := range v.ByContext {
		name := catalog.New("spend.context.over", "from", tokens(band.From))
		if i+1 < len(v.ByContext) {
			name = catalog.New("spend.context.between", "from", tokens(band.From), "until", tokens(v.ByContext[i+1].From))
		}
		rows = append(rows, costRow{name, band.Cost})
	}
	return rows
}

// reasons returns the parts of the change, the largest first.
func (v View) reasons() []costRow {
	return rowsOf(v.Change.Parts, func(r spend.Reason) catalog.Message {
		if v.Change.Parts[r] < 0 {
			return catalog.New("spend.reason." + catalog.Slug(r) + ".down")
		}
		return catalog.New("spend.reason." + catalog.Slug(r) + ".up")
	})
}

func signedDollars(m spend.Money) catalog.Message {
	if m > 0 {
		return catalog.New("number.plus", "n", dollars(m))
	}
	return dollars(m)
}

func (v View) changeTable() document.Table {
	c := v.Change
	if c == nil || c.Before.Cost == 0 || v.reasons()[0].cost == 0 {
		return document.Table{}
	}
	var halves catalog.Message
	if c.Before.From >= v.From {
		halves = catalog.New("spend.change.halves")
	}
	figures := catalog.New("spend.change.figures", "replies_before", c.Before.Replies, "replies_after", c.After.Replies,
		"context_before", tokens(c.Before.Context), "context_after", tokens(c.After.Context))
	t := document.NewTable(catalog.Sentences(halves, figures), catalog.New("spend.column.reason"), catalog.New("spend.column.change"))
	for _, r := range append(v.reasons(), costRow{catalog.New("spend.change.total"), c.Parts.Sum()}) {
		t.AddRow(r.name, signedDollars(r.cost))
	}
	return t
}

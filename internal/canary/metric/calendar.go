package metric

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/price"
)

// A Selection says which records a calendar takes, and how it dates and prices them.
type Selection struct {
	Zone          *time.Location
	Until         Date     // the last day; 0 for no limit
	Project       string   // if set, only projects whose folder contains it, in any letter case
	Exclude       []string // none of the projects whose folder contains one of these
	IncludeAgents bool
	Prices        price.Table
}

// Selects reports whether the project in a folder is among those asked for.
func (s *Selection) Selects(project string) bool {
	project = strings.ToLower(project)
	excludes := func(text string) bool { return asFolder(text) != "" && strings.Contains(project, asFolder(text)) }
	return strings.Contains(project, asFolder(s.Project)) && !slices.ContainsFunc(s.Exclude, excludes)
}

// asFolder spells what a user typed as projects' folders are spelled.
func asFolder(text string) string {
	return strings.ToLower(strings.TrimRight(strings.ReplaceAll(text, `\`, "/"), "/"))
}

// A Calendar sums records into days. It sums whole numbers only, so the order
// of the records does not matter, nor whether some were summed before.
type Calendar struct {
	// The first and last active day in the selected projects, within the selected
	// dates or not. Both are 0 if there is none.
	Oldest, Newest Date

	selection Selection
	pages     map[Date]*page
	projects  map[string]bool // whether each one is selected
	clients   map[string]bool

	// Where the last record went. The next one mostly goes there too.
	origin   record.Origin
	quarter  record.Quarter
	date     Date
	hour     int
	selected bool
	page     *page     // nil outside the selection
	activity *activity // nil if it is no behaviour
}

// A page is a day in the making.
type page struct {
	cells     sums[cellKey]
	bills     sums[billKey]
	mainTools [record.NumTools]int64
	words     [record.MaxWords]int64

	// Which of the two is the day's behaviour is known only when all records are in.
	own, scripted activity
}

// An activity is the part of a day's behaviour that is not in its cells.
type activity struct {
	hours sums[hourKey]
	tools [record.NumTools]int64
}

type cellKey struct {
	session uint64
	record.Context
	revision int
}

type hourKey struct {
	hour  int
	model string
}

// A billKey holds all that the price of a token depends on.
type billKey struct {
	model                 string
	day                   Date // in UTC, as prices change
	tier                  int64
	fast, regional, agent bool
}

// sums holds counts by key, and is quick to give those of the same key again.
type sums[K comparable] struct {
	all     map[K]*Counts
	key     K
	current *Counts
}

func (s *sums[K]) choose(key K) {
	if s.current == nil || key != s.key {
		s.key, s.current = key, entry(&s.all, key)
	}
}

// entry returns a map's value for a key, making the map and the value if need be.
func entry[K comparable, V any](m *map[K]*V, key K) *V {
	value := (*m)[key]
	if value == nil {
		if *m == nil {
			*m = map[K]*V{}
		}
		value = new(V)
		(*m)[key] = value
	}
	return value
}

// NewCalendar returns an empty calendar.
func NewCalendar(s Selection) *Calendar {
	return &Calendar{selection: s, projects: map[string]bool{}, clients: map[string]bool{}}
}

// Add adds a record, which must not be a copy of an earlier one.
func (c *Calendar) Add(r *record.Record) {
	if *r.Origin != c.origin || r.Quarter() != c.quarter {
		c.turnTo(r.Origin, r.Quarter())
	}
	if c.selected && (c.date > c.Newest || c.date < c.Oldest) && r.Tally.Get(record.Replies)+r.Tally.Get(record.Turns) > 0 {
		c.Oldest = min(cmp.Or(c.Oldest, c.date), c.date)
		c.Newest = max(c.Newest, c.date)
	}
	if c.page != nil {
		c.page.add(r, c.activity)
	}
}

// turnTo finds the sums that an origin's records of a quarter of an hour go to.
func (c *Calendar) turnTo(o *record.Origin, q record.Quarter) {
	s := &c.selection
	if c.quarter == 0 || o.Client != c.origin.Client || o.Project != c.origin.Project {
		_, known := c.projects[o.Project]
		if !known {
			c.projects[o.Project] = s.Selects(o.Project)
		}
		c.selected = c.projects[o.Project]
		c.clients[o.Client] = true
	}
	if q != c.quarter {
		local := q.Time().In(s.Zone)
		c.date, c.hour = DateOf(local), local.Hour()
	}
	c.origin, c.quarter, c.page, c.activity = *o, q, nil, nil
	if !c.selected || s.Until != 0 && c.date > s.Until {
		return
	}
	c.page = entry(&c.pages, c.date)
	c.page.bills.choose(billKey{o.Model, Date(q.Time().Unix() / secondsPerDay), o.Tier, o.Fast, o.Regional, o.Agent})
	if o.Agent && !s.IncludeAgents {
		return
	}
	c.activity = &c.page.own
	if o.Task == record.ScriptedTask && !s.IncludeAgents {
		c.activity = &c.page.scripted
	}
	c.activity.hours.choose(hourKey{c.hour, o.Model})
	c.page.cells.choose(cellKey{o.Session, o.Context, o.Revision})
}

// add adds a record to the bill, and to the day's behaviour if it is part of an activity.
func (p *page) add(r *record.Record, a *activity) {
	for _, e := range r.Tally {
		tool := int(e.ID) - record.FirstToolID
		switch {
		case e.ID < record.CounterID(record.NumCounters):
			p.bills.current[e.ID] += e.N
			if a != nil {
				p.cells.current[e.ID] += e.N
				a.hours.current[e.ID] += e.N
			}
		case e.ID >= record.FirstWordID:
			p.words[e.ID-record.FirstWordID] += e.N
		case tool >= 0 && tool < record.NumTools:
			if !r.Origin.Agent {
				p.mainTools[tool] += e.N
			}
			if a != nil {
				a.tools[tool] += e.N
			}
		}
	}
}

// Projects returns the folder of every project seen, selected or not, in order.
func (c *Calendar) Projects() []string { return slices.Sorted(maps.Keys(c.projects)) }

// Clients returns every client version seen, selected or not, oldest first.
func (c *Calendar) Clients() []string {
	delete(c.clients, "")
	return slices.SortedFunc(maps.Keys(c.clients), CompareClients)
}

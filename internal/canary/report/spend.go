package report

import (
	"maps"
	"slices"
	"strconv"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/canary/spend"
)

// A spendBuilder chooses what to tell of a period's spending, for a report and
// for `canary spend` alike. They differ in what they may name.
type spendBuilder struct {
	*spend.Summary
	project func(folder string) text.Message
	private bool // it shows the names of skills and the ids of sessions
}

func (b *builder) spending() spendBuilder { return spendBuilder{Summary: b.in.Spend, project: b.alias} }

// Spending returns the sections of `canary spend`, the first of which has the
// total. Unlike a report's they are private: they show the names in s.
func Spending(s *spend.Summary) []Section {
	names := map[string]string{}
	for _, p := range s.ByProject {
		names[p.Folder] = p.Name
	}
	b := spendBuilder{Summary: s, private: true, project: func(folder string) text.Message { return Logged(names[folder]) }}

	head := Section{Title: text.New("spend.title", "window", Span(s.From, s.Until))}
	head.note(b.unpriced())
	if s.Total == 0 {
		return []Section{head}
	}
	head.Slot.Text = text.Sentences(
		text.New("spend.total", "usd", dollars(s.Total), "replies", s.Replies, "sessions", max(s.Sessions, 1)), b.highlights())
	head.table(b.kindTable())
	head.note(b.caveats())

	change := Section{Title: text.New("spend.section.change")}
	if s.Change != nil {
		change.Slot.Text = b.changeLine()
		b.addChange(&change)
	}
	savings := Section{Title: text.New("spend.section.savings"), Items: b.savings()}
	if len(savings.Items) == 0 {
		savings.Slot.Text = text.New("saving.none")
	} else {
		savings.note(text.New("saving.note"))
	}
	parts := Section{Title: text.New("spend.section.parts")}
	b.addParts(&parts)
	return slices.DeleteFunc([]Section{head, savings, change, parts, b.setups()}, func(s Section) bool {
		return s.isEmpty() && s.Slot.Text.IsZero()
	})
}

// SharedSpend returns a report's spending with the aliases that its tables use.
func SharedSpend(in *Input) *spend.Summary {
	if in.Spend == nil {
		return nil
	}
	b := builder{projects: Projects(in)}
	s := *in.Spend
	s.ByProject = slices.Clone(s.ByProject)
	for i, p := range s.ByProject {
		s.ByProject[i].Name = b.alias(p.Folder).String()
	}
	s.BySkill = slices.Clone(s.BySkill)
	for i := range s.BySkill {
		s.BySkill[i].Name = skillAlias(i).String()
	}
	s.Dearest = slices.Clone(s.Dearest)
	for i, session := range s.Dearest {
		s.Dearest[i].ID = ""
		s.Dearest[i].Project = b.alias(session.Folder).String()
	}
	return &s
}

// costAnswer is for the first screen.
func (b *builder) costAnswer() text.Message {
	s := b.in.Spend
	switch {
	case s.Total == 0 && len(s.Unpriced) > 0:
		return text.New("spend.answer.unknown")
	case s.Total == 0:
		return text.Message{}
	}
	most := b.spending().kinds()[0]
	return text.New("spend.answer", "usd", dollars(s.Total), "share", text.WholePercent(most.cost.Share(s.Total)), "kind", most.name)
}

// savings returns the habits that would have saved most.
func (b *builder) savings() []Fact { return b.spending().savings() }

// spend returns the short section that everybody reads.
func (b *builder) spend() Section {
	sb := b.spending()
	if sb.Total == 0 {
		return Section{}
	}
	s := section(SpendSection, sb.highlights())
	if line := sb.changeLine(); !line.IsZero() {
		s.item(text.New("spend.section.change"), line)
	}
	s.table(sb.kindTable())
	s.note(sb.unpriced())
	return s
}

// spendDetail returns the appendix with all other tables.
func (b *builder) spendDetail() Section {
	sb := b.spending()
	s := Section{ID: SpendDetailSection, Title: SpendDetailSection.Title()}
	if sb.Total == 0 {
		return s
	}
	s.Slot.Text = text.New("spend.more")
	s.Items = sb.savings()
	sb.addChange(&s)
	sb.addParts(&s)
	s.note(sb.caveats())
	if len(sb.Savings) > 0 {
		s.note(text.New("saving.note"))
	}
	return s
}

// setups returns the appendix on models and efforts.
func (b *builder) setups() Section { return b.spending().setups() }

// highlights tells the few things that took a share worth knowing of.
func (b spendBuilder) highlights() text.Message {
	const (
		worthKnowing = 0.03
		longContext  = 200_000
	)
	var long spend.Money
	for _, band := range b.ByContext {
		if band.From >= longContext {
			long += band.Cost
		}
	}
	var sentences []text.Message
	if share := long.Share(b.Total); share >= worthKnowing {
		sentences = append(sentences, text.New("spend.long", "share", text.WholePercent(share), "tokens", text.Number(longContext)))
	}
	if share := b.Rebuilds.Sum().Share(b.Total); share >= worthKnowing {
		sentences = append(sentences, text.New("spend.rebuilt", "usd", dollars(b.Rebuilds.Sum()), "share", text.WholePercent(share)))
	}
	if b.Subagent > 0 {
		sentences = append(sentences, text.New("spend.subagents", "usd", dollars(b.Subagent), "share", b.share(b.Subagent)))
	}
	return text.Sentences(sentences...)
}

func (b spendBuilder) unpriced() text.Message {
	if len(b.Unpriced) == 0 {
		return text.Message{}
	}
	var replies int64
	for _, n := range b.Unpriced {
		replies += n
	}
	return text.New("spend.unpriced", "replies", replies, "models", someOf(slices.Sorted(maps.Keys(b.Unpriced))))
}

// caveats says what the logs could not tell.
func (b spendBuilder) caveats() text.Message {
	const worthKnowing = 0.1
	var unordered, placeholders text.Message
	if b.Unordered > 0 {
		unordered = text.New("spend.unordered", "usd", dollars(b.Unordered))
	}
	// A report says this among its limits.
	if share := float64(b.Placeholders) / float64(b.Replies); b.private && share >= worthKnowing {
		placeholders = text.New("spend.placeholders", "share", text.WholePercent(share))
	}
	return text.Sentences(unordered, placeholders)
}

func (b spendBuilder) savings() []Fact {
	var facts []Fact
	for _, s := range b.Savings {
		var how text.Message
		switch s.Habit {
		case spend.CompactSooner:
			how = text.New("saving.compact_sooner.how", "window", strconv.FormatInt(s.Window/1000, 10)+"k", "times", s.Times)
		case spend.StartAfresh:
			how = text.New("saving.start_afresh.how", "times", s.Times)
		case spend.KeepModel:
			how = text.New("saving.keep_model.how", "times", s.Times)
		default:
			how = text.New("saving." + text.Slug(s.Habit) + ".how")
		}
		saved := text.New("saving.saved", "usd", dollars(s.Saved), "share", b.share(s.Saved))
		facts = append(facts, Fact{text.New("saving." + text.Slug(s.Habit) + ".label"), text.Sentences(saved, how)})
	}
	return facts
}

func dollars(m spend.Money) text.Message { return text.Dollars(m.USD()) }

// share returns a cost as a percentage of the total.
func (b spendBuilder) share(m spend.Money) text.Message {
	share := m.Share(b.Total)
	if share > 0 && share < 0.005 {
		return text.New("number.under", "n", text.WholePercent(0.01))
	}
	return text.WholePercent(share)
}

// date returns a date for a sentence, with its year wherever that isn't plain.
func (b spendBuilder) date(d metric.Date) text.Message {
	if year := d.Time().Year(); year == b.From.Time().Year() && year == b.Until.Time().Year() {
		return text.Date(d.Time())
	}
	return text.FullDate(d.Time())
}

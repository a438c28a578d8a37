package material

import (
	"cmp"
	"math"
	"slices"
)

// MaxTokens is the most material that one harvest reads.
const MaxTokens = 30_000

// MaxAge is how many further runs get what one run had no room for. Each is paid
// for, and what has lost its place three times is the least likely to teach.
const MaxAge = 2

// The widths, in characters, to which items are shortened until there is room for more.
const (
	typedWidth   = 2000 // a longer message is mostly something pasted
	findingWidth = 1500
	passageWidth = 800
	glanceWidth  = 300
	minContext   = 120 // of what the user replied to: a sentence
	maxContext   = 700
	whole        = math.MaxInt32
)

// Tokens estimates the size of items, at ratio tokens a character.
func Tokens(items []Item, ratio float64) int {
	return int(math.Round(float64(chars(items)) * ratio))
}

func chars(items []Item) (total int) {
	for _, item := range items {
		total += item.Chars()
	}
	return total
}

// Choose returns the items that fit MaxTokens, some of them shortened, and the rest.
// Earlier sessions get the room that this one leaves, and up to a third in any case.
func Choose(items []Item, ratio float64) (chosen, cut []Item) {
	earlier, own := Partition(items, Item.InItsLog)
	typed, _ := Partition(own, from(User))
	room := int(MaxTokens / ratio)
	// The user's words in this session need as much again, for what they answered.
	chosenEarlier, cutEarlier := chooseEarlier(earlier, max(room-chars(own), min(room/3, room-2*chars(typed))))
	chosen, cut = chooseOwn(own, room-chars(chosenEarlier))
	chosen = append(chosen, chosenEarlier...)
	cut = append(cut, cutEarlier...)
	if len(chosen) == 0 && len(cut) > 0 {
		// Only under an extreme ratio. Going over once beats never moving on.
		return cut[:1], cut[1:]
	}
	return chosen, cut
}

// chooseOwn chooses among one session's items, and those carried over.
//
// What a person typed is scarce and can't be had from the code, so it comes first,
// then just enough of what it answered. The model's other prose, which is most of a
// conversation, takes what is left. Old changes have seldom given a note, and are last.
func chooseOwn(items []Item, room int) (chosen, cut []Item) {
	isNewChange := func(it Item) bool { return it.Kind != Talk && it.Age == 0 }
	answered, _ := Partition(items, from(Answered))
	b := newBudget(items, room)
	b.take(room/10, whole, isNewChange)
	b.take(b.left, typedWidth, from(User))
	b.take(b.left*2/3, min(max(b.left/2/max(len(answered), 1), minContext), maxContext), from(Answered))
	b.take(b.left/8, whole, func(it Item) bool { return it.Kind == Message && it.Age == 0 })
	b.take(b.left/3, findingWidth, from(Finding))
	b.take(b.left/2, whole, isNewChange)
	b.take(b.left/2, whole, from(User))
	b.take(b.left/2, findingWidth, func(it Item) bool { return it.Kind == Talk && it.Rank <= rankContext })
	b.take(b.left, whole, isNewChange)
	b.take(b.left, whole, func(it Item) bool { return it.Age == 0 || it.Kind == Talk })
	b.take(b.left, whole, func(Item) bool { return true })
	return b.result()
}

// chooseEarlier chooses among the talk of many sessions. What does not fit is read by a
// later run, so each message comes at once with the end of what it answered.
func chooseEarlier(items []Item, room int) (chosen, cut []Item) {
	b := newBudget(joinRepeats(items), room)
	b.context = 2 * minContext
	b.take(room/8, whole, func(it Item) bool { return it.Source == Finding && it.Sessions > 1 })
	b.take(b.left, passageWidth, from(User))
	b.take(b.left, whole, from(User))
	b.take(b.left/2, findingWidth, from(Finding))
	b.take(b.left, findingWidth, func(it Item) bool { return it.Rank <= rankReason })
	return b.result()
}

// Carry parts what was cut into what later runs will get, and what is dropped:
// what they would have no room for, and the model's prose unless it gives a reason.
func Carry(cut []Item, ratio float64) (carried, dropped []Item) {
	b := newBudget(cut, MaxAge*int(MaxTokens/ratio))
	b.take(b.left, whole, func(it Item) bool { return it.Age < MaxAge && it.Source == User })
	b.take(b.left, whole, func(it Item) bool { return it.Age < MaxAge && it.Kind != Talk })
	b.take(b.left, whole, func(it Item) bool { return it.Age < MaxAge && (it.Rank <= rankReason || it.Source != Prose) })
	return b.result()
}

// Share returns the part of a run's items that a role with a narrow remit is shown, as
// most sessions have nothing for it and each reader is paid for. It gets what mentions one
// of its cues, a glance at the rest, and all that the user said, as no list of words
// finds every lesson. If nothing mentions a cue, and the role owes no answer to an
// earlier run, the share is minimal: only the glance.
func Share(items []Item, cues []string) (share []Item, minimal bool) {
	const cuedSize, glanceSize = 8000, 2000 // characters
	if len(cues) == 0 {
		return items, false
	}
	b := newBudget(slices.Clone(items), whole)
	minimal = true
	for i, item := range items {
		cued := mentions(item.Path+"\n"+item.Text, cues)
		minimal = minimal && !cued && !item.Owed
		if cued {
			// So is what the model said on either side of the user's words.
			for _, j := range slices.Concat([]int{i}, b.replies(i, -1), b.replies(i, +1)) {
				b.items[j].cued = true
			}
		}
	}
	isNew := func(it Item) bool { return it.Age == 0 || it.Owed }
	if minimal {
		b.take(glanceSize, glanceWidth, func(it Item) bool { return isNew(it) && it.Source == User })
	} else {
		b.take(b.left, whole, from(User))
	}
	b.left = cuedSize
	b.take(b.left/2, passageWidth, func(it Item) bool { return it.cued && it.Source == Answered })
	b.take(b.left/2, findingWidth, func(it Item) bool { return it.cued && it.Kind != Diff && it.Source != Answered })
	b.take(b.left, whole, func(it Item) bool { return it.cued && it.Kind == Diff })
	b.take(b.left, whole, func(it Item) bool { return it.cued && it.Source == Finding })
	b.left = glanceSize / 2
	b.take(b.left/2, glanceWidth, func(it Item) bool { return isNew(it) && it.Kind == Message })
	b.take(b.left, glanceWidth, func(it Item) bool { return isNew(it) && it.Kind == Diff })
	b.take(b.left, glanceWidth, isNew)
	share, _ = b.result()
	return share, minimal
}

func from(source Source) func(Item) bool {
	return func(it Item) bool { return it.Source == source }
}

// A budget hands out characters to items, in rounds.
type budget struct {
	items   []Item
	order   []int  // of choice: the new before the old, then what recurs, then the better
	chosen  []Item // by position; the form in which each is shown, with no Kind if it is not
	left    int
	context int // if set, the width at which what the user answered comes with their words
}

func newBudget(items []Item, room int) *budget {
	b := &budget{items: items, chosen: make([]Item, len(items)), left: room}
	for i := range items {
		b.order = append(b.order, i)
	}
	slices.SortStableFunc(b.order, func(i, j int) int {
		x, y := &items[i], &items[j]
		return cmp.Or(min(x.Age, 1)-min(y.Age, 1), y.Sessions-x.Sessions, better(x, y))
	})
	return b
}

// take spends up to share on the wanted items, at width. A diff stops at the
// first piece that does not fit, so that it has no holes.
func (b *budget) take(share, width int, wanted func(Item) bool) {
	floor := b.left - share
	changesFit := true
	for _, i := range b.order {
		switch {
		case !wanted(b.items[i]):
		case b.items[i].Kind != Talk:
			changesFit = changesFit && b.show(i, width, floor)
		default:
			shown := b.show(i, width, floor)
			if shown && b.context > 0 {
				for _, j := range b.replies(i, -1) {
					b.show(j, b.context, floor)
				}
			}
		}
	}
}

// show chooses the item at position i, or more of it, if that leaves floor.
func (b *budget) show(i, width, floor int) bool {
	form := b.items[i].Shortened(width)
	cost := form.Chars()
	if b.chosen[i].Kind != "" {
		cost -= b.chosen[i].Chars()
	}
	if cost > 0 && b.left-cost >= floor {
		b.chosen[i] = form
		b.left -= cost
		return true
	}
	return cost <= 0
}

// replies returns, if the user's words are at i, the positions of what they answer
// (with a step of -1) or of the model's answer to them (+1).
func (b *budget) replies(i, step int) (positions []int) {
	said := b.items[i]
	for j := i + step; said.Source == User && j >= 0 && j < len(b.items) && b.items[j].Source != User; j += step {
		if b.items[j].Source == Answered && b.items[j].Session == said.Session {
			positions = append(positions, j)
		}
	}
	return positions
}

func (b *budget) result() (chosen, rest []Item) {
	for i, form := range b.chosen {
		if form.Kind != "" {
			chosen = append(chosen, form)
		} else {
			rest = append(rest, b.items[i])
		}
	}
	return chosen, rest
}

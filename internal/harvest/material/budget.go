package material

import (
	"cmp"
	"math"
	"slices"
)

// MaxTokens is the most material that one harvest reads.
const MaxTokens = 30_000

// Tokens estimates the size of items, at ratio tokens a character.
func Tokens(items []Item, ratio float64) int {
	chars := 0
	for _, item := range items {
		chars += item.Chars()
	}
	return int(math.Round(float64(chars) * ratio))
}

// Choose returns the items that fit MaxTokens, and the rest.
//
// What earlier runs carried over has first call on half of the budget, so that
// a stream of new work can't keep it out. Of the remainder the conversation has
// first call on two thirds. Each then takes what the others leave.
func Choose(carried, fresh []Item, ratio float64) (chosen, cut []Item) {
	left := int(MaxTokens / ratio)
	take := func(queue *[]Item, share int) {
		for len(*queue) > 0 {
			item := (*queue)[0]
			if item.Chars() > share {
				return
			}
			share -= item.Chars()
			left -= item.Chars()
			chosen = append(chosen, item)
			*queue = (*queue)[1:]
		}
	}
	oldTalk, oldChanges := ranked(carried)
	talk, changes := ranked(fresh)
	half := left / 2
	take(&oldTalk, half/2)
	take(&oldChanges, left-half)
	take(&talk, left*2/3)
	for _, queue := range []*[]Item{&changes, &talk, &oldChanges, &oldTalk} {
		take(queue, left)
	}
	cut = slices.Concat(talk, changes, oldTalk, oldChanges)
	if len(chosen) == 0 && len(cut) > 0 {
		// Only under an extreme ratio. Going over once beats never moving on.
		return cut[:1], cut[1:]
	}
	return chosen, cut
}

// ranked parts talk from changes, and puts each in the order in which it is
// chosen: by rank, then newest first.
func ranked(items []Item) (talk, changes []Item) {
	for _, item := range items {
		if item.Kind == Talk {
			talk = append(talk, item)
		} else {
			changes = append(changes, item)
		}
	}
	for _, list := range [][]Item{talk, changes} {
		slices.SortStableFunc(list, func(a, b Item) int { return cmp.Or(a.Rank-b.Rank, b.Time.Compare(a.Time)) })
	}
	return talk, changes
}

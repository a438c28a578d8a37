package material

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/plaintext"
)

// join returns the items with one in place of all that have the same key, if they are
// from several sessions: the best, which then stands for the others. The zero key joins nothing.
func join[K comparable](items []Item, key func(Item) K) []Item {
	items = slices.Clone(items)
	groups := map[K][]*Item{}
	for i, item := range items {
		groups[key(item)] = append(groups[key(item)], &items[i])
	}
	var zero K
	delete(groups, zero)
	for _, group := range groups {
		var sessions []string
		var keys Keys
		for _, item := range group {
			sessions = append(sessions, item.Session)
			keys = append(keys, item.Keys...)
		}
		sessions = slices.Compact(slices.Sorted(slices.Values(sessions)))
		if len(sessions) > 1 {
			best := slices.MinFunc(group, better)
			best.Keys = keys
			best.joined = sessions
			for _, item := range group {
				item.replaced = item != best
			}
		}
	}
	return slices.DeleteFunc(items, func(item Item) bool { return item.replaced })
}

// JoinFailures shows once each error that was met in several sessions, where it was
// last put right, and leaves out the other failures that nothing put right.
func JoinFailures(items []Item) []Item {
	items = join(items, func(item Item) uint64 { return item.failure })
	for i, item := range items {
		if item.joined != nil {
			items[i].Sessions = len(item.joined)
			items[i].Source = Finding
			items[i].Rank = rankCorrection
		}
	}
	return slices.DeleteFunc(items, func(item Item) bool { return item.Rank == rankUnfixed })
}

// joinRepeats shows once a message that was typed word for word in several sessions.
// For each thing that the user said in several, in any words, it sets Sessions on one
// message: the shortest, as it says the least else, and of those the last.
func joinRepeats(items []Item) []Item {
	const shortest = 15 // bytes; "yes" means something else each time
	const most = 20     // things that are put first
	items = join(items, func(item Item) string {
		if item.Source != User || len(item.Text) < shortest {
			return ""
		}
		return strings.ToLower(strings.Join(strings.Fields(item.Text), " "))
	})
	var remarks []recall.Remark
	var owners []*Item // of the remarks
	for i, item := range items {
		for _, line := range item.ownLines() {
			for _, session := range append(item.joined, item.Session) {
				remarks = append(remarks, recall.Remark{Text: line, Occasion: session})
				owners = append(owners, &items[i])
			}
		}
	}
	marked := 0
	for _, r := range recall.Recurring(remarks) {
		at := slices.MinFunc(r.Remarks, func(a, b int) int { return cmp.Or(len(owners[a].Text)-len(owners[b].Text), b-a) })
		item := owners[at]
		if item.Sessions > 0 || marked == most {
			continue
		}
		marked++
		item.Sessions = r.Occasions
		if strings.Contains(item.Text, "\n") && r.Occasions > len(item.joined) {
			item.Label += `, with the line "` + plaintext.Clip(remarks[at].Text, 200) + `"`
		}
	}
	return items
}

// ownLines returns the lines that the user worded. An answer is mostly the model's wording,
// and pasted stack traces and commands come back in many sessions, but are no instruction.
func (it Item) ownLines() (own []string) {
	const mostSymbols = 0.05 // of a line's characters
	if !it.Typed() || it.Label == labelAnswer {
		return nil
	}
	var fence plaintext.Fence
	for line := range strings.Lines(strings.ReplaceAll(it.Shortened(typedWidth).Text, omission, "\n")) {
		symbols := 0
		for _, symbol := range `/\=:@_|()[]{}<>0123456789` {
			symbols += strings.Count(line, string(symbol))
		}
		if !fence.Code(line) && !strings.HasPrefix(line, "  ") && float64(symbols) <= mostSymbols*float64(utf8.RuneCountInString(line)) {
			own = append(own, line)
		}
	}
	return own
}

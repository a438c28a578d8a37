package brief

import (
	"slices"
	"strings"

	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/role"
)

// What a role with a narrow remit gets beside the user's own words, in
// characters. Most sessions have nothing for it, and each reader is paid for.
const (
	cuedSize   = 8000 // of what mentions its remit
	sampleSize = 2000 // of the rest, to see what the work was about
	proseWidth = 600  // of one of the model's messages
)

// Share returns the part of items that r is shown. No list of words finds every
// lesson, so each role hears all that the user said. A narrow role is shown
// nothing if all is left over from earlier runs and none of it concerns the role.
func Share(r role.Role, items []material.Item) []material.Item {
	if len(r.Cues) == 0 {
		return items
	}
	items = slices.Clone(items)
	cued := make([]bool, len(items))
	replyCued := false
	for i, item := range slices.Backward(items) {
		if item.Kind == material.Talk && item.Source != material.User && item.Source != material.Finding {
			items[i] = item.Shortened(proseWidth)
		}
		text := strings.ToLower(item.Path + "\n" + items[i].Text)
		cued[i] = slices.ContainsFunc(r.Cues, func(cue string) bool { return strings.Contains(text, cue) })
		if item.Source == material.User {
			replyCued = cued[i]
		}
		cued[i] = cued[i] || item.Source == material.Answered && replyCued
	}
	shown := make([]bool, len(items))
	take := func(room int, wanted func(i int, item material.Item) bool) int {
		for i, item := range items {
			if !shown[i] && wanted(i, item) && item.Chars() <= room {
				shown[i] = true
				room -= item.Chars()
			}
		}
		return room
	}
	isNew := func(item material.Item) bool { return item.Age == 0 || item.Owed }
	room := take(cuedSize/2, func(i int, item material.Item) bool { return cued[i] && item.Source == material.Answered })
	room = take(room+cuedSize/4, func(i int, item material.Item) bool {
		return cued[i] && item.Kind != material.Diff && item.Source != material.User
	})
	take(room+cuedSize/4, func(i int, item material.Item) bool { return cued[i] && item.Kind == material.Diff })
	room = take(sampleSize/2, func(_ int, item material.Item) bool { return isNew(item) && item.Kind == material.Message })
	room = take(room+sampleSize/2, func(_ int, item material.Item) bool { return isNew(item) && item.Kind == material.Diff })
	take(room, func(_ int, item material.Item) bool { return isNew(item) && item.Source == material.Answered })

	var share []material.Item
	for i, item := range items {
		if shown[i] || item.Source == material.User {
			share = append(share, item)
		}
	}
	if at := slices.IndexFunc(items, isNew); len(share) == 0 && at >= 0 {
		return []material.Item{items[at].Shortened(sampleSize)}
	}
	return share
}

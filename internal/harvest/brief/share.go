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
	proseWidth = 800  // of one of the model's messages
)

// Share returns the part of items that r is shown. No list of words finds every
// lesson, so each role hears all that the user said. A narrow role is shown
// nothing if all is left over from earlier runs and none of it concerns the role.
func Share(r role.Role, items []material.Item) []material.Item {
	if len(r.Cues) == 0 {
		return items
	}
	items = slices.Clone(items)
	for i, item := range items {
		if item.Kind == material.Talk && item.Source != material.User && item.Source != material.Finding {
			items[i] = item.Shortened(proseWidth)
		}
	}
	cued := cuedItems(r, items)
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

// cuedItems tells which items mention the role's remit. Where the user does, so
// do the model's words on either side: what they answer, and the reply to them.
func cuedItems(r role.Role, items []material.Item) []bool {
	cued := make([]bool, len(items))
	for i, item := range items {
		text := strings.ToLower(item.Path + "\n" + item.Text)
		if !slices.ContainsFunc(r.Cues, func(cue string) bool { return strings.Contains(text, cue) }) {
			continue
		}
		cued[i] = true
		if item.Source != material.User {
			continue
		}
		for _, step := range []int{-1, 1} {
			for j := i + step; j >= 0 && j < len(items) && items[j].Kind == material.Talk && items[j].Source != material.User; j += step {
				cued[j] = cued[j] || items[j].Source == material.Answered
			}
		}
	}
	return cued
}

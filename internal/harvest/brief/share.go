package brief

import (
	"slices"
	"strings"

	"cc-canary/internal/harvest/material"
)

// glanceSize is how many characters of diff go to a role that has cues. Its
// lessons are nearly all in the conversation, and each reader is paid for.
const glanceSize = 10_000

// share returns the items that the role is shown, and the files whose diffs it
// is spared. Those that mention one of its cues go in first.
func (b Brief) share() (shown []material.Item, spared []string) {
	if len(b.Role.Cues) == 0 {
		return b.Items, nil
	}
	left := glanceSize
	kept := make([]bool, len(b.Items))
	for _, anyDiff := range []bool{false, true} {
		for i, item := range b.Items {
			switch {
			case item.Path == "":
				kept[i] = true
			case !kept[i] && item.Chars() <= left && (anyDiff || b.cued(item)):
				kept[i] = true
				left -= item.Chars()
			}
		}
	}
	for i, item := range b.Items {
		if kept[i] {
			shown = append(shown, item)
		} else if !slices.Contains(spared, item.Path) {
			spared = append(spared, item.Path)
		}
	}
	return shown, spared
}

func (b Brief) cued(item material.Item) bool {
	text := strings.ToLower(item.Path + "\n" + item.Text)
	return slices.ContainsFunc(b.Role.Cues, func(cue string) bool { return strings.Contains(text, cue) })
}

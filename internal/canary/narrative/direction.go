package narrative

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// wrongWay says which change a note tells backwards: with its true figures, but
// as a rise where it was a fall, or from its last value to its first. It goes by
// the words next to a figure, and lets pass what they leave in doubt.
func (r *reader) wrongWay(claims []claim, figures []Figure) string {
	for _, f := range figures {
		subject := r.subjects[fold(f.Of)]
		values := r.claims(f.Text)
		if !strings.Contains(f.Text, "→") || len(values) < 3 {
			continue
		}
		before := values[0]
		after := values[1]
		actual := r.wayOf(values[2])
		for i, c := range claims {
			if c.subject != subject || c.label {
				continue
			}
			swapped := i > 0 && slices.Contains(r.until, strings.TrimSpace(c.lead)) &&
				claims[i-1].sameAs(after) && c.sameAs(before) && !before.sameAs(after)
			if swapped || r.wayOf(c)*actual < 0 {
				return fmt.Sprintf("it tells %s the wrong way round: that went %s", f.Of, f.Text)
			}
		}
	}
	return ""
}

func (c claim) sameAs(other claim) bool {
	return slices.ContainsFunc(c.keys, func(key string) bool { return slices.Contains(other.keys, key) })
}

// wayOf returns 1 if a figure is told as a rise, -1 as a fall, and 0 as neither or both.
func (v *vocabulary) wayOf(c claim) int {
	near := " " + c.lead + " " + c.next + " "
	isNear := func(word string) bool {
		if firstWord(word) != "" {
			word = " " + word + " "
		}
		return strings.Contains(near, word)
	}
	way := 0
	if strings.HasSuffix(c.lead, "+") || slices.ContainsFunc(v.rises, isNear) {
		way++
	}
	if strings.HasSuffix(c.lead, "(-") || slices.ContainsFunc(v.falls, isNear) {
		way--
	}
	return way
}

// nextWord returns the word that follows a figure. In a script without spaces,
// that is as many characters as a particle and a verb's stem take.
func nextWord(rest string) string {
	rest = strings.TrimPrefix(rest, " ")
	if rest == "" || rest[0] < utf8.RuneSelf {
		return firstWord(rest)
	}
	return fmt.Sprintf("%.3s", rest)
}

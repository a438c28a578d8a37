package main

import (
	"regexp"
	"strings"

	"cc-canary/internal/phrase"
)

// A list says where a phrase list is heard, and how to find what it may have missed.
type list struct {
	in    kind
	cue   *regexp.Regexp
	count func(string) int // the list's hits in a text
}

const admissionCues = `my (mistake|bad|fault|error|earlier|previous|claim|assumption|fix|edit|change)|sorry|apolog\w+|` +
	`I (was|had|should|shouldn't|didn't|missed|forgot|assumed|mis\w+|over\w+|got|made|broke|introduced|accidentally)`

var (
	loopCues       = words(`actually|wait|hmm+|oops|instead|again|rethink|reconsider|different approach|scratch|wrong|revert\w*`)
	concessionCues = words(admissionCues + `|you're|you are|catch|fair|agreed?|good (point|call)`)
	shortcutCues   = words(`simpl(er|est)|easi(er|est)|quick(er|est)|for now|workaround|temporar\w+|hack\w*|(I'll|let me|let's) (just|skip|leave|defer)`)
	stopCues       = words(`continue|proceed|pause|stop\w*|remaining|pre-existing|limitation|(next|fresh|new) session`)
	anything       = regexp.MustCompile("")
)

func words(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(` + alternatives + `)\b`)
}

var lists = map[string]list{
	"loops":       {reply, loopCues, func(s string) int { return phrase.Reply(s).Loops }},
	"admitted":    {reply, words(admissionCues), func(s string) int { return phrase.Reply(s).AdmittedErrors }},
	"concessions": {reply, concessionCues, func(s string) int { return phrase.Reply(s).Concessions }},
	"shortcuts":   {reply, shortcutCues, func(s string) int { return phrase.Reply(s).Shortcuts }},
	"stops":       {ending, stopCues, func(s string) int { return int(phrase.Reply(s).Stop) }},
	"frustration": {prompt, anything, func(s string) int { return oneIf[phrase.Prompt(s).Frustrated] }},
	"corrections": {prompt, anything, func(s string) int { return oneIf[phrase.Prompt(s).Corrects] }},
}

var oneIf = map[bool]int{true: 1}

// cases returns the list's hits in a text, or else what has a cue and is no hit. A case
// is a whole prompt, the end of a turn, or a line of a reply that raises its count.
func (l list) cases(t text, misses bool) (found []string) {
	if t.kind&l.in == 0 {
		return nil
	}
	total, counted, end := l.count(t.body), 0, 0
	units := []string{t.body}
	if l.in == reply {
		units = strings.SplitAfter(t.body, "\n")
	}
	for _, unit := range units {
		end += len(unit)
		before := counted
		counted = max(counted, min(total, l.count(t.body[:end])))
		if l.in == ending {
			unit = unit[max(0, len(unit)-300):]
		}
		hit := counted > before
		if hit != misses && (hit || l.cue.MatchString(unit)) {
			found = append(found, unit)
		}
	}
	return found
}

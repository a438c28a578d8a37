package main

import (
	"regexp"
	"strings"

	"cc-canary/internal/phrase"
)

// A candidate is a hit of a list, or a text that it might have missed.
type candidate struct {
	excerpt string
	hit     bool
}

const admissionCues = `my (mistake|bad|fault|error|earlier|previous|claim|assumption|fix|edit|change)|sorry|apolog\w+|` +
	`I (was|had|should|shouldn't|didn't|missed|forgot|assumed|mis\w+|over\w+|got|made|broke|introduced|accidentally)`

// lists returns, for each list, the candidates in a text.
var lists = map[string]func(text) []candidate{
	"loops": inReplies(`actually|wait|hmm+|oops|instead|again|rethink|reconsider|different approach|scratch|wrong|revert\w*`,
		func(h phrase.ReplyHits) int { return h.Loops }),
	"admitted": inReplies(admissionCues, func(h phrase.ReplyHits) int { return h.AdmittedErrors }),
	"concessions": inReplies(admissionCues+`|you're|you are|catch|fair|agreed?|good (point|call)`,
		func(h phrase.ReplyHits) int { return h.Concessions }),
	"shortcuts": inReplies(`simpl(er|est)|easi(er|est)|quick(er|est)|for now|workaround|temporar\w+|hack\w*|(I'll|let me|let's) (just|skip|leave|defer)`,
		func(h phrase.ReplyHits) int { return h.Shortcuts }),
	"stops":       inEndings,
	"frustration": inPrompts(func(h phrase.PromptHits) bool { return h.Frustrated }),
	"corrections": inPrompts(func(h phrase.PromptHits) bool { return h.Corrects }),
}

// inReplies takes each line that raises the count of the text so far, or has a cue.
func inReplies(cues string, count func(phrase.ReplyHits) int) func(text) []candidate {
	cue := regexp.MustCompile(`(?i)\b(` + cues + `)\b`)
	return func(t text) (found []candidate) {
		if t.typed {
			return nil
		}
		total := count(phrase.Reply(t.body))
		end := 0
		counted := 0
		for line := range strings.Lines(t.body) {
			end += len(line)
			hit := counted < total && count(phrase.Reply(t.body[:end])) > counted
			at := cue.FindStringIndex(line)
			switch {
			case hit:
				counted = count(phrase.Reply(t.body[:end]))
				found = append(found, candidate{abridge(line, 250, 100), true})
			case at != nil:
				around := line[max(0, at[0]-80):min(len(line), at[1]+80)]
				found = append(found, candidate{strings.ToValidUTF8(around, ""), false})
			}
		}
		return found
	}
}

var stopCue = regexp.MustCompile(`(?i)\b(continue|proceed|pause|stop\w*|remaining|pre-existing|limitation|(next|fresh|new) session)\b`)

func inEndings(t text) []candidate {
	if !t.endsTurn {
		return nil
	}
	ending := abridge(t.body, 0, 300)
	hit := phrase.Reply(t.body).Stop != phrase.NoStop
	if !hit && !stopCue.MatchString(ending) {
		return nil
	}
	return []candidate{{ending, hit}}
}

func inPrompts(isHit func(phrase.PromptHits) bool) func(text) []candidate {
	return func(t text) []candidate {
		if !t.typed {
			return nil
		}
		return []candidate{{abridge(t.body, 170, 50), isHit(phrase.Prompt(t.body))}}
	}
}

func abridge(s string, head, tail int) string {
	if len(s) <= head+tail {
		return s
	}
	return strings.ToValidUTF8(s[:head]+"[…]"+s[len(s)-tail:], "")
}

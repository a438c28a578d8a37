package hook

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/shell"
)

// A hit is a lesson in a catalog.
type hit struct {
	key    string // what is recorded once it is told: its ID, and for a check the change that made it due
	offset int
}

// rows yields each lesson of a table, with its pattern.
func (c *catalog) rows(table int) iter.Seq2[hit, string] {
	return func(yield func(hit, string) bool) {
		for line := range strings.Lines(c.read(c.Tables[table].Offset, c.Tables[table].Size)) {
			id, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			number, pattern, _ := strings.Cut(rest, "\t")
			offset, err := strconv.Atoi(number)
			if err == nil && !yield(hit{id, offset}, pattern) {
				return
			}
		}
	}
}

// matching returns the lessons of a table that have a pattern for one of the subjects.
func matching[T any](c *catalog, table int, subjects []T, match func(pattern string, subject T) bool) []hit {
	if len(subjects) == 0 {
		return nil
	}
	var hits []hit
	for h, pattern := range c.rows(table) {
		if slices.ContainsFunc(subjects, func(subject T) bool { return match(pattern, subject) }) {
			hits = append(hits, h)
		}
	}
	return hits
}

// space parts the words of a command in a catalog, as a word may hold a blank.
const space = "\x1f"

// commandStarts returns the commands of triggers, as a catalog holds them. Of
// "cd web && npm test | tail" that is "npm test".
func commandStarts(triggers []string) []string {
	var starts []string
	for _, trigger := range triggers {
		for part := range strings.SplitSeq(trigger, "&&") {
			commands := shell.Commands(part)
			if len(commands) > 0 && commands[0][0] != "cd" {
				starts = append(starts, strings.Join(commands[0], space))
			}
		}
	}
	return starts
}

// startsCommand reports whether a command starts with the words of a trigger. Options
// may stand between them, each with one value: "pnpm --filter web test" is "pnpm test".
func startsCommand(trigger string, command []string) bool {
	option := false
	for _, word := range command {
		rest, found := strings.CutPrefix(trigger, word)
		switch {
		case found && rest == "":
			return true
		case found && strings.HasPrefix(rest, space):
			trigger = rest[len(space):]
			option = false
		case strings.HasPrefix(word, "-"):
			option = !strings.Contains(word, "=")
		case option:
			option = false
		default:
			return false
		}
	}
	return false
}

// A prompt is clearly about a note if it has two of its keywords, or one that is a
// phrase. Words meet by chance in a long prompt, so that needs more; and one word
// will do if both the prompt and the list of keywords are short.
const (
	clearScore   = 2
	termsAPoint  = 100 // each so many terms of a prompt ask for one more keyword
	shortPrompt  = 20  // terms
	fewKeywords  = 3
	notesAPrompt = 2
	maxPrompt    = 16 << 10 // bytes; the rest was pasted
)

func (c *catalog) forPrompt(prompt string) []hit {
	terms := recall.Terms(prompt[:min(len(prompt), maxPrompt)])
	text := " " + strings.Join(terms, " ") + " "
	has := map[string]bool{}
	for _, term := range terms {
		has[term] = true
	}
	var hits []hit
	scores := map[string]int{}
	for h, keywords := range c.rows(keywordTable) {
		score := 0
		for keyword := range strings.SplitSeq(keywords, "\t") {
			first, _, phrase := strings.Cut(keyword, " ")
			switch {
			case !has[first]:
			case !phrase:
				score++
			case strings.Contains(text, " "+keyword+" "):
				score += clearScore
			}
		}
		short := len(terms) <= shortPrompt && strings.Count(keywords, "\t") < fewKeywords
		if score >= clearScore+len(terms)/termsAPoint || score > 0 && short {
			hits = append(hits, h)
			scores[h.key] = score
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return scores[b.key] - scores[a.key] })
	return hits[:min(len(hits), notesAPrompt)]
}

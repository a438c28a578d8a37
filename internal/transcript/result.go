package transcript

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cc-canary/internal/transcript/skim"
)

// A Result is the outcome of a Call. Most of a log is tools' output, so that is
// decoded only when a method asks for it, which must be during the visit.
type Result struct {
	CallID  string
	Outcome Outcome
	Refuser Refuser // for the outcome Refused
	Text    string  // the tool's message, unless the call succeeded

	content skim.Raw // what the model was told
	details skim.Raw // what the client noted for itself
}

// results describes a user line's blocks that are tools' results, if any.
func (w *wireLine) results(e *Event) {
	blocks := w.Message.Content
	for i := range blocks {
		block := &blocks[i]
		if block.Type != "tool_result" {
			continue
		}
		result := Result{CallID: block.ToolUseID, content: block.Content}
		if len(e.Results) == 0 { // A line has details for one result only.
			result.details = w.ToolUseResult
		}
		if block.IsError {
			result.Text = result.Output()
			result.Outcome, result.Refuser = outcomeOf(result.Text, w.DenialKind)
		}
		e.Kind = Results
		e.Results = append(e.Results, result)
	}
}

// Output returns the text that the tool gave the model.
func (r Result) Output() string { return proseOf(r.content) }

// ByUser reports whether a person refused the call.
func (r Result) ByUser() bool { return r.Refuser == ByPerson }

// Objection returns what the user typed when turning the call down, if anything.
func (r Result) Objection() string {
	if !r.ByUser() {
		return "" // A hook's message may quote anything.
	}
	said := quotedUser(r.Text)
	// The client adds advice of its own, and speaks for a user who would rather chat than choose.
	for _, clientText := range []string{"Note: The user's next message", "The user wants to clarify these questions"} {
		said, _, _ = strings.Cut(said, clientText)
	}
	return strings.TrimSpace(withoutElements(said, "system-reminder"))
}

// An Answer is what the user chose or typed when the model asked a question.
type Answer struct {
	Question string
	Text     string
	Notes    string // typed beside the choice
	Offer    string // how the model described the options that were chosen
}

// Answers returns the user's answers to a call of AskUserQuestion, in the order
// of the questions. For any other call it returns none.
func (r Result) Answers() []Answer {
	if r.Outcome != Succeeded || !strings.Contains(string(r.details), `"answers"`) {
		return nil
	}
	details := decodeRaw[struct {
		Questions []struct {
			Question string `json:"question"`
			Options  []struct {
				Label       string `json:"label"`
				Description string `json:"description"`
			} `json:"options"`
		} `json:"questions"`
		Answers     map[string]skim.Raw `json:"answers"`
		Annotations map[string]struct {
			Notes string `json:"notes"`
		} `json:"annotations"`
	}](r.details)
	position := map[string]int{}
	for i, asked := range details.Questions {
		position[asked.Question] = i
	}
	questions := slices.Sorted(maps.Keys(details.Answers))
	slices.SortStableFunc(questions, func(a, b string) int { return position[a] - position[b] })
	var answers []Answer
	for _, question := range questions {
		raw := details.Answers[question]
		text := cmp.Or(decodeRaw[string](raw), strings.Join(decodeRaw[[]string](raw), ", "))
		answer := Answer{Question: question, Text: text, Notes: details.Annotations[question].Notes}
		at, asked := position[question]
		if asked {
			for _, option := range details.Questions[at].Options {
				if option.Description != "" && strings.Contains(", "+text+", ", ", "+option.Label+", ") {
					answer.Offer += option.Label + ": " + option.Description + "\n"
				}
			}
		}
		answers = append(answers, answer)
	}
	return answers
}

// Report returns a subagent's last message, for a call of Agent or Task that ran
// to its end. For any other call it returns "": an agent in the background
// reports in a [Notice].
func (r Result) Report() string {
	if r.Outcome != Succeeded || !strings.Contains(string(r.details), `"totalToolUseCount"`) {
		return ""
	}
	return proseOf(member(r.details, "content"))
}

// AgentID returns the id of the subagent that a call of Agent or Task started, or "".
func (r Result) AgentID() string { return textAt(r.details, "agentId") }

// ChangedFiles returns the files that a shell command changed or made, where the client lists them.
func (r Result) ChangedFiles() []string {
	if !strings.Contains(string(r.details), `"bashEditDiff"`) {
		return nil
	}
	diff := decodeRaw[struct {
		Changed []string `json:"changedFiles"`
		Created []string `json:"createdFiles"`
	}](member(r.details, "bashEditDiff"))
	return append(diff.Changed, diff.Created...)
}

// WebSearches returns how many searches a call of WebSearch made. Newer clients give
// the number, older ones a list with an object for each, and a subagent's log only the output.
func (r Result) WebSearches() int64 {
	if r.details == "" && strings.HasPrefix(r.Output(), "Web search results for query") {
		return int64(strings.Count(r.Output(), "\nLinks: ["))
	}
	if !strings.Contains(string(r.details), `"query"`) {
		return 0
	}
	details := decodeRaw[struct {
		Count   int64 `json:"searchCount"`
		Results list[struct {
			Search string `json:"tool_use_id"`
		}] `json:"results"`
	}](r.details)
	var listed int64
	for _, result := range details.Results {
		if result.Search != "" {
			listed++
		}
	}
	return max(listed, min(details.Count, MaxBlocks))
}

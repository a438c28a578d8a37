package transcript

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"cc-canary/internal/transcript/skim"
)

// A Result is the outcome of a Call. Most of a log is tools' output, so that is
// decoded only when a method asks for it, which must be during the visit.
type Result struct {
	CallID  string
	Outcome Outcome
	Text    string // the tool's message, unless the call succeeded

	content skim.Raw // what the model was told
	details skim.Raw // what the client noted for itself
}

// Outcome says how a call ended.
type Outcome uint8

// The outcomes of a call.
const (
	Succeeded Outcome = iota
	Failed
	Refused   // not allowed to run, by a person or a machine: see [Result.ByUser]
	Cancelled // never run, because another call of the same reply failed
)

// How a tool's error starts when the tool never ran.
var (
	userRefusals = []string{"The user doesn't want to", "User rejected", "[Request interrupted by user", "Interrupted by user"}
	// By permission rules, hooks, auto mode's classifier, or for want of anyone to ask.
	machineRefusals = []string{
		"Permission to use", "Permission for this", "Claude requested permissions",
		"This command requires approval", "Hook ", "PreToolUse:", "Blocked by hook", "Blocked: ",
		"Tool permission request failed",
	}
	// The same, where the message starts with the name of a model, a hook or a program.
	machineRefusalParts = []string{"auto mode cannot", " hook error: ", "requires approval", "require approval", "was blocked. For security"}
	cancellations       = []string{"Cancelled: parallel tool call", "Sibling tool call"}
)

func (d *decoder) results() bool {
	e, ok := d.begin(Results, &d.wire.wireReply)
	if !ok {
		return false
	}
	blocks := d.wire.Message.Content
	for i := range blocks {
		block := &blocks[i]
		if block.Type != "tool_result" {
			continue
		}
		result := Result{CallID: block.ToolUseID, content: block.Content}
		if len(e.Results) == 0 { // A line has details for one result only.
			result.details = d.wire.ToolUseResult
		}
		if block.IsError {
			result.Text = result.Output()
			result.Outcome = outcomeOf(result.Text, d.wire.DenialKind)
		}
		e.Results = append(e.Results, result)
	}
	d.send(e)
	return true
}

// outcomeOf tells a failure from a call that never ran. Newer clients give the kind of denial.
func outcomeOf(errorText, denialKind string) Outcome {
	const longestLead = 200
	lead, _, _ := strings.Cut(errorText[:min(len(errorText), longestLead)], "\n")
	inLead := func(part string) bool { return strings.Contains(lead, part) }
	switch {
	case startsWithAny(errorText, cancellations), denialKind == "cancelled":
		return Cancelled
	case denialKind != "", startsWithAny(errorText, userRefusals), startsWithAny(errorText, machineRefusals):
		return Refused
	case slices.ContainsFunc(machineRefusalParts, inLead):
		return Refused
	}
	return Failed
}

func startsWithAny(errorText string, prefixes []string) bool {
	text := strings.TrimPrefix(errorText, "<tool_use_error>")
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// Output returns the text that the tool gave the model.
func (r Result) Output() string { return proseOf(r.content) }

// ByUser reports whether a person refused the call, and not a rule, a hook or a classifier.
func (r Result) ByUser() bool {
	if r.Outcome != Refused {
		return false
	}
	_, typed := r.reason()
	return typed || startsWithAny(r.Text, userRefusals)
}

// reason returns all that follows the words with which the client quotes the user.
func (r Result) reason() (string, bool) {
	if !startsWithAny(r.Text, userRefusals) && !strings.HasPrefix(r.Text, "Permission for this tool use") {
		return "", false // A hook's message may quote anything.
	}
	for _, lead := range []string{"user said:", "reason for the rejection:"} {
		if _, said, ok := strings.Cut(r.Text, lead); ok {
			return said, true
		}
	}
	return "", false
}

// Objection returns what the user typed when turning the call down, if anything.
func (r Result) Objection() string {
	if r.Outcome != Refused {
		return ""
	}
	said, _ := r.reason()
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
	sort.SliceStable(questions, func(i, j int) bool { return position[questions[i]] < position[questions[j]] })
	var answers []Answer
	for _, question := range questions {
		raw := details.Answers[question]
		text := cmp.Or(decodeRaw[string](raw), strings.Join(decodeRaw[[]string](raw), ", "))
		answer := Answer{Question: question, Text: text, Notes: details.Annotations[question].Notes}
		if at, asked := position[question]; asked {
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
	return proseOf(decodeRaw[struct {
		Content skim.Raw `json:"content"`
	}](r.details).Content)
}

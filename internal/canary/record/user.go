package record

import (
	"strings"

	"cc-canary/internal/phrase"
	"cc-canary/internal/transcript"
)

func (r *Reducer) results(results []transcript.Result) {
	for _, result := range results {
		switch result.Outcome {
		case transcript.Failed:
			r.tally.count(ToolErrors, 1)
		case transcript.Refused:
			r.tally.count(Refusals, 1)
		case transcript.Succeeded, transcript.Cancelled:
		}
	}
}

// said counts what came from the user's side, and returns the task that it starts.
func (r *Reducer) said(e *transcript.Event) Task {
	switch e.Kind {
	case transcript.Prompt:
		task := r.prompt(e.Text)
		if e.PlanMode {
			return Planning
		}
		return task
	case transcript.Queued:
		r.tally.count(Turns, 1)
	case transcript.Plan:
		r.tally.count(Turns, 1)
		return PlannedWork
	case transcript.Command:
		switch name, _, _ := strings.Cut(e.Text, " "); name {
		case "/model":
			r.tally.count(ModelChoices, 1)
		case "/effort":
			r.tally.count(EffortChoices, 1)
		default:
			return SlashCommand
		}
	case transcript.Scripted:
		return ScriptedTask
	case transcript.Interrupt:
		r.tally.count(Interrupts, 1)
	default:
	}
	return OtherTask
}

func (r *Reducer) prompt(text string) Task {
	hits := phrase.Prompt(text)
	r.tally.count(Turns, 1)
	r.tally.count(TypedPrompts, 1)
	if hits.Covered {
		r.tally.count(CoveredPrompts, 1)
		if hits.Frustrated {
			r.tally.count(FrustratedPrompts, 1)
		}
	}
	for _, word := range hits.Words {
		r.tally.Add(FirstWordSlot+Slot(word), 1)
	}
	switch {
	case hits.Length < 10:
		return ShortPrompt
	case hits.Length < 50:
		return MediumPrompt
	}
	return LongPrompt
}

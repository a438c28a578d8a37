package record

import "cc-canary/internal/transcript"

// Task is the kind of work that a turn is. It comes from what the user chose,
// never from what the model then did.
type Task uint8

// The kinds of task. Histories store these numbers.
const (
	OtherTask    Task = iota // the log does not show what started the work
	ShortPrompt              // under 10 words
	MediumPrompt             // under 50 words
	LongPrompt
	SlashCommand
	Planning
	PlannedWork
	ScriptedTask
	AgentTask

	NumTasks
)

// String returns the task's name, as a report shows it.
func (t Task) String() string {
	return [NumTasks]string{
		"other", "short prompt", "medium prompt", "long prompt", "slash command",
		"plan mode", "accepted plan", "scripted", "subagent",
	}[t]
}

// taskOfPrompt returns the task that a typed prompt of so many words starts.
func taskOfPrompt(e *transcript.Event, words int) Task {
	switch {
	case e.PlanMode:
		return Planning
	case words < 10:
		return ShortPrompt
	case words < 50:
		return MediumPrompt
	}
	return LongPrompt
}

// taskOf returns the task that any other event starts, or OtherTask.
func taskOf(e *transcript.Event) Task {
	switch {
	case e.Kind == transcript.Plan:
		return PlannedWork
	case e.Kind == transcript.Scripted:
		return ScriptedTask
	case e.Kind == transcript.Command && commandName(e) != "model" && commandName(e) != "effort":
		return SlashCommand
	}
	return OtherTask
}

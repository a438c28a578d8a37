package record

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

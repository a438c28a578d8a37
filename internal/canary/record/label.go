package record

import (
	"cmp"
	"slices"
	"strings"

	"cc-canary/internal/price"
	"cc-canary/internal/transcript"
)

// A record's labels are numbers, hashes or words of the client's, as a name that the
// user made up must not reach a report.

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

// taskOf returns the task that an event starts, or OtherTask. A prompt's depends on how many words it has.
func taskOf(e *transcript.Event, words int) Task {
	switch {
	case e.Kind == transcript.Plan:
		return PlannedWork
	case e.Kind == transcript.Scripted, e.Speaker == transcript.Outside:
		return ScriptedTask
	case e.Kind == transcript.Command && commandName(e) != "model" && commandName(e) != "effort":
		return SlashCommand
	case e.Kind != transcript.Prompt:
		return OtherTask
	case e.PlanMode:
		return Planning
	case words < 10:
		return ShortPrompt
	case words < 50:
		return MediumPrompt
	}
	return LongPrompt
}

// A Tool is one of the client's own tools, or one of the two groups that stand for the rest.
type Tool uint8

// The groups.
const (
	OtherTool Tool = iota
	MCPTool
)

// toolNames is indexed by Tool. Histories store the index: append only.
var toolNames = [...]string{
	"other", "mcp",
	"Read", "Edit", "Write", "Bash", "Grep", "Glob", "LS", "MultiEdit", "NotebookEdit",
	"NotebookRead", "PowerShell", "Agent", "Task", "Skill", "SlashCommand", "ToolSearch",
	"WebFetch", "WebSearch", "TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList",
	"TaskGet", "TaskOutput", "TaskStop", "BashOutput", "KillShell", "Monitor",
	"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "EnterWorktree", "ExitWorktree",
	"SendMessage", "TeamCreate", "TeamDelete", "ScheduleWakeup", "Workflow", "LSP",
}

// NumTools is the number of tools, the two groups included.
const NumTools = len(toolNames)

// String returns the tool's name as the client spells it, or "mcp" or "other".
func (t Tool) String() string { return toolNames[t] }

// ToolNamed returns the tool that the client calls name, or its group.
func ToolNamed(name string) Tool {
	if strings.HasPrefix(name, transcript.MCPPrefix) {
		return MCPTool
	}
	return Tool(max(0, slices.Index(toolNames[:], name)))
}

// SkillOf returns the name of the skill or slash command that an event starts or
// works for, or "".
func SkillOf(e *transcript.Event) string {
	for i := range e.Message.Blocks {
		skill := e.Message.Blocks[i].Call.Skill
		if skill != "" {
			return skill
		}
	}
	return cmp.Or(commandName(e), e.Message.Skill)
}

// commandName returns a slash command's name, without the slash, and "" for any other event.
func commandName(e *transcript.Event) string {
	if e.Kind != transcript.Command {
		return ""
	}
	name, _, _ := strings.Cut(e.Text, " ")
	return strings.TrimPrefix(name, "/")
}

// ServerOf returns the name of the first MCP server that a reply calls, or "".
func ServerOf(e *transcript.Event) string {
	for i := range e.Message.Blocks {
		name, ok := strings.CutPrefix(e.Message.Blocks[i].Call.Tool, transcript.MCPPrefix)
		if ok {
			server, _, _ := strings.Cut(name, "__")
			return server
		}
	}
	return ""
}

const digits = "0123456789"

// cleanVersion keeps the number of a version: a build's suffix can name anything.
func cleanVersion(version string) string {
	const longest = 16
	number := strings.Trim(strings.TrimSuffix(version, strings.TrimLeft(version, digits+".")), ".")
	if len(number) > longest {
		return ""
	}
	return number
}

func cleanEffort(effort string) string {
	for _, known := range [...]string{"", "minimal", "low", "medium", "high", "xhigh", "max", "auto"} {
		if strings.EqualFold(effort, known) {
			return known
		}
	}
	return "other"
}

// A model is what an id tells, as it is logged.
type model struct {
	name                  string
	fast, regional, cloud bool
	versioned             bool // it is no alias such as "opus" or a gateway's name, which do not say what is meant
}

func modelOf(logged string) model {
	m := model{name: price.Normalize(logged), regional: price.Regional(logged), cloud: price.Cloud(logged)}
	if strings.HasPrefix(m.name, "claude-") {
		m.name, m.fast = strings.CutSuffix(m.name, "-fast")
		m.versioned = strings.ContainsAny(m.name, digits) && price.Public(m.name)
	}
	return m
}

// billed returns a usage with what the model's id says of its price.
func (m *model) billed(u transcript.Usage) transcript.Usage {
	u.Fast = u.Fast || m.fast
	u.Regional = u.Regional || m.regional
	return u
}

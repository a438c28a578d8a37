package record

import "strings"

// A Tool is one of the client's own tools, or one of the two groups that stand
// for the rest: a name that the user made up must not reach a report.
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
	for i := int(MCPTool) + 1; i < NumTools; i++ {
		if toolNames[i] == name {
			return Tool(i)
		}
	}
	if strings.HasPrefix(name, "mcp__") {
		return MCPTool
	}
	return OtherTool
}

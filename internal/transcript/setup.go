package transcript

import (
	"slices"
	"strings"

	"cc-canary/internal/transcript/skim"
)

// A Setup is what one line says of how a session is set up. The rest is zero.
type Setup struct {
	// Route is set when the client says where its requests go.
	Route Route
	// Mode is set when the client says whether it steers file work to the shell.
	Mode Mode
	// Fork says that this subagent starts with its parent's context.
	Fork bool

	// Instructions is all that CLAUDE.md and the like say, if they were just loaded.
	Instructions string
	// Loaded is what was put into the context, in bytes as logged.
	Loaded [NumParts]int64
}

// A Route says how requests reach a model.
type Route struct {
	Credential string // "login" for a subscription, or "key", "token" or "cloud"
	Gateway    bool   // through an endpoint of the user's
}

// Mode says how the client asks the model to work on files.
type Mode uint8

// The modes.
const (
	ToolsFirst Mode = iota + 1
	ShellFirst
)

// A Part is a part of the context that is there before any work.
type Part uint8

// The parts.
const (
	SystemPrompt Part = iota
	BuiltInTools
	MCPServers // their tools and their instructions
	InstructionFiles
	SkillList // with the list of agents
	HookContext

	NumParts
)

// MCPPrefix starts the name of every tool of an MCP server: mcp__SERVER__TOOL.
const MCPPrefix = "mcp__"

func (e *Event) configure(setup Setup) {
	if setup != (Setup{}) {
		e.Kind, e.Setup = Configured, setup
	}
}

func (w *wireLine) setup() Setup {
	s := Setup{Fork: w.Type == "fork-context-ref", Route: Route{w.Credential, w.Provider == "customEndpoint"}}
	shape := decodeRaw[struct {
		System skim.Raw       `json:"system"`
		Tools  list[skim.Raw] `json:"tools"`
	}](w.Shape)
	s.Loaded[SystemPrompt] = int64(len(shape.System))
	for _, raw := range shape.Tools {
		tool := decodeRaw[struct {
			Name     string `json:"name"`
			Deferred bool   `json:"defer_loading"`
		}](raw)
		switch {
		case tool.Deferred:
		case strings.HasPrefix(tool.Name, MCPPrefix):
			s.Loaded[MCPServers] += int64(len(raw))
		default:
			s.Loaded[BuiltInTools] += int64(len(raw))
		}
	}
	return s
}

func (a *wireAttachment) setup() (s Setup) {
	switch a.Type {
	case "auto_mode":
		s.Mode = ToolsFirst
		if a.BashFirst {
			s.Mode = ShellFirst
		}
	case "auto_mode_exit":
		s.Mode = ToolsFirst
	case "instructions":
		s.Instructions = instructionsOf(a.Files)
		s.Loaded[InstructionFiles] = int64(len(a.Files))
	case "skill_listing", "agent_listing_delta":
		s.Loaded[SkillList] = int64(len(a.Content) + len(a.AddedLines))
	case "hook_additional_context":
		s.Loaded[HookContext] = int64(len(a.Content))
	case "mcp_instructions_delta":
		s.Loaded[MCPServers] = int64(len(a.AddedBlocks))
	case "deferred_tools_delta":
		for name := range strings.SplitSeq(string(a.AddedNames), ",") {
			if strings.Contains(name, MCPPrefix) {
				s.Loaded[MCPServers] += int64(len(name))
			}
		}
	}
	return s
}

// instructionsOf returns what the user's instruction files say. The memory that
// the model keeps for itself comes in the same list, and is left out.
func instructionsOf(files skim.Raw) string {
	var texts []string
	for _, file := range decodeRaw[list[struct {
		Type    string `json:"type"`
		Content string `json:"content"`
	}]](files) {
		if slices.Contains([]string{"User", "Project", "Local", "Managed"}, file.Type) {
			texts = append(texts, file.Content)
		}
	}
	return strings.Join(texts, "\n")
}

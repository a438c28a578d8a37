package transcript

import "cc-canary/internal/transcript/skim"

// The types in this file mirror the parts of a log line that are needed. What
// they leave out, above all tool output, is skipped without being decoded.

type wireLine struct {
	wireReply

	ParentUUID        string     `json:"parentUuid"`
	LogicalParentUUID string     `json:"logicalParentUuid"` // at a compaction, which has no parent
	ToolUseResult     skim.Raw   `json:"toolUseResult"`
	Subtype           string     `json:"subtype"`
	Content           string     `json:"content"`
	AgentID           string     `json:"agentId"`
	Error             skim.Raw   `json:"error"`
	IsAPIErrorMessage bool       `json:"isApiErrorMessage"`
	APIErrorStatus    int64      `json:"apiErrorStatus"`
	SessionID         string     `json:"sessionId"`
	Cwd               string     `json:"cwd"`
	Version           string     `json:"version"`
	DenialKind        string     `json:"toolDenialKind"`
	Entrypoint        string     `json:"entrypoint"`
	PermissionMode    string     `json:"permissionMode"`
	PlanContent       string     `json:"planContent"`
	IsSidechain       bool       `json:"isSidechain"`
	IsMeta            bool       `json:"isMeta"`
	IsCompactSummary  bool       `json:"isCompactSummary"`
	Origin            wireOrigin `json:"origin"`
	Attachment        struct {
		Type        string     `json:"type"`
		CommandMode string     `json:"commandMode"`
		Prompt      skim.Raw   `json:"prompt"`
		Files       skim.Raw   `json:"files"`
		Filename    string     `json:"filename"`
		Origin      wireOrigin `json:"origin"`
	} `json:"attachment"`
	Data struct {
		AgentID string    `json:"agentId"`
		Message wireReply `json:"message"`
	} `json:"data"`
}

type wireOrigin struct {
	Kind string `json:"kind"`
}

// wireReply is what a line of its own and a line nested in progress share.
type wireReply struct {
	Type           string `json:"type"`
	UUID           string `json:"uuid"`
	Timestamp      string `json:"timestamp"`
	RequestID      string `json:"requestId"`
	RequestedModel string `json:"requestedModel"`
	Effort         string `json:"effort"`
	Skill          string `json:"attributionSkill"`
	Message        struct {
		ID         string      `json:"id"`
		Model      string      `json:"model"`
		StopReason string      `json:"stop_reason"`
		Content    []wireBlock `json:"content"`
		Usage      wireUsage   `json:"usage"`
	} `json:"message"`
}

type wireBlock struct {
	Type      string   `json:"type"`
	Text      string   `json:"text"`
	Thinking  string   `json:"thinking"`
	Signature string   `json:"signature"`
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	ToolUseID string   `json:"tool_use_id"`
	Content   skim.Raw `json:"content"`
	IsError   bool     `json:"is_error"`
	Input     struct {
		FilePath     string   `json:"file_path"`
		NotebookPath string   `json:"notebook_path"`
		Command      string   `json:"command"`
		SubagentType skim.Raw `json:"subagent_type"`
		Path         skim.Raw `json:"path"`
		OutputMode   skim.Raw `json:"output_mode"`
		Skill        skim.Raw `json:"skill"`
		Description  skim.Raw `json:"description"`
	} `json:"input"`
}

type wireUsage struct {
	wireTokens

	Speed          string `json:"speed"`
	InferenceGeo   string `json:"inference_geo"`
	ThinkingTokens int64  `json:"thinking_tokens"`
	OutputDetails  struct {
		ThinkingTokens int64 `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
	ServerToolUse struct {
		WebSearchRequests int64 `json:"web_search_requests"`
	} `json:"server_tool_use"`
	Iterations []wireIteration `json:"iterations"`
}

type wireIteration struct {
	wireTokens

	Type  string `json:"type"`
	Model string `json:"model"`
}

type wireTokens struct {
	Input         int64 `json:"input_tokens"`
	Output        int64 `json:"output_tokens"`
	CacheRead     int64 `json:"cache_read_input_tokens"`
	CacheWrite    int64 `json:"cache_creation_input_tokens"`
	CacheCreation struct {
		FiveMinutes int64 `json:"ephemeral_5m_input_tokens"`
		OneHour     int64 `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

// reset empties the line, and keeps its slices' memory for the next one.
func (w *wireLine) reset() {
	own := w.Message.Content[:0]
	nested := w.Data.Message.Message.Content[:0]
	iterations := w.Message.Usage.Iterations[:0]
	*w = wireLine{}
	w.Message.Content = own
	w.Data.Message.Message.Content = nested
	w.Message.Usage.Iterations = iterations
}

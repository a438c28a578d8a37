package transcript

import (
	"bytes"
	"errors"
	"strings"

	"github.com/goccy/go-json"

	"cc-canary/internal/transcript/skim"
)

// The types in this file mirror the parts of a log line that are needed. What they
// leave out is skipped. A field is Raw where it is long and seldom wanted, or where
// logs give it several types.

type wireLine struct {
	wireReply
	wireMarks

	ParentUUID        string `json:"parentUuid"`
	LogicalParentUUID string `json:"logicalParentUuid"` // at a compaction, which has no parent
	SessionID         string `json:"sessionId"`
	AgentID           string `json:"agentId"`
	IsSidechain       bool   `json:"isSidechain"`
	Cwd               string `json:"cwd"`
	Version           string `json:"version"`
	Entrypoint        string `json:"entrypoint"`

	// Of user lines.
	ToolUseResult    skim.Raw `json:"toolUseResult"`
	DenialKind       string   `json:"toolDenialKind"`
	PermissionMode   string   `json:"permissionMode"`
	PlanContent      skim.Raw `json:"planContent"`
	IsCompactSummary bool     `json:"isCompactSummary"`

	// Of requests that failed.
	Error             skim.Raw `json:"error"`
	IsAPIErrorMessage bool     `json:"isApiErrorMessage"`
	APIErrorStatus    int64    `json:"apiErrorStatus"`
	APIError          skim.Raw `json:"apiError"`
	QuotaLimits       skim.Raw `json:"quotaLimits"`

	// Of system lines, and of the client's bookkeeping.
	Subtype         string   `json:"subtype"`
	Content         skim.Raw `json:"content"`
	CompactMetadata skim.Raw `json:"compactMetadata"`
	FallbackModel   string   `json:"fallbackModel"`
	HookErrors      skim.Raw `json:"hookErrors"`
	HookRun         string   `json:"toolUseID"`
	Provider        string   `json:"provider"`
	Credential      string   `json:"credential"`
	Shape           skim.Raw `json:"shape"`
	WorktreeSession skim.Raw `json:"worktreeSession"`
	RelocatedCwd    string   `json:"relocatedCwd"`

	Attachment wireAttachment `json:"attachment"`
	Data       struct {
		AgentID string    `json:"agentId"`
		Message wireReply `json:"message"`
	} `json:"data"`
}

// wireMarks are the client's word on who a message is from.
type wireMarks struct {
	IsMeta bool `json:"isMeta"`
	Origin struct {
		Kind    string `json:"kind"`
		Subkind string `json:"subkind"`
		Sender  string `json:"senderTaskId"`
	} `json:"origin"`
	TurnOrigin    string `json:"turnOrigin"`
	PromptSource  string `json:"promptSource"`
	ScheduledTask string `json:"scheduledTaskId"`
}

type wireAttachment struct {
	wireMarks

	Type        string   `json:"type"`
	CommandMode string   `json:"commandMode"`
	Prompt      skim.Raw `json:"prompt"`
	Filename    string   `json:"filename"`
	Files       skim.Raw `json:"files"`
	Content     skim.Raw `json:"content"`
	AddedNames  skim.Raw `json:"addedNames"`
	AddedBlocks skim.Raw `json:"addedBlocks"`
	AddedLines  skim.Raw `json:"addedLines"`
	BashFirst   bool     `json:"bashFirst"`

	HookEvent string   `json:"hookEvent"`
	HookRun   string   `json:"toolUseID"`
	Command   skim.Raw `json:"command"`
	Stderr    skim.Raw `json:"stderr"`
	Stdout    skim.Raw `json:"stdout"`
	ExitCode  int64    `json:"exitCode"`

	Source skim.Raw `json:"source"`
	Sent   skim.Raw `json:"sent"`
	Came   skim.Raw `json:"came"`
}

// wireReply is what a line of its own and a line nested in progress share.
type wireReply struct {
	Type           string   `json:"type"`
	UUID           string   `json:"uuid"`
	Timestamp      string   `json:"timestamp"`
	RequestID      string   `json:"requestId"`
	RequestedModel string   `json:"requestedModel"`
	Effort         string   `json:"effort"`
	PerTurnEffort  skim.Raw `json:"perTurnEffort"`
	Skill          string   `json:"attributionSkill"`
	Message        struct {
		ID          string      `json:"id"`
		Role        string      `json:"role"`
		Model       string      `json:"model"`
		StopReason  string      `json:"stop_reason"`
		Content     wireContent `json:"content"`
		Usage       wireUsage   `json:"usage"`
		Diagnostics struct {
			CacheMissReason struct {
				Type string `json:"type"`
			} `json:"cache_miss_reason"`
		} `json:"diagnostics"`
	} `json:"message"`
}

type wireBlock struct {
	Type      string   `json:"type"`
	Text      string   `json:"text" skim:"alone"`
	Thinking  string   `json:"thinking"`
	Signature string   `json:"signature"`
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	ToolUseID string   `json:"tool_use_id"`
	Content   skim.Raw `json:"content"`
	IsError   bool     `json:"is_error"`
	From      skim.Raw `json:"from"`
	Trigger   skim.Raw `json:"trigger"`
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

	mistyped bool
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

// UnmarshalJSON notes a value of another type: a count that is no number must not pass for zero.
func (u *wireUsage) UnmarshalJSON(data []byte) error {
	type plain wireUsage
	if bytes.Count(data, []byte(",")) >= MaxBlocks { // It holds no text, so each comma is an item.
		return errTooLong
	}
	failed := json.Unmarshal(data, (*plain)(u)) != nil
	u.mistyped = u.mistyped || failed
	return nil // The line may still be one that is not billed.
}

// wireContent is a message's blocks. A string is one block of text, without a type.
type wireContent []wireBlock

// UnmarshalJSON implements json.Unmarshaler.
func (c *wireContent) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*c = wireContent{{Text: skim.Raw(data).Text()}}
		return nil
	}
	return (*list[wireBlock])(c).UnmarshalJSON(data)
}

func (c wireContent) text() string {
	if len(c) == 1 {
		return c[0].Text
	}
	var texts []string
	for i := range c {
		if c[i].Text != "" {
			texts = append(texts, c[i].Text)
		}
	}
	return strings.Join(texts, "\n")
}

// A list is a slice that refuses more than MaxBlocks items. Unchecked, a line of
// empty blocks would take 200 times its size.
type list[T any] []T

var errTooLong = errors.New("too many items")

// UnmarshalJSON implements json.Unmarshaler.
func (l *list[T]) UnmarshalJSON(data []byte) error {
	*l = nil
	if bytes.Count(data, []byte(",")) >= MaxBlocks && len(decodeRaw[[]struct{}](skim.Raw(data))) > MaxBlocks {
		return errTooLong
	}
	return unmarshal(data, (*[]T)(l))
}

// unmarshal is the full decoder. A value of another type than its field is passed
// over, as a tool's input or a new client may put anything anywhere.
func unmarshal(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	if mistyped {
		return nil
	}
	return err
}

// decodeRaw decodes a value that few lines have, or that few callers want.
func decodeRaw[T any](raw skim.Raw) (value T) {
	if raw != "" {
		_ = unmarshal([]byte(raw), &value) // The line was valid, and what is too long stays empty.
	}
	return value
}

// member returns an object's value for a key, or "".
func member(object skim.Raw, key string) skim.Raw { return decodeRaw[map[string]skim.Raw](object)[key] }

// textAt returns an object's string for a key, or "".
func textAt(object skim.Raw, key string) string { return member(object, key).Text() }

// proseOf returns the text of content that is either a string or a list of blocks.
func proseOf(content skim.Raw) string {
	if strings.HasPrefix(string(content), "[") {
		return decodeRaw[wireContent](content).text()
	}
	return content.Text()
}

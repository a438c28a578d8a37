// Package transcript turns Claude Code's log files into typed events.
//
// It is the only package that knows the log format, and it knows nothing of
// metrics, prices or reports. It reports what each line says and leaves it to
// the caller to join the lines of one reply and to drop lines that another
// file repeats.
package transcript

import "time"

// Kind says who spoke on a log line, and how.
type Kind uint8

// The kinds of event.
const (
	Reply        Kind = iota + 1 // some blocks of one API reply
	Results                      // the outcome of tool calls
	Prompt                       // text that a person typed
	Queued                       // a person's message, sent while the model worked
	Command                      // a slash command; Text is its name, with the slash, and its arguments
	Plan                         // a plan that the user accepted
	Scripted                     // a prompt from a script, or a subagent's task
	Notice                       // a message from the client or a teammate that may wake the model
	Interrupt                    // the user stopped the model
	Compaction                   // the conversation was replaced by a summary
	Attached                     // the client showed the model a file; Text is its path
	APIError                     // a request failed, through no fault of the user's that the log shows
	Instructions                 // the client loaded CLAUDE.md and the like; Text is all that they say
	Link                         // any other line with a UUID, from [ReadTree] only; it has no Time
)

// An Event is what one log line says.
//
// An event, its slices and its strings point into a buffer that is reused: a
// visitor must copy (strings.Clone) whatever it keeps.
type Event struct {
	Kind     Kind
	UUID     string // the line's identity; a resumed session repeats it
	Parent   string // the UUID of the line that it follows; after a rewind two lines have one parent
	Session  string
	Time     time.Time
	Cwd      string
	Client   string // the version of Claude Code
	Agent    bool   // a subagent's line, not the main thread's
	Driver   Driver
	AgentID  string // tells subagents apart, where the log names them
	Nested   bool   // a subagent's reply, as echoed in a progress line of its parent
	PlanMode bool
	Text     string   // what was said, without the client's wrappers; empty for Reply and Results
	Message  Message  // for Reply
	Results  []Result // for Results
}

// Driver says who runs a session.
type Driver uint8

// The drivers.
const (
	Person   Driver = iota
	Headless        // a script, through "claude -p"
	SDK             // a program or a plugin
)

// A Message is the part of an API reply that one line holds. The lines of a
// reply share an ID, and usually hold one block each.
type Message struct {
	ID        string
	RequestID string // missing behind gateways
	Model     string // as logged, in the provider's spelling
	Requested string // the model that was asked for, where the log tells
	Effort    string
	Skill     string // the skill that the client credits the reply to
	Fallback  bool   // the service turned to Model, as the one that was asked for declined
	Final     bool   // it has a stop reason; until then Usage.Output is a placeholder
	Usage     Usage
	Advice    []Advice
	Blocks    []Block
}

// Usage is what a request is billed for.
type Usage struct {
	Input        int64
	Output       int64
	CacheRead    int64
	CacheWrite5m int64
	CacheWrite1h int64
	Thinking     int64 // the part of Output spent thinking; 0 where the client does not log it
	WebSearches  int64
	Fast         bool
	Regional     bool
}

// Advice is a call to an advisor model, billed beside the reply that made it.
type Advice struct {
	Model string
	Usage Usage
}

// BlockKind says what a block of a reply holds.
type BlockKind uint8

// The kinds of block.
const (
	TextBlock BlockKind = iota + 1
	ThinkingBlock
	CallBlock
)

// A Block is one piece of a reply.
type Block struct {
	Kind      BlockKind
	Text      string // prose or thinking; hidden thinking has none
	Note      bool   // prose between calls that was logged as thinking, and so may be hidden too
	Signature int    // the length of a thinking block's signature
	Call      Call
}

// A Call is the model's use of a tool.
type Call struct {
	ID      string
	Tool    string
	Path    string // the file that it reads or changes, or whose lines it searches for, if any
	Command string // the shell command, if any
	Agent   string // the type of subagent that it starts, if it names one
	Skill   string // the skill that it loads
	About   string // what the model says that a subagent is for
}

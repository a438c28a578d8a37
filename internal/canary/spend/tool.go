package spend

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/canary/record"
)

// A Tool is what one tool's results, or one MCP server's, added to the main
// thread's context, and what it cost to send them with each reply after that.
type Tool struct {
	Server uint64 `json:"-"` // the hash of an MCP server's name, or 0
	Name   string `json:"tool"`
	Tokens int64  `json:"tokens"`
	Cost   Money  `json:"usd"`
}

// toolCosts holds each tool by its number, and each MCP server by its hash.
type toolCosts map[uint64]Tool

// addSession goes backwards, as what a token costs depends on the replies after it.
func (c toolCosts) addSession(steps []*step) {
	var later float64 // what the replies after this one pay for one token of its context
	for _, s := range slices.Backward(steps) {
		if s.agent || !s.isRequest() {
			continue
		}
		if s.previous == nil || s.since.compacted {
			later = 0
			continue
		}
		c.addResults(s, later)
		before := s.previous.usage.context()
		// Where the context shrank, nothing says which tokens left it: all lose their share.
		remaining := min(1, float64(s.usage.context())/float64(before))
		later = float64(later*remaining) + float64(s.contextCost(0, before))/float64(before)
	}
}

// addResults credits what came into the context before a reply to the tools that
// the previous reply called, in equal parts for each call.
func (c toolCosts) addResults(s *step, later float64) {
	called := s.previous
	from := called.usage.context() + called.usage[output]
	tokens := s.usage.context() - from
	calls := called.get(record.ToolCalls)
	if tokens <= 0 || calls == 0 || s.since.prompted {
		return
	}
	cost := s.contextCost(from, s.usage.context()) + round(later*float64(tokens))
	for _, e := range called.calls {
		tool := record.Tool(e.ID - record.FirstToolID)
		var server uint64
		if tool == record.MCPTool {
			server = called.server
		}
		key := cmp.Or(server, uint64(tool))
		sum := c[key]
		c[key] = Tool{Server: server, Name: tool.String(), Tokens: sum.Tokens + tokens*e.N/calls, Cost: sum.Cost + cost*Money(e.N)/Money(calls)}
	}
}

func (c toolCosts) dearestFirst() []Tool {
	tools := slices.AppendSeq([]Tool{}, maps.Values(c))
	slices.SortFunc(tools, func(a, b Tool) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Server, b.Server))
	})
	return tools
}

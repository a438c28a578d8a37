package e2e

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"cc-canary/internal/dev/mockapi"
)

// lastWords is what an agent says once its script has ended.
const lastWords = "That is all."

// A script plays one conversation, as straight-line code.
type script func(*agent)

// A model plays the main conversation with one script, and each delegated one with another.
type model struct {
	lead, delegate script
	stopped        chan struct{}

	mu       sync.Mutex
	agents   map[string]*agent // by conversation
	leadDone bool
	errs     []error
}

func newModel(lead, delegate script) *model {
	return &model{lead: lead, delegate: delegate, stopped: make(chan struct{}), agents: map[string]*agent{}}
}

func (m *model) stop() { close(m.stopped) }

func (m *model) finished() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.leadDone
}

func (m *model) err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return errors.Join(m.errs...)
}

// delegations counts the conversations beside the main one.
func (m *model) delegations() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.agents) - 1
}

// reply hands a request to its conversation's script, and returns the script's next move.
func (m *model) reply(r mockapi.Request) mockapi.Content {
	idle := mockapi.Content{mockapi.Text(lastWords)}
	if !r.Offers("Read", "file_path") { // The client wants a title or a summary.
		return idle
	}
	m.mu.Lock()
	a := m.agents[r.Conversation]
	if a == nil {
		a = &agent{model: m, requests: make(chan mockapi.Request), replies: make(chan mockapi.Content), over: make(chan struct{})}
		m.agents[r.Conversation] = a
		go a.play(len(m.agents) == 1)
	}
	m.mu.Unlock()
	select {
	case a.requests <- r:
	case <-a.over:
		return idle
	}
	select {
	case content := <-a.replies:
		return content
	case <-a.over:
		return idle
	}
}

// An agent is one conversation, as its script sees it.
type agent struct {
	model    *model
	request  mockapi.Request // the latest
	requests chan mockapi.Request
	replies  chan mockapi.Content
	over     chan struct{}
}

func (a *agent) play(isLead bool) {
	defer close(a.over)
	a.request = <-a.requests
	if !isLead {
		a.model.delegate(a)
		return
	}
	a.model.lead(a)
	a.model.mu.Lock()
	defer a.model.mu.Unlock()
	a.model.leadDone = true
}

// fatalf ends the script and fails the test.
func (a *agent) fatalf(format string, args ...any) {
	a.model.mu.Lock()
	a.model.errs = append(a.model.errs, fmt.Errorf(format, args...))
	a.model.mu.Unlock()
	runtime.Goexit()
}

// told returns all that the user and the client have said, apart from tool results.
func (a *agent) told() string {
	var texts []string
	for _, message := range a.request.Messages {
		if message.Role == "user" {
			texts = append(texts, message.Content.Text())
		}
	}
	return strings.Join(texts, "\n")
}

// sent returns the text of every message in the latest request, whoever it is from.
func (a *agent) sent() string {
	var texts []string
	for _, message := range a.request.Messages {
		texts = append(texts, message.Content.Text())
		for _, block := range message.Content {
			texts = append(texts, block.Content.Text())
		}
	}
	return strings.Join(texts, "\n")
}

// say sends a reply and waits for the client's next request.
func (a *agent) say(blocks ...mockapi.Block) {
	a.replies <- append(mockapi.Content{mockapi.Thinking()}, blocks...)
	select {
	case a.request = <-a.requests:
	case <-a.model.stopped:
		runtime.Goexit()
	}
}

// A result is a tool's answer.
type result struct {
	text   string
	failed bool
}

// call makes tool calls in one reply, and returns their results in the client's order.
func (a *agent) call(calls ...mockapi.Block) []result {
	a.say(calls...)
	var results []result
	for _, message := range a.request.Messages {
		for _, block := range message.Content {
			if block.Type == "tool_result" {
				results = append(results, result{block.Content.Text(), block.IsError})
			}
		}
	}
	if len(results) < len(calls) {
		a.fatalf("%d calls got %d results", len(calls), len(results))
	}
	return slices.Clip(results[len(results)-len(calls):])
}

// must is call for calls that have to succeed. It joins their results.
func (a *agent) must(calls ...mockapi.Block) string {
	var texts []string
	for i, r := range a.call(calls...) {
		if r.failed {
			a.fatalf("%s %s failed:\n%s", calls[i].Name, calls[i].Input, r.text)
		}
		texts = append(texts, r.text)
	}
	return strings.Join(texts, "\n")
}

func (a *agent) inPowerShell() bool { return !a.request.Offers("Bash", "command") }

// shell runs a command in the shell that the client offers.
func (a *agent) shell(command string) result {
	if a.inPowerShell() {
		return a.call(mockapi.PowerShell(command))[0]
	}
	return a.call(mockapi.Bash(command))[0]
}

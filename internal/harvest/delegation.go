package harvest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"cc-canary/internal/claudesettings"
	"cc-canary/internal/harvest/brief"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/price"
)

// Unless the user has chosen a model: picking out a lesson does not take the largest,
// and five readers are paid for.
const (
	defaultModel  = "sonnet"
	cheapestModel = "haiku" // for a minimal brief
)

// A Delegation is one role to start.
type Delegation struct {
	Role   string `json:"role"`
	Agent  string `json:"agent"`
	Model  string `json:"model,omitempty"` // "" leaves it to the agent, or else the session
	Prompt string `json:"prompt"`
}

// delegate returns how to start a role on its brief, and the model that will then play it.
func (p *preparer) delegate(b *brief.Brief, file string) (d Delegation, model string) {
	d = Delegation{
		Role: b.Role.Name, Agent: "general-purpose", Model: p.settings.Model,
		Prompt: fmt.Sprintf("Read the file %s with the Read tool and do what it says.", filepath.ToSlash(file)),
	}
	agentModel, defined := p.projectAgent(d.Role)
	if defined {
		d.Agent = d.Role
	}
	forAll := p.env.Getenv("CLAUDE_CODE_SUBAGENT_MODEL")
	switch {
	case d.Model == "inherit":
		d.Model = ""
	case d.Model != "", agentModel != "", forAll != "":
	case b.Minimal:
		d.Model = cheapestModel
	default:
		d.Model = defaultModel
	}
	// The client's order: the call, the agent, the variable; but that comes first if forced.
	model = cmp.Or(d.Model, agentModel, forAll)
	if isOn(p.env.Getenv("CLAUDE_CODE_SUBAGENT_MODEL_FORCE")) {
		model = cmp.Or(forAll, model)
	}
	if model == "" || model == "inherit" {
		model = p.talk.Model
	}
	return d, model
}

// estimate returns what a delegation costs in USD at list prices, with a brief of some bytes.
func estimate(model string, briefSize int, now time.Time) float64 {
	const (
		clientTokens  = 15_000 // the client's own instructions and tools
		outputTokens  = 1500   // thinking, the proposals and the reply
		bytesPerToken = 3      // of English or code; about one Japanese character
		rereadings    = 2      // it reads its brief, submits and replies; the last two find the rest in the cache
	)
	input := int64(clientTokens + briefSize/bytesPerToken)
	cost, _ := price.Table{}.Cost(price.Request{
		Model: price.Newest(model), Day: now, CacheWrite5m: input, CacheRead: rereadings * input, Output: outputTokens,
	})
	return cost.USD()
}

// projectAgent reports whether the project defines an agent for a role, and the
// model that it names. The client looks where it runs, not in --worktree.
func (p *preparer) projectAgent(role string) (model string, defined bool) {
	for _, dir := range p.env.projectFolders() {
		data, _ := os.ReadFile(filepath.Join(dir, ".claude", "agents", role+".md")) // most projects have none
		frontMatter, _, _ := strings.Cut(string(data), "\n---")
		fields := map[string]string{}
		for line := range strings.Lines(frontMatter) {
			name, value, _ := strings.Cut(line, ":")
			fields[name] = strings.Trim(value, " \"'\r\n")
		}
		if fields["name"] == role {
			return fields["model"], true
		}
	}
	return "", false
}

// projectFolders returns the current folder, and those above it in its checkout.
func (e Env) projectFolders() []string {
	dirs := []string{e.Dir}
	top := material.CheckoutOf(e.Dir)
	for dir := e.Dir; top != "" && dir != top; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// isOn reports whether value turns one of the client's switches on.
func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(value))
}

// meter returns the name of the setting by which the client pays for each token,
// or "" if it draws on a subscription. The credential in the session's log has the last
// word: a Console sign-in sets nothing else.
func (e Env) meter(credential string) string {
	if credential == "login" {
		return ""
	}
	files := []string{claudesettings.UserSettings(e.Getenv("CLAUDE_CONFIG_DIR"), e.home())}
	for _, dir := range slices.Backward(e.projectFolders()) {
		files = append(files, filepath.Join(dir, ".claude", "settings.json"), claudesettings.LocalSettings(dir))
	}
	// Each file is laid over the ones before it, as the client does.
	var settings struct {
		Helper string            `json:"apiKeyHelper"`
		Env    map[string]string `json:"env"`
	}
	for _, file := range files {
		data, _ := os.ReadFile(file)
		text, _ := plaintext.Decode(data)
		_ = json.Unmarshal([]byte(text), &settings) // what can't be read is not the client's settings either
	}
	value := func(name string) string { return cmp.Or(settings.Env[name], e.Getenv(name)) }
	for _, provider := range []string{"BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "GATEWAY"} {
		name := "CLAUDE_CODE_USE_" + provider
		if isOn(value(name)) {
			return name
		}
	}
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		if value(name) != "" {
			return name
		}
	}
	if settings.Helper != "" {
		return "apiKeyHelper"
	}
	if credential != "" {
		return "the session's " + credential + " credential"
	}
	return ""
}

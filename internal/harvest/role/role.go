// Package role is the table of the five readers: what each looks for and which
// files it owns. It knows nothing of git or of how notes are written.
package role

import (
	"slices"
	"strings"
)

// The folders that hold notes, from the repository's root.
const (
	KnowledgeDir = ".claude/knowledge"
	RulesDir     = ".claude/rules"
)

// Pointer is the rule that promote writes, which tells a session where the notes
// are. It holds none itself, and no role writes to it.
const Pointer = RulesDir + "/harvested-notes.md"

// A Role is one reader of a session.
type Role struct {
	Name  string   // in lower case
	Remit string   // what it looks for
	Docs  []string // the documents that it owns
	Rules bool     // it may write rules
	// Cues, in lower case, pick what it is shown beside the user's own words.
	// A role without any reads everything.
	Cues []string
}

// A Team is all the roles, from the broadest remit to the narrowest. They are
// reported in that order, and a lesson that fits two belongs to the later one.
type Team []Role

// Default returns the team as it is without settings.
func Default() Team {
	return Team{
		{
			Name: "cto", Remit: "design decisions, patterns and anti-patterns, corrections that the user had to make, and findings from debugging, building or testing",
			Docs: []string{"docs/design-philosophy.md"}, Rules: true,
		},
		{
			Name: "cpo", Remit: "how the product should behave, what is in and out of scope, and what its users need",
			Docs: []string{"docs/specification.md", "docs/screen-flow.md"},
			Cues: []string{".md", "usage", "help", "screen", "page", "message", "users", "customer", "behavio", "scope", "画面", "仕様"},
		},
		{
			Name: "ciso", Remit: "threats, the handling of secrets, and permissions",
			Docs: []string{"docs/SECURITY.md"},
			Cues: []string{
				"secur", "secret", "token", "password", "credential", "redacted", "auth", "login", "session", "cookie", "permission", "privilege", "admin",
				"crypt", "tls", "cert", "sandbox", "inject", "escap", "sanitiz", "vulnerab", "cve-", "cors", "csrf", "xss", "exec", "sql", "認証", "権限", "秘密", "脆弱",
			},
		},
		{
			Name: "cfo", Remit: "cost, quotas and billing",
			Docs: []string{"docs/cost-analysis.md"},
			Cues: []string{"cost", "price", "pricing", "billing", "quota", "budget", "rate limit", " usd", "_usd", "料金", "課金", "コスト"},
		},
		{
			Name: "clo", Remit: "licences, people's personal data, and terms of use",
			Docs: []string{"docs/POLICY.md"},
			Cues: []string{"licen", "copyright", "privacy", "personal", "consent", "terms of", " tos ", "legal", "gdpr", "gpl", "scrap", "telemetry", "go.mod", "package.json", "規約", "個人情報"},
		},
	}
}

// Title returns the role's name as it is printed.
func (r Role) Title() string { return strings.ToUpper(r.Name) }

// Dir returns the role's own folder of articles.
func (r Role) Dir() string { return KnowledgeDir + "/" + r.Name }

// Owns reports whether the role may write to path.
func (r Role) Owns(path string) bool {
	return strings.HasPrefix(path, r.Dir()+"/") || r.Rules && IsRule(path) || slices.Contains(r.Docs, path)
}

// IsRule reports whether the file at path is one that Claude Code loads as a rule.
func IsRule(path string) bool { return strings.HasPrefix(path, RulesDir+"/") }

// Find returns the role with the given name, in any letter case.
func (t Team) Find(name string) (Role, bool) {
	for _, r := range t {
		if strings.EqualFold(r.Name, name) {
			return r, true
		}
	}
	return Role{}, false
}

// Names returns the roles' names.
func (t Team) Names() []string {
	var names []string
	for _, r := range t {
		names = append(names, r.Name)
	}
	return names
}

// Owner returns the name of the role that owns path, or "".
func (t Team) Owner(path string) string {
	rest, isKnowledge := strings.CutPrefix(path, KnowledgeDir+"/")
	name, _, inFolder := strings.Cut(rest, "/")
	if isKnowledge && inFolder {
		return name // other tools have roles beyond our five
	}
	for _, r := range t {
		if r.Owns(path) {
			return r.Name
		}
	}
	return ""
}

// Areas returns every folder and file that holds notes.
func (t Team) Areas() []string {
	areas := []string{KnowledgeDir, RulesDir}
	for _, r := range t {
		areas = append(areas, r.Docs...)
	}
	return areas
}

// Holds reports whether the file at path holds notes.
func (t Team) Holds(path string) bool {
	return strings.HasSuffix(path, ".md") && (strings.HasPrefix(path, KnowledgeDir+"/") || t.Owner(path) != "")
}

// Package settings reads a repository's .claude/vibecorp.yml and the
// environment variables that tune a harvest. It does no I/O.
package settings

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"cc-canary/internal/harvest/role"
	"cc-canary/internal/plaintext"
)

// File is where the settings are, from the repository's root.
const File = ".claude/vibecorp.yml"

// Settings are a repository's choices.
type Settings struct {
	Base     string
	Language string
	Off      bool
	Team     role.Team
	// Model is the model that plays the roles; "" if the settings name none.
	Model string
	// Unreviewed lets sessions see the notes that teammates pushed and nobody has merged.
	Unreviewed bool
}

// Parse reads a settings file. Keys that other tools put there are ignored.
func Parse(data []byte) (Settings, error) {
	text, err := plaintext.Decode(data)
	if err != nil {
		return Settings{}, err
	}
	var file struct {
		Base     string `yaml:"base_branch"`
		Language string `yaml:"language"`
		Preset   string `yaml:"preset"`
		Harvest  struct {
			Docs       map[string][]string `yaml:"docs"`
			Model      string              `yaml:"model"`
			Unreviewed bool                `yaml:"unreviewed"`
		} `yaml:"harvest"`
	}
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return Settings{}, err
	}
	s := Settings{
		Base: strings.TrimSpace(file.Base), Language: strings.TrimSpace(file.Language),
		Off: strings.EqualFold(strings.TrimSpace(file.Preset), "minimal"), Team: role.Default(),
		Model: strings.ToLower(strings.TrimSpace(file.Harvest.Model)), Unreviewed: file.Harvest.Unreviewed,
	}
	// The client's Agent tool takes these names and no model's full id.
	if models := []string{"sonnet", "opus", "haiku", "fable", "inherit"}; s.Model != "" && !slices.Contains(models, s.Model) {
		return Settings{}, fmt.Errorf("harvest.model: %q is no choice: use one of %s", s.Model, strings.Join(models, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(file.Harvest.Docs)) {
		i := slices.Index(s.Team.Names(), strings.ToLower(name))
		if i < 0 {
			return Settings{}, fmt.Errorf("harvest.docs: %q is no role: use one of %s", name, strings.Join(s.Team.Names(), ", "))
		}
		for _, given := range file.Harvest.Docs[name] {
			doc := path.Clean(given)
			if !fs.ValidPath(doc) || path.Ext(doc) != ".md" || strings.ContainsAny(doc, `\:`) || strings.HasPrefix(strings.ToLower(doc), ".git/") {
				return Settings{}, fmt.Errorf("harvest.docs.%s: %q must be a .md file's path from the repository's root", name, given)
			}
			if !slices.Contains(s.Team[i].Docs, doc) {
				s.Team[i].Docs = append(s.Team[i].Docs, doc)
			}
		}
	}
	return s, nil
}

// Japanese reports whether the first of the languages or locales that is set
// is Japanese.
func Japanese(choices ...string) bool {
	for _, choice := range choices {
		if choice != "" {
			choice = strings.ToLower(choice)
			code, _, _ := strings.Cut(strings.NewReplacer("-", "_", ".", "_").Replace(choice), "_")
			return code == "ja" || code == "japanese" || code == "日本語"
		}
	}
	return false
}

// Tuning is what the environment may change.
type Tuning struct {
	TokenRatio  float64 // tokens a character
	LockTimeout time.Duration
}

// Tune reads the environment, and names a value that makes no sense.
func Tune(getenv func(string) string) (Tuning, error) {
	number := func(name string, unset, least, most float64) (float64, error) {
		text := strings.TrimSpace(getenv(name))
		if text == "" {
			return unset, nil
		}
		if n, err := strconv.ParseFloat(text, 64); err == nil && n >= least && n <= most {
			return n, nil
		}
		return 0, fmt.Errorf("%s is %q: set it to a number from %v to %v, or unset it for %v", name, text, least, most, unset)
	}
	ratio, err := number("VIBECORP_TOKEN_RATIO", 0.8, 0.001, 100)
	if err != nil {
		return Tuning{}, err
	}
	seconds, err := number("VIBECORP_LOCK_TIMEOUT", 60, 0, 86400)
	return Tuning{ratio, time.Duration(seconds * float64(time.Second))}, err
}

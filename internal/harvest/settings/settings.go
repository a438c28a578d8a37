// Package settings reads a repository's .claude/vibecorp.yml and the
// environment variables that tune a harvest. It does no I/O.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v2"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/note"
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
	// NoHold keeps notes from holding a call, or the end of a turn.
	NoHold bool
	// SkipHooks are the git hooks that are not run on notes.
	SkipHooks []string
}

// Default returns the settings without a file.
func Default() Settings { return Settings{Team: role.Default()} }

// With returns s with what a settings file says. Keys that other tools put
// there are ignored, and documents are added to those that s has.
func (s Settings) With(data []byte) (Settings, error) {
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
			Unreviewed *bool               `yaml:"unreviewed"`
			Hold       *bool               `yaml:"hold"`
			SkipHooks  *[]string           `yaml:"skip_hooks"`
		} `yaml:"harvest"`
	}
	// The strict reading refuses a repeated key, and the other allows for vibecorp's own keys.
	err = cmp.Or(yaml.UnmarshalStrict([]byte(text), new(any)), yaml.Unmarshal([]byte(text), &file))
	if err != nil {
		return Settings{}, err
	}
	s.Base = cmp.Or(strings.TrimSpace(file.Base), s.Base)
	s.Language = cmp.Or(strings.TrimSpace(file.Language), s.Language)
	s.Model = cmp.Or(strings.ToLower(strings.TrimSpace(file.Harvest.Model)), s.Model)
	// A key that is missing, or has no value, is nil.
	if file.Harvest.Unreviewed != nil {
		s.Unreviewed = *file.Harvest.Unreviewed
	}
	if file.Harvest.SkipHooks != nil {
		s.SkipHooks = *file.Harvest.SkipHooks
	}
	if file.Harvest.Hold != nil {
		s.NoHold = !*file.Harvest.Hold
	}
	s.Team = slices.Clone(s.Team)
	preset := strings.TrimSpace(file.Preset)
	if preset != "" {
		s.Off = strings.EqualFold(preset, "minimal")
	}
	for _, name := range s.SkipHooks {
		err := buffer.CheckHookName(name)
		if err != nil {
			return Settings{}, fmt.Errorf("harvest.skip_hooks: %w", err)
		}
	}
	// The client's Agent tool takes these names and no model's full id.
	models := []string{"sonnet", "opus", "haiku", "fable", "inherit"}
	if s.Model != "" && !slices.Contains(models, s.Model) {
		return Settings{}, fmt.Errorf("harvest.model: %q is no choice: use one of %s", s.Model, strings.Join(models, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(file.Harvest.Docs)) {
		i := slices.Index(s.Team.Names(), strings.ToLower(name))
		if i < 0 {
			return Settings{}, fmt.Errorf("harvest.docs: %q is no role: use one of %s", name, strings.Join(s.Team.Names(), ", "))
		}
		for _, given := range file.Harvest.Docs[name] {
			doc := path.Clean(given)
			if !note.Portable(doc) || path.Ext(doc) != ".md" {
				return Settings{}, fmt.Errorf("harvest.docs.%s: %q must be a .md file's path from the repository's root, and one that Windows allows", name, given)
			}
			if !slices.Contains(s.Team[i].Docs, doc) {
				s.Team[i].Docs = append(slices.Clip(s.Team[i].Docs), doc)
			}
		}
	}
	return s, nil
}

// Japanese reports whether the first of the languages or locales that is set
// is Japanese.
func Japanese(choices ...string) bool {
	code, _, _ := strings.Cut(strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(cmp.Or(choices...))), "_")
	return code == "ja" || code == "japanese" || code == "日本語"
}

// Tuning is what the environment may change.
type Tuning struct {
	TokenRatio  float64 // tokens a character
	LockTimeout time.Duration
	HookTimeout time.Duration // for each of git's hooks
}

// Tune reads the environment, and names a value that makes no sense.
func Tune(getenv func(string) string) (tuning Tuning, err error) {
	number := func(name string, unset, least, most float64) float64 {
		text := strings.TrimSpace(getenv(name))
		if text == "" {
			return unset
		}
		n, failure := strconv.ParseFloat(text, 64)
		valid := failure == nil && n >= least && n <= most
		if !valid {
			err = fmt.Errorf("%s is %q: set it to a number from %v to %v, or unset it for %v", name, text, least, most, unset)
		}
		return n
	}
	tuning.TokenRatio = number("VIBECORP_TOKEN_RATIO", 0.8, 0.001, 100)
	tuning.LockTimeout = time.Duration(number("VIBECORP_LOCK_TIMEOUT", 60, 0, 86400) * float64(time.Second))
	// A minute leaves time for the push in the two that the client's shell allows.
	tuning.HookTimeout = time.Duration(number("VIBECORP_HOOK_TIMEOUT", 60, 0.1, 86400) * float64(time.Second))
	return tuning, err
}

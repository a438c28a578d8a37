package git

import (
	"context"
	"slices"
	"strings"
)

// Config holds git's settings by name. Of a repeated name it has the last value.
type Config map[string]string

func (r *Repo) readConfig(ctx context.Context) (Config, error) {
	out, err := r.run(ctx, "config", "--list", "-z")
	config := Config{}
	for _, f := range fields(out) {
		name, value, ok := strings.Cut(f, "\n")
		if !ok {
			value = "true" // a name without a value
		}
		config[name] = value
	}
	return config, err
}

// Bool reports whether the named setting is on.
func (c Config) Bool(name string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(c[name]))
}

// Remotes returns the names of the remotes, sorted.
func (c Config) Remotes() []string {
	var names []string
	for key := range c {
		if rest, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	slices.Sort(names)
	return names
}

// An Identity is who a commit is by. Either part may be unknown.
type Identity struct{ Name, Email string }

// User returns the identity that the user has set for their commits.
func (r *Repo) User() Identity {
	pick := func(part, variable string) string {
		for _, v := range slices.Backward(r.env) {
			if value, ok := strings.CutPrefix(v, variable+"="); ok && value != "" {
				return value
			}
		}
		if value := r.Config["author."+part]; value != "" {
			return value
		}
		return r.Config["user."+part]
	}
	return Identity{pick("name", "GIT_AUTHOR_NAME"), pick("email", "GIT_AUTHOR_EMAIL")}
}

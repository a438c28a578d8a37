// Package git is a thin typed wrapper over the git command, version 2.31 or
// later. No other package builds git arguments, and this one knows nothing of
// notes or of the buffer.
//
// A Repo says where a worktree is and how it is set up. Commands run in a Batch.
// Git never gets to ask a question: a command that needs a password fails.
package git

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Repo is one worktree of a repository.
type Repo struct {
	Root      string // the worktree's top folder
	Prefix    string // the way from there to the folder that was opened, as "apps/web/"
	GitDir    string // the worktree's own git folder
	CommonDir string // the git folder that all worktrees share
	HooksDir  string // where git looks for hooks, which may not exist; "" if they are turned off
	Shallow   bool
	Config    Config
	env       []string
	overrides []string // name=value, for every call
}

// Open returns the worktree that holds dir. Git runs with the variables of
// environ, less those that would point it at another repository.
func Open(ctx context.Context, dir string, environ []string) (*Repo, error) {
	r := &Repo{Root: dir, env: unattended(environ)}
	g := r.Batch(ctx)
	var reading sync.WaitGroup
	reading.Go(func() { r.Config = parseConfig(g.run("config", "--list", "-z")) })
	// The hooks come first, as git can't make an empty core.hooksPath absolute.
	f := lines(g.run("rev-parse", "--git-path", "hooks", "--path-format=absolute",
		"--show-toplevel", "--git-dir", "--git-common-dir", "--show-prefix", "--is-shallow-repository"))
	reading.Wait()
	if g.Err() != nil || len(f) != 6 {
		return nil, cmp.Or(g.Err(), errors.New("git 2.31 or later is needed"))
	}
	r.Root = filepath.Clean(f[1])
	r.GitDir = filepath.Clean(f[2])
	r.CommonDir = filepath.Clean(f[3])
	r.Prefix = f[4]
	r.Shallow = f[5] == "true"
	hooks, set := r.Config["core.hookspath"]
	if !set || hooks != "" && hooks != "/dev/null" {
		r.HooksDir = absolute(filepath.Join(r.Root, r.Prefix), f[0])
	}
	if r.MissingHooks() != "" { // husky's folder is untracked, so a linked worktree lacks it
		r.HooksDir = absolute(r.MainRoot(), hooks)
	}
	return r, nil
}

// absolute returns the path that path means in the folder dir.
func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func unattended(environ []string) []string {
	elsewhere := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_DIFF_OPTS"}
	env := slices.DeleteFunc(slices.Clone(environ), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(elsewhere, strings.ToUpper(name)) // on Windows, any case will do
	})
	return append(env,
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
		"GIT_OPTIONAL_LOCKS=0", // reading must not rewrite the user's index
		"LANGUAGE=en",          // a few of git's messages are matched
	)
}

// MainRoot returns the top folder of the repository's main worktree.
func (r *Repo) MainRoot() string {
	switch {
	case r.GitDir == r.CommonDir:
		return r.Root
	case filepath.Base(r.CommonDir) == ".git":
		return filepath.Dir(r.CommonDir)
	}
	// A submodule's git folder records its worktree; a bare repository has none.
	return absolute(r.CommonDir, r.Config["core.worktree"])
}

// Linked returns another worktree of the same repository.
func (r *Repo) Linked(root, gitDir string) *Repo {
	linked := *r
	linked.Root = root
	linked.GitDir = gitDir
	linked.overrides = []string{
		"core.longpaths=true",  // on Windows, a path that fits the user's checkout may not fit this one
		"core.fsmonitor=false", // or git would start a daemon to watch it
	}
	return &linked
}

// Config holds git's settings by name. Of a repeated name it has the last value.
type Config map[string]string

func parseConfig(out string) Config {
	config := Config{}
	for _, f := range fields(out) {
		name, value, ok := strings.Cut(f, "\n")
		if !ok {
			value = "true" // a name without a value
		}
		config[name] = value
	}
	return config
}

// Bool reports whether the named setting is on.
func (c Config) Bool(name string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(c[name]))
}

// Remotes returns the names of the remotes, sorted.
func (c Config) Remotes() []string { return c.subsections("remote.", ".url") }

// subsections returns each X for which section+X+key is set, sorted.
func (c Config) subsections(section, key string) []string {
	var names []string
	for setting := range c {
		rest, ok := strings.CutPrefix(setting, section)
		if ok && strings.HasSuffix(rest, key) {
			names = append(names, strings.TrimSuffix(rest, key))
		}
	}
	slices.Sort(names)
	return names
}

// An Identity is who a commit is by. Either part may be unknown.
type Identity struct{ Name, Email string }

// User returns the identity that the user has set for their commits.
func (r *Repo) User() Identity {
	env := map[string]string{}
	for _, v := range r.env {
		name, value, _ := strings.Cut(v, "=")
		env[name] = value
	}
	return Identity{
		Name:  cmp.Or(env["GIT_AUTHOR_NAME"], r.Config["author.name"], r.Config["user.name"]),
		Email: cmp.Or(env["GIT_AUTHOR_EMAIL"], r.Config["author.email"], r.Config["user.email"]),
	}
}

package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A Hook is one call of a hook, as githooks(5) describes it.
type Hook struct {
	Name  string
	Args  []string
	Stdin string
	By    Signature // of the commit that is being made, if one is
}

// MissingHooks returns the folder that core.hooksPath names, if it does not exist.
func (r *Repo) MissingHooks() string {
	_, err := os.Stat(r.HooksDir)
	if r.HooksDir == "" || err == nil {
		return ""
	}
	return r.Config["core.hookspath"]
}

// HasHook reports whether git would run something for the named hook.
func (g *Batch) HasHook(name string) bool { return g.hookFile(name) != "" || g.configured(name) }

// configured reports whether the settings give hooks commands, as they can from
// git 2.54 on, and git lists any for this one.
func (g *Batch) configured(name string) bool {
	if len(g.Config.subsections("hook.", ".event")) == 0 {
		return false
	}
	out, err := g.try(g.ctx, call{args: []string{"hook", "list", name}})
	return err == nil && out != ""
}

// hookFile returns the hook's program, or "" without one.
func (r *Repo) hookFile(name string) string {
	file := filepath.Join(r.HooksDir, name)
	for _, candidate := range []string{file, file + ".exe"} {
		info, err := os.Stat(candidate)
		if r.HooksDir != "" && err == nil && !info.IsDir() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows") {
			return candidate
		}
	}
	return ""
}

// RunHook runs a hook that HasHook has found, for limit at most, and returns all
// that it printed.
func (s *Scratch) RunHook(h Hook, limit time.Duration) (output string, err error) {
	// "git hook run" takes input only from git 2.40 on. An alias gets what a
	// hook gets: git's own shell, on Windows too, and git's environment.
	// As in a main worktree, GIT_DIR is unset: with it, tests that make
	// repositories of their own would change this one.
	c := call{
		config: []string{"alias.session-harvest-hook=!unset GIT_DIR &&"},
		args:   append([]string{"session-harvest-hook", filepath.ToSlash(s.hookFile(h.Name))}, h.Args...),
		stdin:  h.Stdin,
	}
	if s.configured(h.Name) {
		input := filepath.Join(s.GitDir, "HOOK_INPUT")
		s.Check(os.WriteFile(input, []byte(h.Stdin), 0o600))
		c = call{
			config: []string{"core.hooksPath=" + s.HooksDir},
			args:   append([]string{"hook", "run", "--ignore-missing", "--to-stdin=" + input, h.Name, "--"}, h.Args...),
		}
	}
	if h.By != (Signature{}) {
		c.env = append(h.By.env(), "GIT_INDEX_FILE="+filepath.Join(s.GitDir, "index"), "GIT_EDITOR=:")
	}
	stash := s.stash()
	limited, cancel := context.WithTimeout(s.ctx, limit)
	defer cancel()
	stdout, stderr, err := s.exec(limited, c)
	return strings.TrimSpace(stdout + stderr), cmp.Or(s.restoreStash(stash), s.Err(), err)
}

// restoreStash puts back the entries that have left the stash. All worktrees
// share one, so where a hook's "git stash" finds nothing to save, its
// "git stash pop" takes the user's last entry.
func (s *Scratch) restoreStash(before []string) error {
	if len(before) == 0 {
		return nil
	}
	g := s.Repo.Batch(context.WithoutCancel(s.ctx))
	after := g.stash()
	for _, entry := range slices.Backward(before) {
		if !slices.Contains(after, entry) {
			commit, message, _ := strings.Cut(entry, " ")
			g.run("stash", "store", "-m", message, commit)
		}
	}
	if g.Err() != nil {
		return fmt.Errorf("it took an entry from your stash, which git fsck --unreachable can find: %w", g.Err())
	}
	return nil
}

// stash returns a line for each entry, newest first: its commit and its message.
func (g *Batch) stash() []string {
	return lines(g.run("stash", "list", "--no-show-signature", "--format=%H %gs"))
}

// Package harvest turns a session's lessons into notes on the buffer branch.
//
// Prepare gathers the material and writes a brief for each role. Submit checks
// a role's proposals and puts the good ones in the ledger. Finish commits and
// pushes whatever the ledger holds. A note leaves the ledger's care only once it
// is shared, and writing it is idempotent, so any step may be killed and run again.
//
// Each command is a method of Project, in a file of its name. They return values
// and print nothing: the wording is in render.
package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/settings"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// A Project is a repository, as seen from one of its worktrees.
type Project struct {
	env      Env
	repo     *git.Repo
	mainRoot string
	dir      string // the innermost folder with settings, else the worktree's root
	settings settings.Settings
	tuning   settings.Tuning
	ledger   ledger.Ledger
	lang     string
}

// Open returns the project that holds the folder worktree ("" for the current
// one). lang, if set, is the language of results.
func Open(ctx context.Context, env Env, worktree, lang string) (*Project, error) {
	tuning, err := settings.Tune(env.Getenv)
	if err != nil {
		return nil, err
	}
	dir := env.abs(worktree)
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder: give --worktree the path of a git checkout", dir)
	}
	repo, err := git.Open(ctx, dir, env.Environ)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not on the PATH: install git 2.31 or later")
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a git repository that can be harvested: run in one, or name one with --worktree (%w)", dir, err)
	}
	p := &Project{env: env, repo: repo, mainRoot: repo.MainRoot(), tuning: tuning, lang: lang}
	p.ledger.Dir = filepath.Join(repo.CommonDir, "session-harvest")
	return p, p.readSettings()
}

// readSettings reads the settings of each folder from the root down to the one
// that was opened, as a package of a monorepo may have its own.
func (p *Project) readSettings() error {
	p.dir = p.repo.Root
	p.settings = settings.Default()
	folder := "."
	for name := range strings.SplitSeq("./"+p.repo.Prefix, "/") {
		if name == "" {
			break
		}
		folder = filepath.Join(folder, name)
		file := filepath.Join(p.repo.Root, folder, settings.File)
		data, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) { // where .claude is ignored, only the main worktree has it
			file = filepath.Join(p.mainRoot, folder, settings.File)
			data, err = os.ReadFile(file)
		}
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			p.settings, err = p.settings.With(data)
		}
		if err != nil {
			return fmt.Errorf("fix the settings in %s: %w", file, err)
		}
		p.dir = filepath.Join(p.repo.Root, folder)
	}
	return nil
}

// Japanese reports whether results should be in Japanese.
func (p *Project) Japanese() bool {
	return settings.Japanese(p.lang, p.settings.Language, p.env.Getenv("LC_ALL"), p.env.Getenv("LC_MESSAGES"), p.env.Getenv("LANG"))
}

func (p *Project) warn(format string, args ...any) { p.env.Warn(fmt.Sprintf(format, args...)) }

// runs returns the ledger's runs, and names those that it can't read.
func (p *Project) runs() []*ledger.Run {
	runs, faults := p.ledger.Runs()
	for _, fault := range faults {
		p.warn("A run is left untouched, with any notes in it: %v", fault)
	}
	return runs
}

// library returns what is recorded, with the notes of runs that are on their way.
func (p *Project) library(buf *buffer.Buffer, runs []*ledger.Run) (*library.Library, error) {
	err := buf.NeedBase() // which does not end the batch, as a fetch may yet bring the base
	if err != nil {
		return nil, err
	}
	lib, err := library.Load(buf, p.settings.Team)
	if err != nil {
		return nil, err
	}
	withheld, err := p.ledger.Withheld()
	for _, run := range runs {
		for _, e := range run.Unshared() {
			if !run.Held && run.States[e.ID].Commit == "" && withheld[e.ID] == "" {
				lib.Add(e.Note, e.Scope)
			}
		}
	}
	return lib, err
}

// warnOfIgnoredFiles names the git-ignored files in this checkout that have the
// name of a shared one. Git takes an ignored file for expendable, and overwrites
// it on a merge without a word. The gate keeps this clone's notes off such
// names, but a teammate can't know what is ignored here.
func warnOfIgnoredFiles(ctx context.Context, p *Project, lib *library.Library) {
	g := p.repo.Batch(ctx)
	ignored := g.IgnoredUnder(p.settings.Team.Areas()...)
	if g.Err() != nil {
		p.warn("Private files in the notes' folders could not be listed: %v", g.Err())
	}
	shared := map[string]bool{}
	for file, text := range lib.Texts {
		shared[note.FileKey(file)] = text != ""
	}
	for _, file := range ignored {
		if shared[note.FileKey(file)] {
			p.warn("%s is git-ignored here, and the team's notes have a file of that name. Rename yours: git will overwrite it when they are merged or pulled.", file)
		}
	}
}

func (p *Project) openBuffer(ctx context.Context, base string) *buffer.Buffer {
	return buffer.Open(p.repo.Batch(ctx), buffer.Options{
		CacheHome: p.env.Getenv("XDG_CACHE_HOME"), Home: p.env.home(),
		StateDir: p.ledger.Dir, Base: cmp.Or(base, p.settings.Base), Areas: p.settings.Team.Areas(),
		Withheld: func() ([]string, error) {
			withheld, err := p.ledger.Withheld()
			return slices.Collect(maps.Keys(withheld)), err
		},
	})
}

// readBuffer returns the buffer for a command that does not write to it.
func (p *Project) readBuffer(ctx context.Context, base string) (*buffer.Buffer, error) {
	buf := p.openBuffer(ctx, base)
	return buf, buf.Refresh()
}

// lockBuffer returns the buffer for a command that writes to it. Unlock it.
func (p *Project) lockBuffer(ctx context.Context, base string) (*buffer.Buffer, error) {
	buf := p.openBuffer(ctx, base)
	return buf, buf.Lock(p.tuning.LockTimeout)
}

// attach readies the buffer's worktree, and says what was in its way.
func (p *Project) attach(buf *buffer.Buffer) {
	buf.Attach()
	if buf.Worktree.SetAside != "" {
		p.warn("The buffer's folder held a worktree that this repository does not know. Its files are now in %s.", buf.Worktree.SetAside)
	}
	if buf.Worktree.Elsewhere != "" {
		p.warn("%s is checked out in %s, and is left alone there: pull to see the new notes.", buffer.Branch, buf.Worktree.Elsewhere)
	}
}

// fetchMark is a file as old as the last attempt to fetch.
func (p *Project) fetchMark() string { return filepath.Join(p.ledger.Dir, "fetched") }

// fetch updates buf from the remote, or says why it could not.
func (p *Project) fetch(ctx context.Context, buf *buffer.Buffer) {
	err := buf.Fetch(ctx)
	if err != nil && buf.Git.Err() == nil {
		p.warn("The remote could not be read, so teammates' latest notes may be missing (%s)", plaintext.Clip(secret.Mask(err.Error()), 200))
	}
	// Without the mark, the next look-up merely fetches again.
	if os.MkdirAll(p.ledger.Dir, 0o700) == nil {
		_ = os.WriteFile(p.fetchMark(), []byte("\n"), 0o600)
	}
}

// fetchBriefly is fetch for a command that only reads.
func (p *Project) fetchBriefly(ctx context.Context, buf *buffer.Buffer) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	p.fetch(ctx, buf)
}

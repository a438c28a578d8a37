package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// ModeFile is the mode of an ordinary file in a tree.
const ModeFile = "100644"

// An Entry is a file in a tree. One without an ID is a file that is not there.
type Entry struct {
	Path string
	Mode string
	ID   ID
}

// Regular reports whether e is an ordinary file: no symlink and no submodule.
func (e Entry) Regular() bool { return strings.HasPrefix(e.Mode, "100") }

// Tree lists the files of commit that are at or under paths.
func (r *Repo) Tree(ctx context.Context, commit ID, paths ...string) ([]Entry, error) {
	out, err := r.run(ctx, append([]string{"ls-tree", "-r", "-z", string(commit)}, literal(paths)...)...)
	var entries []Entry
	for _, f := range fields(out) {
		meta, path, _ := strings.Cut(f, "\t")
		if m := strings.Fields(meta); len(m) == 3 {
			entries = append(entries, Entry{path, m[0], ID(m[2])})
		}
	}
	return entries, err
}

// Entries returns what commit has at each of paths, in their order.
func (r *Repo) Entries(ctx context.Context, commit ID, paths []string) ([]Entry, error) {
	var all []Entry
	var err error
	if len(paths) <= maxArguments {
		all, err = r.Tree(ctx, commit, paths...)
	} else {
		all, err = r.Tree(ctx, commit)
	}
	byPath := make(map[string]Entry, len(all))
	for _, e := range all {
		byPath[e.Path] = e
	}
	entries := make([]Entry, len(paths))
	for i, path := range paths {
		entries[i] = byPath[path]
		entries[i].Path = path
	}
	return entries, err
}

// maxArguments is how many paths are sure to fit a command line, on Windows too.
const maxArguments = 50

// In names the file at path in commit, for Read.
func In(commit ID, path string) ID { return commit + ID(":"+path) }

// Read returns the contents of the named objects. Those that do not exist are
// missing from the result.
func (r *Repo) Read(ctx context.Context, names ...ID) (map[ID]string, error) {
	// The order is kept: a tree's files lie in a pack much as they are listed.
	asked := make(map[ID]bool, len(names))
	names = slices.DeleteFunc(slices.Clone(names), func(name ID) bool {
		again := asked[name]
		asked[name] = true
		return again || name == "" || strings.Contains(string(name), "\n")
	})
	// One git reads all, unless there are enough to keep more cores busy.
	batches := slices.Collect(slices.Chunk(names, max(many, len(names)/runtime.NumCPU()+1)))
	outputs := make([]string, len(batches))
	var g errgroup.Group
	for i, batch := range batches {
		g.Go(func() (err error) {
			outputs[i], err = r.catFile(ctx, batch)
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	contents := make(map[ID]string, len(names))
	for i, out := range outputs {
		for _, name := range batches[i] {
			header, rest, _ := strings.Cut(out, "\n")
			switch size, err := strconv.Atoi(header); {
			case err != nil: // "NAME missing"
				out = rest
			case size >= len(rest):
				return nil, fmt.Errorf("git cat-file: %s is cut short", name)
			default:
				contents[name] = rest[:size]
				out = rest[size+1:]
			}
		}
	}
	return contents, nil
}

// many is the number of objects whose reading costs more than starting git.
const many = 100

func (r *Repo) catFile(ctx context.Context, names []ID) (string, error) {
	var stdin strings.Builder
	for _, name := range names {
		stdin.WriteString(string(name) + "\n")
	}
	c := call{args: []string{"cat-file", "--batch=%(objectsize)", "--buffer"}, stdin: stdin.String()}
	if len(names) >= many {
		return r.spool(ctx, c)
	}
	return r.do(ctx, c)
}

// WriteBlob stores text, byte for byte.
func (r *Repo) WriteBlob(ctx context.Context, text string) (ID, error) {
	out, err := r.do(ctx, call{args: []string{"hash-object", "-w", "--stdin"}, stdin: text})
	return ID(strings.TrimSpace(out)), err
}

// WriteFile stores text as git add would store a file at path, through the
// filters that .gitattributes gives it.
func (r *Repo) WriteFile(ctx context.Context, path, text string) (ID, error) {
	out, err := r.do(ctx, call{
		config: []string{"core.safecrlf=false"}, // line ends are the caller's choice
		args:   []string{"hash-object", "-w", "--stdin", "--path=" + path},
		stdin:  text,
	})
	return ID(strings.TrimSpace(out)), err
}

// WriteTree stores the tree of commit with the given entries replaced. It
// touches no worktree's index.
func (r *Repo) WriteTree(ctx context.Context, commit ID, entries []Entry) (ID, error) {
	dir, err := os.MkdirTemp("", "harvest-index")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // only a temporary folder is left
	var out string
	for _, c := range []call{
		{args: []string{"read-tree", string(commit)}},
		{args: []string{"update-index", "-z", "--index-info"}, stdin: indexInfo(commit, entries)},
		{args: []string{"write-tree"}},
	} {
		c.env = []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}
		c.config = []string{"core.splitIndex=false", "core.sparseCheckout=false"}
		out, err = r.do(ctx, c)
		if err != nil {
			return "", err
		}
	}
	return ID(strings.TrimSpace(out)), nil
}

// indexInfo is the input of update-index. Any ID of the repository tells how
// long the null ID is that marks a removal.
func indexInfo(sample ID, entries []Entry) string {
	var b strings.Builder
	for _, e := range entries {
		if e.ID == "" {
			e.Mode = "0"
			e.ID = sample.Null()
		}
		fmt.Fprintf(&b, "%s %s\t%s\x00", e.Mode, e.ID, e.Path)
	}
	return b.String()
}

package git

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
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

// Tree lists the files of commit (all of them, without paths) in the top folders of
// paths. So a symlink on the way to a path is seen, and so is another spelling of it.
func (g *Batch) Tree(commit ID, paths ...string) []Entry {
	var tops []string
	for _, path := range paths {
		top, _, _ := strings.Cut(path, "/")
		tops = append(tops, top)
	}
	var entries []Entry
	for _, f := range fields(g.runOn(slices.Compact(tops), "ls-tree", "-r", "-z", string(commit))) {
		meta, path, _ := strings.Cut(f, "\t")
		m := strings.Fields(meta)
		entries = append(entries, Entry{path, m[0], ID(m[2])})
	}
	return entries
}

// In names the file at path in commit, for Read.
func In(commit ID, path string) ID { return commit + ID(":"+path) }

// Read returns the contents of the named objects. Those that do not exist are
// missing from the result.
func (g *Batch) Read(names ...ID) map[ID]string {
	names = slices.DeleteFunc(slices.Clone(names), func(name ID) bool { return name == "" || strings.Contains(string(name), "\n") })
	if len(names) == 0 {
		return nil
	}
	var stdin strings.Builder
	for _, name := range names {
		stdin.WriteString(string(name) + "\n")
	}
	out := g.do(call{args: []string{"cat-file", "--batch=%(objectsize)", "--buffer"}, stdin: stdin.String()})
	contents := make(map[ID]string, len(names))
	for _, name := range names {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		switch {
		case err != nil: // "NAME missing"
		case size >= len(out):
			g.Check(fmt.Errorf("git cat-file: %s is cut short", name))
		default:
			contents[name] = out[:size]
			out = out[size+1:]
		}
	}
	return contents
}

// Files returns the text that commit has at each of paths, or "".
func (g *Batch) Files(commit ID, paths ...string) map[string]string {
	names := make([]ID, len(paths))
	for i, path := range paths {
		names[i] = In(commit, path)
	}
	contents := g.Read(names...)
	texts := make(map[string]string, len(paths))
	for i, path := range paths {
		texts[path] = contents[names[i]]
	}
	return texts
}

// WriteFile stores text as git add would store a file at path, through the
// filters that .gitattributes gives it.
func (g *Batch) WriteFile(path, text string) ID {
	return oneID(g.do(call{
		config: []string{"core.safecrlf=false"}, // line ends are the caller's choice
		args:   []string{"hash-object", "-w", "--stdin", "--path=" + path},
		stdin:  text,
	}))
}

// A File is an entry that may be given by its text, byte for byte, in place of an ID.
type File struct {
	Entry
	Text string
}

// WriteTree stores the tree of commit with the given files replaced. Unlike an
// index, fast-import reads only the folders that change. Its commit is left on no ref.
func (g *Batch) WriteTree(commit ID, files []File) ID {
	const ref = "refs/session-harvest/unused"
	var script strings.Builder
	fmt.Fprintf(&script, "commit %s\ncommitter <> 0 +0000\ndata 0\nfrom %s\n", ref, commit)
	for _, f := range files {
		path := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(f.Path) + `"`
		switch {
		case f.ID != "":
			fmt.Fprintf(&script, "M %s %s %s\n", f.Mode, f.ID, path)
		case f.Text != "":
			fmt.Fprintf(&script, "M %s inline %s\ndata %d\n%s\n", f.Mode, path, len(f.Text), f.Text)
		default:
			fmt.Fprintf(&script, "D %s\n", path)
		}
	}
	fmt.Fprintf(&script, "ls \"\"\n\nreset %s\n\ndone\n", ref)
	// Its pack is unpacked at once, and so need not reach the disk.
	out := g.do(call{config: []string{"core.ignoreCase=false", "core.fsync=-pack"}, args: []string{"fast-import", "--quiet", "--done"}, stdin: script.String()})
	_, tree, _ := strings.Cut(out, " tree ")
	return oneID(tree)
}

// CopyFiles stores the tree of commit with the files at paths as source has them.
func (g *Batch) CopyFiles(commit, source ID, paths []string) ID {
	var files []File
	if len(paths) > 0 {
		for _, c := range g.Changes(commit, source, paths...) {
			files = append(files, File{Entry: c.New})
		}
	}
	return g.WriteTree(commit, files)
}

// A Signature says who makes a commit.
type Signature struct {
	Author, Committer Identity
	Sign              bool // git commit-tree ignores commit.gpgSign
}

func (s Signature) env() []string {
	return []string{
		"GIT_AUTHOR_NAME=" + s.Author.Name, "GIT_AUTHOR_EMAIL=" + s.Author.Email,
		"GIT_COMMITTER_NAME=" + s.Committer.Name, "GIT_COMMITTER_EMAIL=" + s.Committer.Email,
	}
}

// Commit stores a commit of tree that is on no branch yet. No hook runs.
func (g *Batch) Commit(tree ID, message string, by Signature, parents ...ID) ID {
	args := []string{"commit-tree", string(tree)}
	for _, p := range parents {
		args = append(args, "-p", string(p))
	}
	if by.Sign {
		args = append(args, "-S")
	}
	out, err := g.try(g.ctx, call{args: args, env: by.env(), stdin: message + "\n"})
	if err != nil && by.Sign {
		err = fmt.Errorf("the commit failed, perhaps in signing: %w", err)
	}
	g.Check(err)
	for _, p := range parents {
		g.bases.Store(string(p+" "+oneID(out)), []ID{p}) // a push will ask
	}
	return oneID(out)
}

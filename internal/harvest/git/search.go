package git

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Tracked lists the files in the index whose names end in suffix.
func (g *Batch) Tracked(suffix string) []string {
	return fields(g.run("ls-files", "-z", "--deduplicate", "--", "*"+suffix))
}

// Untracked lists the files that git neither tracks nor ignores.
func (g *Batch) Untracked() []string {
	return fields(g.run("ls-files", "-z", "--others", "--exclude-standard"))
}

// Ignored reports whether git ignores path and does not track it, whether or not
// it exists. A merge overwrites such a file without a word.
func (g *Batch) Ignored(path string) bool {
	return g.do(call{args: []string{"check-ignore", "-z", "--stdin"}, stdin: path + "\x00", search: true}) != ""
}

// IgnoredUnder lists the files at or under paths that exist, and that git ignores
// and does not track.
func (g *Batch) IgnoredUnder(paths ...string) []string {
	return fields(g.runOn(paths, "ls-files", "-z", "--others", "--ignored", "--exclude-standard"))
}

// Generated returns those of paths that .gitattributes marks as generated or vendored.
func (g *Batch) Generated(paths []string) map[string]bool {
	if len(paths) == 0 {
		return nil
	}
	out := g.do(call{
		args:  []string{"check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored"},
		stdin: strings.Join(paths, "\x00") + "\x00",
	})
	marked := map[string]bool{}
	for f := fields(out); len(f) >= 3; f = f[3:] {
		if f[2] == "set" || f[2] == "true" {
			marked[f[0]] = true
		}
	}
	return marked
}

// Words returns those of words that some file other than Markdown has as a whole
// word: in commit, or without one in the worktree.
func (g *Batch) Words(commit ID, words []string) map[string]bool {
	if len(words) == 0 {
		return nil
	}
	args := []string{
		"grep", "-I", "-h", "-o", "-w", "-F", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-f", "-",
		cmp.Or(string(commit), "--untracked"), "--", ":/", ":(top,exclude)*.md",
	}
	found := map[string]bool{}
	for word := range strings.FieldsSeq(g.do(call{args: args, stdin: strings.Join(words, "\n") + "\n", search: true})) {
		found[word] = true
	}
	return found
}

// LogTouching is LogPatches for the changes in which a line that holds one of
// words comes or goes. The words must be free of punctuation but - and _.
func (g *Batch) LogTouching(span Span, words []string) []Commit {
	return g.logPatches(span, "-U0", "--no-renames", "-G"+strings.Join(words, "|"))
}

// maxRenames is how many renames in a row Renamed follows.
const maxRenames = 10

// Renamed returns the latest name of each of span's paths that was renamed in
// span, or is renamed in the index. A path may be a folder. The file
// may have been deleted under its new name since.
func (g *Batch) Renamed(span Span) map[string]string {
	if len(span.Paths) == 0 {
		return nil
	}
	staged := g.run("diff", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", "--no-relative")
	renamed := map[string]string{}
	following := map[string]string{} // the name so far, by the name that was asked for
	for _, path := range span.Paths {
		following[path] = path
	}
	for round := 0; round < maxRenames && len(following) > 0; round++ {
		// The paths pick the commits, and the whole of each shows where they went.
		span.Paths = slices.Collect(maps.Values(following))
		moves := fields(staged + g.log(span, "--format=", "--full-diff", "-M", "--diff-filter=R", "--name-status", "-z"))
		for path, name := range following {
			next := destination(moves, name)
			if next == "" || next == path {
				delete(following, path)
				continue
			}
			renamed[path] = next
			following[path] = next
		}
	}
	return renamed
}

// destination returns where the first of moves that concerns path took it, or
// "". Each move is three fields: a status, the old name and the new.
func destination(moves []string, path string) string {
	for ; len(moves) >= 3; moves = moves[3:] {
		from, to := moves[1], moves[2]
		if from == path {
			return to
		}
		inside, ok := strings.CutPrefix(from, path+"/")
		folder, kept := strings.CutSuffix(to, "/"+inside)
		if ok && kept {
			return folder
		}
	}
	return ""
}

package git

import (
	"strconv"
	"strings"
)

// A Change is a file before and after.
type Change struct{ Old, New Entry }

// Changes lists the files at or under paths (any, without paths) that differ
// between two commits or trees.
func (g *Batch) Changes(from, to ID, paths ...string) []Change {
	if from == to {
		return nil
	}
	return parseRaw(g.runOn(paths, "diff-tree", "-r", "-z", "--no-renames", string(from), string(to)))
}

// History lists every change that the commits in span made, newest first.
// Merges make none.
func (g *Batch) History(span Span) []Change {
	return parseRaw(g.log(span, "--format=", "--raw", "-z", "--root", "--no-abbrev", "--no-renames", "--full-history", "--date-order"))
}

func parseRaw(out string) []Change {
	entry := func(path, mode, id string) Entry {
		if mode == "000000" {
			return Entry{Path: path}
		}
		return Entry{path, mode, ID(id)}
	}
	var changes []Change
	for f := fields(out); len(f) >= 2; f = f[2:] {
		m := strings.Fields(strings.TrimLeft(f[0], "\n:"))
		if len(m) == 5 {
			changes = append(changes, Change{entry(f[1], m[0], m[2]), entry(f[1], m[1], m[3])})
		}
	}
	return changes
}

// Diff returns the difference between two commits or trees, for people to read.
func (g *Batch) Diff(from, to ID) string {
	return g.do(call{config: patchConfig(), args: []string{"diff-tree", "-p", string(from), string(to)}})
}

// Uncommitted returns how the tracked files differ from head, staged or not.
func (g *Batch) Uncommitted(head ID) []Patch {
	return parsePatches(g.do(call{config: patchConfig(), args: []string{"diff-index", "-p", "-M", "--ignore-submodules=dirty", string(head), "--"}}))
}

// A Patch is the change to one file.
type Patch struct {
	Path    string
	OldPath string // set if the file was renamed
	Deleted bool
	Binary  bool   // or too large to show
	Hunks   string // from the first "@@" on
}

// patchConfig fixes the form of a patch. A file past 8 MB counts as binary.
func patchConfig() []string {
	return []string{"core.quotePath=false", "core.bigFileThreshold=8m", "diff.suppressBlankEmpty=false"}
}

func parsePatches(diff string) []Patch {
	var patches []Patch
	// Every line of a hunk has a prefix, so only a header can match.
	for _, text := range strings.Split("\n"+diff, "\ndiff --git ")[1:] {
		header, hunks, found := strings.Cut(text, "\n@@")
		names, rest, _ := strings.Cut(header, "\n")
		// Both names are the same unless "rename to" follows.
		p := Patch{Path: strings.TrimPrefix(unquote(strings.TrimPrefix(names[len(names)/2:], " ")), "b/")}
		if found {
			p.Hunks = "@@" + strings.TrimRight(hunks, "\n") + "\n"
		}
		for line := range strings.SplitSeq(rest, "\n") {
			switch {
			case strings.HasPrefix(line, "rename to "):
				p.Path = unquote(strings.TrimPrefix(line, "rename to "))
			case strings.HasPrefix(line, "rename from "):
				p.OldPath = unquote(strings.TrimPrefix(line, "rename from "))
			}
			p.Deleted = p.Deleted || strings.HasPrefix(line, "deleted file")
			p.Binary = p.Binary || strings.HasPrefix(line, "Binary files")
		}
		patches = append(patches, p)
	}
	return patches
}

func unquote(name string) string {
	plain, err := strconv.Unquote(name)
	if err == nil && name[0] == '"' {
		return plain
	}
	return name
}

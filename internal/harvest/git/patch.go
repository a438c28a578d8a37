package git

import (
	"strconv"
	"strings"
)

// A Patch is the change to one file.
type Patch struct {
	Path    string
	OldPath string // set if the file was renamed
	Deleted bool
	Binary  bool   // or too large to show
	Hunks   string // from the first "@@" on
}

// maxText is the size in bytes past which a file counts as binary.
const maxText = 8 << 20

func patchConfig() []string {
	return []string{"core.quotePath=false", "core.bigFileThreshold=" + strconv.Itoa(maxText), "diff.suppressBlankEmpty=false"}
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
			if name, ok := strings.CutPrefix(line, "rename to "); ok {
				p.Path = unquote(name)
			} else if name, ok := strings.CutPrefix(line, "rename from "); ok {
				p.OldPath = unquote(name)
			}
			p.Deleted = p.Deleted || strings.HasPrefix(line, "deleted file")
			p.Binary = p.Binary || strings.HasPrefix(line, "Binary files")
		}
		patches = append(patches, p)
	}
	return patches
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

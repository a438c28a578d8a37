package transcript

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Roots returns the folders where Claude Code keeps its logs, whether or not
// they exist. configDirs is the value of CLAUDE_CONFIG_DIR, a comma-separated
// list that may be empty, and home is the user's home folder.
func Roots(configDirs, home string) []string {
	var roots []string
	add := func(config string) {
		if root := filepath.Join(config, "projects"); !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	for dir := range strings.SplitSeq(configDirs, ",") {
		dir = strings.TrimSpace(dir)
		// No shell expands a tilde that is quoted or follows a comma.
		if rest, ok := strings.CutPrefix(dir, "~/"); ok && home != "" {
			dir = filepath.Join(home, rest)
		}
		if dir != "" {
			add(dir)
		}
	}
	if len(roots) == 0 && home != "" {
		add(filepath.Join(home, ".claude"))
		add(filepath.Join(home, ".config", "claude"))
	}
	return roots
}

// StartDir returns the folder that a session was started in, given a folder that
// it worked in and the path of its log. The client names a log's folder after
// that, too lossily to be decoded but well enough to be recognised. If neither
// cwd nor a folder above it fits, the result is cwd.
func StartDir(cwd, logPath string) string {
	longest := 0
	for name := range strings.SplitSeq(filepath.ToSlash(logPath), "/") {
		longest = max(longest, encodedLength(cwd, name))
	}
	return cmp.Or(cwd[:longest], cwd)
}

// encodedLength returns the length of the folder, dir or one above it, that the
// client would call name, or 0 if there is none.
func encodedLength(dir, name string) int {
	for i, r := range dir {
		if name == "" {
			if r == '/' || r == '\\' {
				return i
			}
			return 0
		}
		encoded := "-"
		switch {
		case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			encoded = dir[i : i+1]
		case r > 0xFFFF:
			encoded = "--" // The client replaces each half of a surrogate pair.
		}
		if len(name) < len(encoded) || !strings.EqualFold(name[:len(encoded)], encoded) {
			return 0
		}
		name = name[len(encoded):]
	}
	if name != "" {
		return 0
	}
	return len(dir)
}

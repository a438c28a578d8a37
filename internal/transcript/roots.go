package transcript

import (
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
	names := strings.Split(filepath.ToSlash(logPath), "/")
	for dir := cwd; dir != ""; dir = dir[:max(0, strings.LastIndexAny(dir, `/\`))] {
		encoded := strings.Map(func(r rune) rune {
			if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
				return r
			}
			return '-'
		}, dir)
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, encoded) }) {
			return dir
		}
	}
	return cwd
}

package transcript

import (
	"path/filepath"
	"slices"
	"strings"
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

package harvest

import (
	"path/filepath"
	"strings"
)

// command returns the shell command that runs this program on this project.
// The helper's path is always in double quotes, as the skill pre-approves it so.
func (p *Project) command(args ...string) string {
	helper := `"` + strings.NewReplacer(`"`, `\"`, "$", `\$`, "`", "\\`").Replace(p.env.Helper) + `"`
	return helper + " " + shellWords(append(args, "--worktree", filepath.ToSlash(p.repo.Root))...)
}

// shellWords quotes words so that a POSIX shell reads them back unchanged.
func shellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:") != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

package harvest

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// command returns the shell command that runs this program on this project.
// The helper's path is always in double quotes, as the skill pre-approves it so.
func (p *Project) command(args ...string) string {
	helper := `"` + strings.NewReplacer(`"`, `\"`, "$", `\$`, "`", "\\`").Replace(p.env.Helper) + `"`
	if info, err := os.Stat(p.env.Helper); err == nil && info.Mode()&0o111 == 0 && runtime.GOOS != "windows" {
		helper = "sh " + helper // the launcher has lost its run bit, as in a zip file
	}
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

package library

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// How much of a project's documents is read. Those nearest the root come first.
const (
	maxDocs    = 400
	maxDocSize = 256 << 10 // bytes
)

// LoadProject reads the checkout's instructions for agents and its documents.
// Instructions in a subfolder count if one of the files is below it. A personal
// CLAUDE.local.md is left out: teammates have not been told what it says.
func (lib *Library) LoadProject(ctx context.Context, repo *git.Repo, files []string) error {
	g := repo.Batch(ctx)
	tracked := g.Tracked(".md")
	root, err := filepath.EvalSymlinks(repo.Root)
	g.Check(err)
	if g.Err() != nil {
		return g.Err()
	}
	read := map[string]bool{}
	unread := func(file string) string {
		text := readDocument(root, file)
		if read[text] {
			return "" // AGENTS.md is often a link to CLAUDE.md
		}
		read[text] = true
		return text
	}

	queue := []string{"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"}
	for _, file := range tracked {
		below := func(changed string) bool { return strings.HasPrefix(changed, path.Dir(file)+"/") }
		name := path.Base(file)
		if (name == "CLAUDE.md" || name == "AGENTS.md") && slices.ContainsFunc(files, below) {
			queue = append(queue, file)
		}
	}
	for i := 0; i < len(queue) && i < maxDocs; i++ { // the queue grows
		text := unread(queue[i])
		lib.Instructions = append(lib.Instructions, fileNotes(queue[i], text)...)
		queue = append(queue, imports(queue[i], text, tracked)...)
	}

	tracked = slices.DeleteFunc(tracked, func(file string) bool { return lib.Texts[file] != "" || !isDocument(file) })
	slices.SortStableFunc(tracked, func(a, b string) int { return depth(a) - depth(b) })
	for _, file := range tracked[:min(len(tracked), maxDocs)] {
		lib.Docs = append(lib.Docs, fileNotes(file, unread(file))...)
	}
	return nil
}

// readDocument returns a file's text, or "" if it is missing, no text or too large,
// or if a symlink leads out of the repository or to a file of secrets.
func readDocument(root, file string) string {
	target, err := filepath.EvalSymlinks(filepath.Join(root, file))
	if err != nil || !strings.HasPrefix(target, root+string(filepath.Separator)) || secret.IsFile(filepath.ToSlash(target)) {
		return ""
	}
	info, err := os.Stat(target)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxDocSize {
		return ""
	}
	data, _ := os.ReadFile(target)
	text, _ := plaintext.Decode(data)
	return text
}

// imports returns the tracked documents that a file of instructions takes in with @path.
func imports(file, text string, tracked []string) []string {
	var files []string
	for word := range strings.FieldsSeq(text) {
		name, ok := strings.CutPrefix(strings.TrimRight(word, ".,;:)"), "@")
		imported := path.Join(path.Dir(file), name)
		if ok && slices.Contains(tracked, imported) {
			files = append(files, imported)
		}
	}
	return files
}

// isDocument tells what the team wrote about the project from what it took in
// from elsewhere, from its tools' prompts, and from its record of changes.
func isDocument(file string) bool {
	if role.IsRule(file) {
		return true
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains([]string{".claude", ".agents", ".changeset", "node_modules", "vendor", "third_party", "testdata", "fixtures"}, folder) {
			return false
		}
	}
	name := strings.ToUpper(path.Base(file))
	return !strings.HasPrefix(name, "CHANGELOG") && name != "CLAUDE.LOCAL.MD"
}

// depth counts the folders above a file, but for a first one named docs.
func depth(file string) int { return strings.Count(strings.TrimPrefix(file, "docs/"), "/") }

package proposal

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
)

// place returns the file that p goes to, and the index that must list it, if any.
func (g *Gate) place(p Proposal) (file, index string, err error) {
	name := strings.Trim(p.Target, "`\"")
	if path.Ext(name) == "" {
		name += ".md"
	}
	doc := slices.IndexFunc(g.Role.Docs, func(doc string) bool { return doc == name || doc == "docs/"+name })
	outside := refuse("%s is outside the %s's area", p.Target, g.Role.Title())
	switch {
	case !fs.ValidPath(name) || strings.ContainsAny(name, `\:~`):
		err = outside.so(`give a plain file name, with no ".." and no absolute path`)
	case p.Decision == Doc && doc < 0:
		err = outside.so("it owns %s, spelled exactly so", strings.Join(g.Role.Docs, " and "))
	case p.Decision == Doc:
		file = g.Role.Docs[doc]
	case p.Decision == Rule && !g.Role.Rules:
		err = refuse("only the CTO writes rules").so("as the %s, make it knowledge or a doc", g.Role.Title())
	case p.Decision == Rule:
		file, err = g.within(role.RulesDir, name)
	case g.isDecision(name):
		file = fmt.Sprintf("%s/decisions/%d-Q%d.md", g.Role.Dir(), g.Now.Year(), (g.Now.Month()+2)/3)
		index = g.Role.Dir() + "/" + note.IndexName
	default:
		file, err = g.within(g.Role.Dir(), name)
	}
	if err == nil {
		file, err = g.avoidPrivate(file)
	}
	if err != nil {
		return "", "", err
	}
	return file, index, g.checkFile(file)
}

// isDecision reports whether knowledge of this name is filed by quarter: the role keeps
// an index of decisions, and has no such article.
func (g *Gate) isDecision(name string) bool {
	name = strings.TrimPrefix(name, g.Role.Dir()+"/")
	_, indexed := g.Library.Texts[g.Role.Dir()+"/"+note.IndexName]
	_, exists := g.Library.Entries[g.Role.Dir()+"/"+name]
	return indexed && (strings.HasPrefix(name, "decisions") || !exists && !strings.Contains(name, "/"))
}

// avoidPrivate returns file, or another name for it if someone may have a private
// file of that name. A merge overwrites a git-ignored file without a word.
//
// Personal rules are common, and teammates' can't be seen from here, so a new
// rule is renamed wherever git would ignore it. Another file is only if it exists.
func (g *Gate) avoidPrivate(file string) (string, error) {
	const suffix = ".shared"
	lookup := g.Git.Batch(g.Git.Context()) // of its own, as git fails for a path behind a symlink
	_, shared := g.Library.Entries[file]
	newRule := role.IsRule(file) && !shared
	if !newRule && !g.inCheckout(file) || !lookup.Ignored(file) {
		return file, nil
	}
	renamed := strings.TrimSuffix(strings.TrimSuffix(file, ".md"), suffix) + suffix + ".md"
	if slices.Contains(g.Role.Docs, file) || g.inCheckout(renamed) && lookup.Ignored(renamed) {
		return "", refuse("%s is a private, git-ignored file here, which the merge would overwrite", file).so("choose another file")
	}
	return renamed, nil
}

func (g *Gate) inCheckout(file string) bool {
	_, err := os.Lstat(filepath.Join(g.Git.Root, file))
	return err == nil
}

// within returns the file that name means in dir. A new file goes in a folder
// that exists, under a name that every system can check out.
func (g *Gate) within(dir, name string) (string, error) {
	file := dir + "/" + strings.TrimPrefix(name, dir+"/")
	if topic(file) == topic(role.Pointer) && path.Dir(file) == path.Dir(role.Pointer) {
		return "", refuse("%s is written by harvest itself", role.Pointer).so("name the rule for its topic")
	}
	_, exists := g.Library.Texts[file]
	if exists {
		return file, nil
	}
	known := path.Dir(file) == dir
	for other := range g.Library.Texts {
		known = known || path.Dir(other) == path.Dir(file)
		if path.Dir(other) == path.Dir(file) && topic(other) == topic(file) {
			return "", refuse("%s already covers that topic", other).so("append to it, by that exact name")
		}
	}
	stem, isMarkdown := strings.CutSuffix(path.Base(file), ".md")
	first, _, _ := strings.Cut(strings.ToLower(stem), ".")
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune("-_. ", r)
	}
	switch {
	case !known:
		return "", refuse("%s is outside the %s's area, or in a folder that does not exist", name, g.Role.Title()).
			so("give a plain file name, which goes in %s/", dir)
	case !norm.NFC.IsNormalString(stem):
		return "", refuse("%s has an accent or a mark as a separate character, which macOS would join to its letter", name).
			so("write each as one character, or use plain letters")
	case !isMarkdown, !note.Portable(file), first == "", len(stem) > 120, strings.ContainsFunc(stem, odd),
		first == "claude", first == "agents": // agents load these unasked
		return "", refuse("%s can't be the name of an article", name).so("name it for its topic, as in build-cache.md")
	}
	return file, nil
}

// topic returns a file's name without what tells two spellings of it apart.
func topic(file string) string {
	stem := strings.TrimSuffix(note.FileKey(path.Base(file)), ".md")
	return strings.TrimSuffix(strings.Join(strings.FieldsFunc(stem, func(r rune) bool { return strings.ContainsRune("-_ ", r) }), ""), "s")
}

// checkFile makes sure that writing to file changes that file and no other, on
// any file system.
func (g *Gate) checkFile(file string) error {
	key := note.FileKey(file)
	for other, e := range g.Library.Entries {
		switch {
		case other == file && e.Regular():
		case other == file || strings.HasPrefix(file, other+"/") || strings.HasPrefix(other, file+"/"):
			return refuse("%s is a symlink, or otherwise not what the path needs, and may lead outside the %s's area", other, g.Role.Title()).
				so("choose another file")
		case note.FileKey(other) == key:
			return refuse("%s differs from %s only in letter case, and many systems can't hold both", file, other).so("choose another file")
		}
	}
	text := g.Library.Texts[file]
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return refuse("%s is not UTF-8, and a note would corrupt it", file).so("choose another file")
	}
	return nil
}

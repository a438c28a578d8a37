package recall

import (
	"path"
	"strings"
)

// How closely a note is tied to a file.
const (
	citesFile    = 5
	mentionsPath = 4
	citesFolder  = 3
	citesGlob    = 2
	mentionsName = 1
)

// ForFile returns the notes about a file or folder, given relative to the root
// of the repository: first those that cite it, then those that mention its path,
// cite a folder or glob that covers it, or mention its name. It returns at most
// limit hits, or all if limit is not positive.
func (ix *Index) ForFile(file string, limit int) []Hit {
	file = cleanPath(file)
	if file == "." {
		return nil
	}
	var hits []Hit
	for i, doc := range ix.docs {
		score := mention(doc, file)
		for _, cited := range doc.Files {
			score = max(score, closeness(cleanPath(cited), file))
		}
		if score > 0 {
			hits = append(hits, Hit{i, float64(score)})
		}
	}
	return best(hits, limit)
}

// About returns the notes about one file whose whole path is known, closest
// first. It is ForFile less what a namesake in another folder would bring, and
// needs no index.
func About(docs []Doc, file string) []Hit {
	file = cleanPath(file)
	name := path.Base(file)
	var hits []Hit
	for i, doc := range docs {
		score := 0
		namesake := false
		for _, cited := range doc.Files {
			cited = cleanPath(cited)
			if cited != file && path.Base(cited) == name && !strings.ContainsAny(cited, "*?{") {
				namesake = true
			} else {
				score = max(score, closeness(cited, file))
			}
		}
		if !namesake {
			score = max(score, mention(doc, file))
		}
		if score > 0 {
			hits = append(hits, Hit{i, float64(score)})
		}
	}
	return best(hits, 0)
}

// mention returns how closely the note's text alone ties it to file.
func mention(doc Doc, file string) int {
	name := path.Base(file)
	switch {
	case mentions(doc, file):
		return mentionsPath
	case strings.Contains(name, ".") && mentions(doc, name):
		return mentionsName
	}
	return 0
}

// cleanPath gives one spelling to .\a\b.go, a/b.go:12 and a/b.go#L12.
func cleanPath(p string) string {
	if i := strings.LastIndexAny(p, ":#"); i > 0 && strings.Trim(p[i+1:], "L0123456789-") == "" {
		p = p[:i]
	}
	return path.Clean(strings.ReplaceAll(p, `\`, "/"))
}

func closeness(cited, file string) int {
	switch {
	case cited == file, !strings.Contains(file, "/") && path.Base(cited) == file:
		return citesFile
	case isInside(file, cited), isInside(cited, file):
		return citesFolder
	case strings.ContainsAny(cited, "*?{") && Matches(cited, file):
		return citesGlob
	}
	return 0
}

func isInside(file, folder string) bool {
	rest, ok := strings.CutPrefix(file, folder)
	return ok && strings.HasPrefix(rest, "/")
}

// maxChoices bounds the work on a glob, which doubles with each pair of braces.
const maxChoices = 4

// Matches reports whether file matches glob, as the paths of a rule do.
func Matches(glob, file string) bool { return matchBraces(glob, file, maxChoices) }

// matchBraces is matchGlob for a glob with up to depth choices, as in *.{ts,tsx}.
func matchBraces(glob, file string, depth int) bool {
	before, rest, _ := strings.Cut(glob, "{")
	choices, after, found := strings.Cut(rest, "}")
	if !found || depth == 0 {
		return matchGlob(strings.Split(glob, "/"), strings.Split(file, "/"))
	}
	for choice := range strings.SplitSeq(choices, ",") {
		if matchBraces(before+choice+after, file, depth-1) {
			return true
		}
	}
	return false
}

// matchGlob is path.Match by segments, where ** stands for any number of them.
func matchGlob(pattern, segments []string) bool {
	// reached[n] says that the pattern so far matches the first n segments.
	reached := make([]bool, len(segments)+1)
	reached[0] = true
	for _, p := range pattern {
		if p == "**" {
			for n := range segments {
				reached[n+1] = reached[n+1] || reached[n]
			}
			continue
		}
		for n := len(segments); n > 0; n-- {
			ok, _ := path.Match(p, segments[n-1]) // A malformed pattern matches nothing.
			reached[n] = reached[n-1] && ok
		}
		reached[0] = false
	}
	return reached[len(segments)]
}

// mentions reports whether the note has p other than as part of a longer name or path.
func mentions(doc Doc, p string) bool {
	for _, text := range [...]string{doc.Title, doc.Body} {
		for from := 0; ; {
			n := strings.Index(text[from:], p)
			if n < 0 {
				break
			}
			before := strings.TrimSuffix(text[:from+n], "./")
			from += n + len(p)
			opens := before == "" || !inName(before[len(before)-1]) && before[len(before)-1] != '/'
			if opens && (from == len(text) || !inName(text[from])) {
				return true
			}
		}
	}
	return false
}

func inName(c byte) bool { return isLower(c|0x20) || isDigit(c) || c == '_' || c == '-' }

// Package filename knows which names of files work for a whole team, some of
// whom are on macOS or Windows. It does no I/O.
package filename

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Decomposed reports whether name has an accent, a kana's voicing mark or a part
// of a Hangul syllable as a character of its own. macOS takes such a name for the
// composed one, and git there stores it so. Refusing these is enough to keep two
// new names apart, and spares the helper 190 kB of tables.
func Decomposed(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool {
		return 0x0300 <= r && r <= 0x036f || r == 0x3099 || r == 0x309a || 0x1100 <= r && r <= 0x11ff
	})
}

// Key is the same for two paths that a case-blind file system takes for one file.
func Key(path string) string { return strings.ToLower(strings.ToUpper(path)) }

// Portable reports whether every system can check out a file at path, whose
// separator is a slash. Git on Windows refuses a whole commit for one that it can't.
func Portable(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		forbidden := func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"\|?*`, r) }
		if part == "" || strings.ContainsFunc(part, forbidden) || part != strings.TrimRight(part, ". ") || isReserved(part) {
			return false
		}
	}
	return true
}

// isReserved reports whether name is git's own folder or one of Windows' devices,
// which keep their names whatever the extension.
func isReserved(name string) bool {
	name = strings.ToLower(name)
	stem, _, _ := strings.Cut(name, ".")
	stem = strings.TrimRight(stem, " ")
	if name == ".git" || slices.Contains([]string{"git~1", "con", "conin$", "conout$", "prn", "aux", "nul"}, stem) {
		return true
	}
	last, size := utf8.DecodeLastRuneInString(stem)
	port := stem[:len(stem)-size]
	return (port == "com" || port == "lpt") && unicode.IsNumber(last)
}

package note

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// FileKey is the same for two paths that macOS or Windows takes for one file.
func FileKey(path string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(path))) }

// unportable matches the name of a file or folder that Windows can't have.
var unportable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[\x00-\x1f<>:"\\|?*]|[. ]$|^$` +
		`|^\.git$|^git~1 *(\.|$)` + // git's own folder, and its short name
		`|^(con|conin\$|conout\$|prn|aux|nul|com\pN|lpt\pN) *(\.|$)`) // a device, whatever the extension
})

// Portable reports whether every system can check out a file at path, whose
// separator is a slash. Git on Windows refuses a whole commit for one that it can't.
func Portable(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "/"), unportable().MatchString)
}

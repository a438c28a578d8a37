package transcript

import (
	"cmp"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

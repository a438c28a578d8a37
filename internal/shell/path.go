package shell

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
)

// In a word, a variable is its name between two marks. No shell passes a NUL on.
const (
	mark     = "\x00"
	unknown  = mark + mark // an expansion whose value can't be known
	tempFile = mark + "TMPDIR" + mark + "/mktemp"
)

// Bounds that keep expansion linear in the size of the command.
const (
	maxPath = 1024
	maxLoop = 64
)

// unmark spells a word's variables as a shell does.
func unmark(word string) string {
	if !strings.Contains(word, mark) {
		return word
	}
	parts := strings.Split(word, mark)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "${" + cmp.Or(parts[i], "_") + "}"
	}
	return strings.Join(parts, "")
}

// assign sets a variable. That of a loop has all its values at once.
func (r *runner) assign(name string, words ...string) {
	var values []string
	for _, value := range r.paths(words[:min(len(words), maxLoop)]...) {
		values = append(values, value)
	}
	if r.variables == nil {
		r.variables = map[string][]string{}
	}
	r.variables[name] = values[:min(len(values), maxLoop)]
}

// paths yields what words stand for, once for each round of their loop: the path, and
// the value before it is joined to the current directory.
func (r *runner) paths(words ...string) iter.Seq2[string, string] {
	return func(yield func(path, value string) bool) {
		for _, word := range words {
			for round, rounds := 0, 1; round == 0 || round < rounds && len(r.Actions) < MaxActions; round++ {
				var value string
				value, rounds = r.expand(word, round)
				if !yield(r.locate(value), value) {
					return
				}
			}
		}
	}
}

// expand replaces the variables that the command has set, and leaves the others marked.
func (r *runner) expand(word string, round int) (value string, rounds int) {
	if len(word) > maxPath {
		return unknown, 1
	}
	for {
		before, rest, _ := strings.Cut(word, mark)
		name, after, isVariable := strings.Cut(rest, mark)
		value += before
		values := r.variables[name]
		switch {
		case len(value) > maxPath:
			return unknown, 1
		case !isVariable:
			return value, rounds
		case len(values) > 0:
			value += values[round%len(values)]
			rounds = max(rounds, len(values))
		case name == "HOME":
			value += "~"
		case name == "PWD":
			value += "."
		default:
			value += mark + name + mark
		}
		word = after
	}
}

// path returns the one path that word stands for.
func (r *runner) path(word string) string {
	value, rounds := r.expand(word, 0)
	if rounds > 1 {
		return value + unknown
	}
	return r.locate(value)
}

// locate joins a relative path to the current directory.
func (r *runner) locate(p string) string {
	switch {
	case p == "":
		return unknown
	case r.dir == "", strings.IndexByte("/\\~"+mark, p[0]) >= 0, len(p) > 1 && p[1] == ':', isDevice(p):
		return p
	case len(r.dir)+len(p) > maxPath:
		return unknown
	case strings.Contains(r.dir, `\`), strings.Contains(r.dir, mark):
		return r.dir + "/" + p // cleaning would take all of the directory for one element
	}
	return path.Join(r.dir, p)
}

// known returns p if it names one file, and otherwise "".
func known(p string) string {
	if strings.ContainsAny(p, "*?{"+mark) {
		return ""
	}
	return p
}

func isDevice(p string) bool {
	return p == "-" || strings.HasPrefix(p, "/dev/") || strings.EqualFold(p, "nul") || p == mark+"null"+mark
}

var (
	scratchDirs = []string{
		"/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/private/var/folders/",
		mark + "TMP", mark + "TEMP", mark + "env:temp", mark + "env:tmp",
	}
	scratchTypes = []string{".log", ".out", ".err", ".tmp", ".bak", ".pid", ".output", ".diff", ".patch"}
)

// isScratch reports whether a file is of the kind that holds passing output.
func isScratch(p string) bool {
	return slices.ContainsFunc(scratchDirs, func(dir string) bool { return strings.HasPrefix(p, dir) }) ||
		slices.Contains(scratchTypes, path.Ext(p)) ||
		strings.Contains(p, `\Temp\`) || strings.Contains(p, "/Temp/")
}

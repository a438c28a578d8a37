package shell

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Bounds that keep expansion linear in the size of the command.
const (
	maxPath      = 1024
	maxVariables = 64
	maxLoop      = 64
)

// A variable has several values if it is a loop's.
type variable struct {
	name   string
	value  string
	values []string
}

func (r *runner) lookUp(name string) *variable {
	for i := range r.variables {
		if r.variables[i].name == name {
			return &r.variables[i]
		}
	}
	return nil
}

func (r *runner) assign(v variable) {
	if old := r.lookUp(v.name); old != nil {
		*old = v
	} else if len(r.variables) < maxVariables {
		r.variables = append(r.variables, v)
	}
}

// values yields word with its variables expanded, once for each round of its loop.
func (r *runner) values(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for round := 0; ; round++ {
			value, rounds := r.expand(word, round)
			if !yield(value) || round+1 >= min(rounds, maxLoop) || len(r.actions) >= MaxActions {
				return
			}
		}
	}
}

// expand replaces the variables that the command has set, and leaves the others marked.
func (r *runner) expand(word string, round int) (value string, rounds int) {
	if len(word) > maxPath {
		return unknown, 1
	}
	var t text
	for size := 0; word != ""; {
		var before, name string
		before, word, _ = strings.Cut(word, mark)
		t.add(before)
		if !strings.Contains(word, mark) {
			break
		}
		name, word, _ = strings.Cut(word, mark)
		switch v := r.lookUp(name); {
		case v != nil:
			value = v.value
			if len(v.values) > 0 {
				value, rounds = v.values[round%len(v.values)], max(rounds, len(v.values))
			}
			if size += len(value); size > maxPath {
				return unknown, 1
			}
			t.add(value)
		case name == "HOME":
			t.add("~")
		case name == "PWD":
			t.add(".")
		default:
			t.addVariable(name)
		}
	}
	return t.String(), rounds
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

package shell

import (
	"slices"
	"strings"
)

// A Step is one pipeline of a command line, with all the files that it touches.
// Their paths are as in an [Action], but may be globs.
type Step struct {
	// Commands has the words of each simple command, with its program's bare name.
	// A command that runs another gives both: "sudo git -C app push" also gives
	// "git -C app push", and that "git push".
	Commands      [][]string
	Read, Changed []string
	// Removed is apart from Changed, as it is mostly what a build or a trial left.
	Removed []string
}

// Trace returns the steps of a line for the client's tool Bash or PowerShell, in order.
func Trace(tool, line string) []Step {
	r := runner{steps: []Step{{}}}
	r.line(tool, line)
	r.endStep()
	return r.steps[:len(r.steps)-1]
}

// Commands returns those of all the steps of a POSIX shell or bash line.
func Commands(line string) (all [][]string) {
	for _, step := range Trace("Bash", line) {
		all = append(all, step.Commands...)
	}
	return all
}

// observe adds a program to the current step, if the line is being traced.
func (r *runner) observe(name string, args []string) {
	if r.steps == nil {
		return
	}
	step := &r.steps[len(r.steps)-1]
	words := []string{unmark(name)}
	var files []string
	for _, arg := range args {
		value, _ := r.expand(arg, 0)
		words = append(words, unmark(value))
		for path, value := range r.paths(arg) {
			if !strings.HasPrefix(value, "-") {
				files = append(files, path)
			}
		}
	}
	step.Commands = append(step.Commands, words)
	name = strings.ToLower(name)
	switch {
	case len(files) == 0:
	case name == "rm", name == "remove-item":
		step.Removed = appendGlobs(step.Removed, files...)
	case name == "git" && (args[0] == "rm" || args[0] == "mv"):
		step.change(files[1:]...)
	case name == "mv", name == "touch", name == "move-item":
		step.change(files...)
	case name == "cp", name == "copy-item":
		step.change(files[len(files)-1])
	}
}

// endStep moves the actions so far into the current step, and begins another.
func (r *runner) endStep() {
	step := &r.steps[len(r.steps)-1]
	step.Read = r.Matched
	for _, a := range r.Actions {
		switch a.Kind {
		case Read:
			step.Read = appendGlobs(step.Read, a.Path)
		case Search:
			r.searched = appendGlobs(r.searched, a.Path)
		default:
			step.change(a.Path)
			if unnamed(a.Path) { // as in "grep -l x db/* | xargs sed -i" and "sed -i $(ls db/*)"
				step.change(r.searched...)
			}
		}
	}
	r.Effects = Effects{}
	r.steps = append(r.steps, Step{})
}

// change adds files that the step changes, with "" for one that may be any file.
func (s *Step) change(paths ...string) {
	s.Changed = appendGlobs(s.Changed, paths...)
	if slices.ContainsFunc(paths, unnamed) {
		s.Changed = append(s.Changed, "")
	}
}

// unnamed reports whether a path's start is unknown, as in $f and find's {}, or it
// is a glob that can't be matched.
func unnamed(path string) bool {
	partGlob := strings.Contains(path, "*") && strings.ContainsAny(path, "{"+mark)
	return (path == "" || strings.ContainsAny(path[:1], "{"+mark) || partGlob) && !isScratch(path)
}

// appendGlobs appends those of the paths whose start is known: that of db/$name
// is enough to tell its folder.
func appendGlobs(list []string, paths ...string) []string {
	for _, path := range paths {
		if path != "" && !strings.HasPrefix(path, mark) {
			list = append(list, unmark(path))
		}
	}
	return list
}

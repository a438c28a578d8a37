package shell

import (
	"slices"
	"strings"
)

func firstOr(words []string, fallback string) string {
	if len(words) == 0 {
		return fallback
	}
	return words[0]
}

// last returns the last word alone, if there is one.
func last(words []string) []string { return words[max(0, len(words)-1):] }

func (r *runner) view(files []string) {
	for _, file := range files {
		if !strings.HasPrefix(file, "+") { // tail +2
			r.note(Read, file)
		}
	}
	if len(files) == 0 && r.command.input != "" {
		r.note(Read, r.command.input)
	}
}

func (r *runner) filter(p *program, a arguments, args []string) {
	if p == jq {
		if a.has("n") {
			return
		}
		// Each of jq's --arg, --argjson and the like has a name and a value.
		for _, arg := range args {
			if strings.HasPrefix(arg, "--arg") && len(a.operands) > 2 {
				a.operands = a.operands[2:]
			}
		}
	}
	first := firstOr(a.operands, "")
	isVerb := p != sed && (first == "e" || first == "eval")                     // yq's
	isSuffix := p == sed && a.has("i") && (first == ".bak" || first == ".orig") // BSD's
	if isVerb || isSuffix {
		a.operands = a.operands[1:]
	}
	a.dropCode()
	if a.has("i") {
		r.note(Edit, a.operands...)
		return
	}
	if p == awk {
		a.operands = slices.DeleteFunc(a.operands, func(s string) bool { return strings.Contains(s, "=") })
	}
	r.view(a.operands)
}

func (r *runner) grep(a arguments, recursive bool) {
	a.dropCode()
	switch {
	case len(a.operands) > 0 && !recursive && (a.code == "" || a.code == "^") && !a.has("c"):
		r.view(a.operands) // every line matches
	case len(a.operands) > 0, recursive && r.command.input == "":
		r.searchFiles(a)
	case r.command.input != "":
		r.search(r.command.input)
		if !a.has(noLines) {
			r.matched(r.path(r.command.input))
		}
	case r.pipe.source == fromFile && !r.pipe.searched: // cat file | grep
		r.unread()
		r.notePath(Search, r.pipe.content)
		r.pipe.searched = true
		if !a.has(noLines) {
			r.matched(r.pipe.content)
		}
	}
}

// noLines are the options with which a grep prints only names or counts.
const noLines = "lLcq"

// searchFiles notes a grep of its operands, or else of the directory, and that it shows their lines.
func (r *runner) searchFiles(a arguments) {
	r.search(firstOr(a.operands, "."))
	if !a.has(noLines) {
		r.ShowsMatches = true
		for path := range r.paths(a.operands...) {
			r.matched(path)
		}
	}
}

func (r *runner) tee(a arguments) {
	for _, file := range a.operands {
		if r.pipe.source == fromFile && r.path(file) == r.pipe.content { // as with sponge
			r.unread()
			r.note(Edit, file)
		} else {
			r.save(file, a.has("a"))
		}
	}
}

// find notes a search, and returns the command that is run on each result.
func (r *runner) find(name string, args []string) (wrapped []string) {
	dir := "."
	first := firstOr(args, "")
	if first != "" && first[0] != '-' && !strings.HasPrefix(name, "fd") {
		dir = first
	}
	if !slices.Contains(args, "-delete") {
		r.search(dir)
	}
	start := slices.IndexFunc(args, func(s string) bool { return s == "-exec" || s == "-execdir" || s == "--exec" })
	if start < 0 {
		return nil
	}
	wrapped = args[start+1:]
	end := slices.IndexFunc(wrapped, func(s string) bool { return s == ";" || s == "+" })
	if end >= 0 {
		wrapped = wrapped[:end]
	}
	return wrapped
}

func (r *runner) git(args []string) {
	a := parse(args, usage{valued: "Cc", code: "C", long: []string{"= git-dir", "= work-tree"}, leading: true})
	if len(a.operands) == 0 {
		return
	}
	if len(a.operands) < len(args) {
		r.observe("git", a.operands)
	}
	dir := r.dir
	input := r.pipe.source
	if a.hasCode {
		r.dir = r.path(a.code)
	}
	r.pipe.source = fromProgram
	args = a.operands[1:]
	switch a.operands[0] {
	case "grep":
		a = parse(args, grepLike.usage)
		a.dropCode()
		r.searchFiles(a)
	case "ls-files", "ls-tree":
		r.search(".")
	case "show", "cat-file":
		for _, object := range operands(args) {
			_, file, _ := strings.Cut(object, ":")
			if file != "" {
				r.note(Read, file)
			}
		}
	case "blame":
		r.note(Read, last(parse(args, usage{valued: "LS"}).operands)...)
	case "apply":
		a = parse(args, usage{valued: "pC", long: []string{"n check", "n stat", "n numstat", "n cached"}})
		a.operands = nil // they name patches, not targets
		r.pipe.source = input
		r.patch(a)
		r.pipe.source = fromProgram
	}
	r.dir = dir
}

// patch notes an edit of each file that the patch is seen to change, or else of one.
func (r *runner) patch(a arguments) {
	if a.has("n") {
		return
	}
	r.unread()
	before := len(r.Actions)
	if r.pipe.source == fromHere && len(a.operands) == 0 {
		r.patchText(r.pipe.content)
	}
	if len(r.Actions) == before {
		r.note(Edit, firstOr(a.operands, unknown))
	}
}

// patchText notes the files of a unified diff, or of apply_patch's own format.
func (r *runner) patchText(patch string) {
	previous := ""
	for line := range strings.Lines(patch) {
		line, _, _ = strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		header, file, _ := strings.Cut(line, " File: ")
		if strings.HasPrefix(line, "+++ ") && strings.HasPrefix(previous, "--- ") {
			header, file = "+++", strings.TrimPrefix(line[len("+++ "):], "b/")
		}
		switch {
		case header == "*** Add", header == "+++" && previous == "--- /dev/null":
			r.note(Write, file)
		case header == "*** Update", header == "+++" && file != "":
			r.note(Edit, file)
		}
		previous = line
	}
}

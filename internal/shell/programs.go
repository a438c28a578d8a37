package shell

import (
	"slices"
	"strings"
)

// A role is the way in which a program treats files.
type role uint8

const (
	wrapper     role = iota // runs its operands as a command
	lister                  // finds files
	interpreter             // runs a script that is given inline
	viewer                  // shows its operands, or passes its input on
	filter                  // a viewer whose first operand is its program; -i edits in place
	grep                    // searches its operands, or else filters its input
)

type program struct {
	role role
	usage
}

var (
	cat      = &program{viewer, usage{}}
	headTail = &program{viewer, usage{valued: "nc", long: []string{"n lines", "c bytes"}}}
	bat      = &program{viewer, usage{valued: "rlH", long: []string{"r line-range", "l language", "= style", "= paging"}}}
	sed      = &program{filter, usage{valued: "ef", attached: "i", code: "ef", long: []string{"e expression", "f file", "i in-place"}}}
	awk      = &program{filter, usage{valued: "Fvfi", code: "f"}}
	jq       = &program{filter, usage{valued: "f", code: "f", long: []string{"n null-input", "= indent"}}}
	grepLike = &program{grep, usage{valued: "efmABCdD", code: "ef", long: []string{
		"e regexp", "f file", "r recursive", "= include", "= exclude", "= exclude-dir", "m max-count",
		"l files-with-matches", "c count", "q quiet",
	}}}
	ripgrep = &program{grep, usage{valued: "efmABCgtTMjrE", code: "ef", long: []string{
		"e regexp", "g glob", "t type", "T type-not", "m max-count", "C context", "r replace", "= max-depth", "= sort",
		"l files-with-matches", "l files", "c count", "q quiet",
	}}}
	ls     = &program{lister, usage{valued: "I"}}
	python = &program{interpreter, usage{valued: "cmWX", code: "c", leading: true}}
	node   = &program{interpreter, usage{valued: "epr", code: "ep", long: []string{"e eval", "p print", "r require", "= import"}, leading: true}}
	perl   = &program{interpreter, usage{valued: "eEI", attached: "iMmFCr", code: "eE"}}
	plain  = &program{wrapper, usage{leading: true}}
)

// programs describes the programs that need no code of their own. It is never written to.
var programs = map[string]*program{
	"cat": cat, "tac": cat, "less": cat, "more": cat, "zcat": cat, "strings": {viewer, usage{valued: "nt"}},
	"head": headTail, "tail": headTail, "bat": bat, "batcat": bat,
	"nl":      {viewer, usage{valued: "bnswvi"}},
	"cut":     {viewer, usage{valued: "bcdf"}},
	"sort":    {viewer, usage{valued: "kotST"}},
	"uniq":    {viewer, usage{valued: "fsw"}},
	"column":  {viewer, usage{valued: "cso"}},
	"od":      {viewer, usage{valued: "AjNt"}},
	"xxd":     {viewer, usage{valued: "cgls"}},
	"hexdump": {viewer, usage{valued: "ens"}},

	"sed": sed, "gsed": sed, "awk": awk, "gawk": awk, "mawk": awk, "jq": jq,
	"yq": {filter, usage{valued: "oIp", long: []string{"i inplace", "i in-place"}}},

	"grep": grepLike, "egrep": grepLike, "fgrep": grepLike, "zgrep": grepLike, "ggrep": grepLike, "ugrep": grepLike,
	"rg": ripgrep, "ag": ripgrep, "ack": ripgrep,

	"ls": ls, "eza": ls, "exa": ls, "tree": {lister, usage{valued: "LIP"}},

	"python": python, "py": python, "node": node, "bun": node, "tsx": node, "perl": perl, "ruby": perl,

	"exec": plain, "builtin": plain, "nohup": plain, "busybox": plain, "npx": plain, "bunx": plain, "doas": plain,
	"sudo":   {wrapper, usage{valued: "ugCD", long: []string{"u user", "g group", "D chdir"}, leading: true}},
	"env":    {wrapper, usage{valued: "uCPS", code: "S", long: []string{"u unset", "C chdir", "S split-string"}, leading: true}},
	"wsl":    {wrapper, usage{valued: "du", leading: true}},
	"nice":   {wrapper, usage{valued: "n", long: []string{"n adjustment"}, leading: true}},
	"watch":  {wrapper, usage{valued: "n", long: []string{"n interval"}, leading: true}},
	"stdbuf": {wrapper, usage{valued: "ioe", leading: true}},
}

// programName strips a program's directory, its extension and Python's version.
func programName(word string) string {
	word = word[max(strings.LastIndexByte(word, '/'), strings.LastIndexByte(word, '\\'))+1:]
	if strings.HasPrefix(word, "python") {
		return "python"
	}
	return strings.TrimSuffix(word, ".exe")
}

// program runs a command's program, and the one that it wraps in turn.
func (r *runner) program(words []string) {
	for range MaxDepth { // A chain of wrappers is a kind of nesting.
		// A wrapper such as env takes assignments.
		for len(words) > 0 && strings.HasPrefix(words[0][nameLength(words[0]):], "=") {
			words = words[1:]
		}
		if len(words) == 0 {
			return
		}
		name, args := programName(words[0]), words[1:]
		r.observe(name, args)
		r.checked = r.checked || isCheck(name, args)
		p := programs[name]
		if p != nil {
			words = r.described(p, args)
		} else {
			words = r.particular(name, args)
		}
	}
}

// described runs a program of the table [programs], and returns the command that it wraps, if any.
func (r *runner) described(p *program, args []string) (wrapped []string) {
	a := parse(args, p.usage)
	switch p.role {
	case wrapper:
		return r.wrap(a)
	case viewer:
		r.view(a.operands)
	case filter:
		r.filter(p, a, args)
	case grep:
		// Without input, ripgrep searches the directory.
		r.grep(a, p == ripgrep && !r.command.piped || p == grepLike && a.has("rR"))
	case lister:
		r.search(firstOr(a.operands, "."))
	case interpreter:
		r.interpret(a, p == perl)
	}
	return nil
}

// particular runs a program that has code of its own, or is unknown, and returns the
// command that it wraps, if any.
func (r *runner) particular(name string, args []string) (wrapped []string) {
	switch name {
	case "echo", "printf":
		r.pipe.source = fromEcho
		return nil
	case "tee", "sponge":
		r.tee(parse(args, usage{}))
		return nil
	case "git":
		r.git(args)
		return nil
	case "rtk":
		return r.rtk(args)
	case "find", "bfs", "fd", "fdfind":
		return r.find(name, args)
	case "cd", "pushd":
		r.dir = r.path(firstOr(operands(args), "~"))
		if slices.Contains(args, "-") {
			r.dir = ""
		}
	case "popd":
		r.dir = ""
	case "mv", "cp":
		r.move(operands(args))
	case "wc":
		r.unread()
	case "patch", "apply_patch":
		r.patch(parse(args, usage{valued: "pidFor", long: []string{"n dry-run", "i input"}}))
	case "sd":
		a := parse(args, usage{valued: "nf", long: []string{"p preview"}})
		if len(a.operands) > 2 && !a.has("p") {
			r.note(Edit, a.operands[2:]...)
		}
	case "ed", "ex":
		r.note(Edit, last(parse(args, shellUsage).operands)...)
	default:
		wrapped = r.launch(name, args)
	}
	if len(wrapped) == 0 {
		r.pipe.source = fromProgram
	}
	return wrapped
}

package shell

import (
	"strings"
)

// A role is the way in which a program treats files.
type role uint8

const (
	wrapper     role = iota // runs its operands as a command
	viewer                  // shows its operands, or passes its input on
	filter                  // a viewer whose first operand is its program; -i edits in place
	query                   // a filter whose -i means something else
	grep                    // searches its operands, or else filters its input
	treeGrep                // a grep that searches the directory if it has no input
	lister                  // finds files
	interpreter             // runs a script that is given inline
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
	grepLike = &program{grep, usage{valued: "efmABCdD", code: "ef", long: []string{
		"e regexp", "f file", "r recursive", "= include", "= exclude", "= exclude-dir", "m max-count",
		"l files-with-matches", "c count", "q quiet",
	}}}
	ripgrep = &program{treeGrep, usage{valued: "efmABCgtTMjrE", code: "ef", long: []string{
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

	"sed": sed, "gsed": sed, "awk": awk, "gawk": awk, "mawk": awk,
	"yq": {filter, usage{valued: "oIp", long: []string{"i inplace", "i in-place"}}},
	"jq": {query, usage{valued: "f", code: "f", long: []string{"n null-input", "= indent"}}},

	"grep": grepLike, "egrep": grepLike, "fgrep": grepLike, "zgrep": grepLike, "ggrep": grepLike, "ugrep": grepLike,
	"rg": ripgrep, "ag": ripgrep, "ack": ripgrep,

	"ls": ls, "eza": ls, "exa": ls, "tree": {lister, usage{valued: "LIP"}},

	"python": python, "py": python, "node": node, "bun": node, "tsx": node, "perl": perl, "ruby": perl,

	"exec": plain, "builtin": plain, "nohup": plain, "busybox": plain, "npx": plain, "bunx": plain, "doas": plain,
	"sudo":   {wrapper, usage{valued: "ugCD", leading: true}},
	"env":    {wrapper, usage{valued: "uC", leading: true}},
	"wsl":    {wrapper, usage{valued: "du", leading: true}},
	"nice":   {wrapper, usage{valued: "n", leading: true}},
	"stdbuf": {wrapper, usage{valued: "ioe", leading: true}},
}

// The usages of the programs that have code of their own.
var (
	flagsOnly    = usage{}
	leadingFlags = usage{leading: true}
	shellUsage   = usage{valued: "co", code: "c", leading: true}
	timeoutUsage = usage{valued: "sk", leading: true}
	xargsUsage   = usage{valued: "IJnPLdsaE", code: "IJ", leading: true}
	runUsage     = usage{valued: "p", long: []string{"= with", "p python", "= project", "= directory", "= group", "= extra"}, leading: true}
	gitUsage     = usage{valued: "Cc", code: "C", long: []string{"= git-dir", "= work-tree"}, leading: true}
	blameUsage   = usage{valued: "LS"}
	applyUsage   = usage{valued: "pC", long: []string{"n check", "n stat", "n numstat", "n cached"}}
	patchUsage   = usage{valued: "pidFor", long: []string{"n dry-run", "i input"}}
	sdUsage      = usage{valued: "nf", long: []string{"p preview"}}
)

// programName strips a program's directory, its extension and Python's version.
func programName(word string) string {
	word = word[max(strings.LastIndexByte(word, '/'), strings.LastIndexByte(word, '\\'))+1:]
	if strings.HasPrefix(word, "python") {
		return "python"
	}
	return strings.TrimSuffix(word, ".exe")
}

// program runs a command's program, and the one that it wraps in turn.
func (r *runner) program(c *command) {
	words := c.words
	for range MaxDepth { // A chain of wrappers is a kind of nesting.
		// A wrapper such as env takes assignments.
		for len(words) > 0 && strings.HasPrefix(words[0][nameLength(words[0]):], "=") {
			words = words[1:]
		}
		if len(words) == 0 {
			return
		}
		name := programName(words[0])
		r.observe(unmark(name), words[1:])
		r.checked = r.checked || isCheck(name, words[1:])
		p := programs[name]
		if p != nil {
			words = r.described(p, words[1:], c)
		} else {
			words = r.particular(name, words[1:], c)
		}
	}
}

// described runs a program of the table [programs], and returns the command that it wraps, if any.
func (r *runner) described(p *program, args []string, c *command) (wrapped []string) {
	a := parse(args, &p.usage)
	switch p.role {
	case wrapper:
		return a.operands
	case viewer:
		r.view(a.operands, c)
	case filter, query:
		r.filter(p, a, args, c)
	case grep:
		r.grep(a, c, a.has('r') || a.has('R'))
	case treeGrep:
		r.grep(a, c, !c.piped)
	case lister:
		r.search(firstOr(a.operands, "."))
	case interpreter:
		r.interpret(a, p == perl, c)
	}
	return nil
}

// particular is described for a program that has code of its own, or is unknown.
func (r *runner) particular(name string, args []string, c *command) (wrapped []string) {
	switch name {
	case "echo", "printf":
		r.pipe.source = fromEcho
		return nil
	case "tee", "sponge":
		r.tee(parse(args, &flagsOnly))
		return nil
	case "git":
		r.git(args)
		return nil
	case "rtk":
		return r.rtk(args, c)
	case "find", "bfs", "fd", "fdfind":
		return r.find(name, args)
	case "cd", "pushd":
		r.changeDir(firstOr(parse(args, &flagsOnly).operands, "~"))
	case "popd":
		r.dir = ""
	case "mv", "cp":
		r.move(parse(args, &flagsOnly).operands)
	case "wc":
		r.unread()
	case "patch", "apply_patch":
		r.patch(parse(args, &patchUsage))
	case "sd":
		a := parse(args, &sdUsage)
		if len(a.operands) > 2 && !a.has('p') {
			r.noteAll(Edit, a.operands[2:])
		}
	case "ed", "ex":
		files := parse(args, &shellUsage).operands
		r.noteAll(Edit, files[max(0, len(files)-1):])
	default:
		wrapped = r.launch(name, args)
	}
	if len(wrapped) == 0 {
		r.pipe.source = fromProgram
	}
	return wrapped
}

func (r *runner) changeDir(word string) {
	if word == "-" {
		r.dir = ""
		return
	}
	r.dir = r.path(word)
}

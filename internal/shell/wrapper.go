package shell

import (
	"slices"
	"strings"
)

var shellUsage = usage{valued: "co", code: "c", leading: true}

// wrap returns the command that a wrapper is given. If that comes in quotes, as it may for
// "env -S", "sudo -s" and watch, it runs it as a script.
func (r *runner) wrap(a arguments) (wrapped []string) {
	name, _, spaced := strings.Cut(firstOr(a.operands, ""), " ")
	if !a.hasCode && (!spaced || strings.ContainsAny(name, `/\=`)) { // A path or an assignment may hold a space too.
		return a.operands
	}
	r.posix(a.code + " " + strings.Join(a.operands, " "))
	return nil
}

// launch handles a program that may start another. It runs a script that the
// program is given, and returns a command that it is given.
func (r *runner) launch(name string, args []string) (wrapped []string) {
	switch name {
	case "command":
		a := parse(args, plain.usage)
		if !a.has("v") {
			return a.operands
		}
	case "timeout", "gtimeout":
		words := parse(args, usage{valued: "sk", long: []string{"s signal", "k kill-after"}, leading: true}).operands
		return words[min(1, len(words)):]
	case "uv", "poetry", "pipenv", "pdm", "pnpm", "bundle":
		if len(args) > 0 && (args[0] == "run" && name != "pnpm" || args[0] == "exec") {
			long := []string{"= with", "p python", "= project", "= directory", "= group", "= extra"}
			return parse(args[1:], usage{valued: "p", long: long, leading: true}).operands
		}
		return r.unwrap(args)
	case "xargs":
		a := parse(args, usage{valued: "IJnPLdsaE", code: "IJ", leading: true})
		r.unread() // it was a list of names
		r.pipe.source = fromProgram
		if a.hasCode || len(a.operands) == 0 {
			return a.operands
		}
		return append(slices.Clip(a.operands), unknown)
	case "sh", "bash", "zsh", "dash":
		code, ok := r.inlineCode(parse(args, shellUsage))
		if ok {
			r.posix(code)
		}
	case "eval":
		r.posix(strings.Join(args, " "))
	case "pwsh", "powershell":
		i := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, "-command") || arg == "-c" })
		if i >= 0 {
			r.powerShell(strings.Join(args[i+1:], " "))
		}
	case "ssh", "kubectl", "oc", "adb": // Their files are on another computer.
	default:
		return r.unwrap(args)
	}
	return nil
}

// unwrap returns the command that an unknown program is given, if any.
func (r *runner) unwrap(args []string) []string {
	wrapped := commandAmong(args)
	r.Wrapped = r.Wrapped || len(wrapped) > 0
	return wrapped
}

// commandAmong finds a command among the arguments of an unknown program, since
// no list has every wrapper. It is a shell or an interpreter with a script, or a
// program that works on files, with a file: "ionice -c3 cat a.go", but not "which
// cat". Names such as ls are many a tool's own verbs, so they count only after "--".
func commandAmong(args []string) []string {
	for i, arg := range args {
		rest := args[i+1:]
		if strings.Contains(arg, "/bin/") {
			arg = programName(arg)
		}
		p := programs[arg]
		switch {
		case len(rest) == 0:
		case takesScript(arg) && isScript(rest[0]):
			return []string{"sh", "-c", rest[0]}
		case arg == "--" && !strings.HasPrefix(rest[0], "-") && !isFileName(rest[0]):
			return rest
		case arg == "sh", arg == "bash", p != nil && p.role == interpreter:
			if strings.HasPrefix(rest[0], "-") && !strings.HasPrefix(rest[0], "--") {
				return args[i:]
			}
		case p != nil && p.role != lister && p.role != wrapper:
			if slices.ContainsFunc(rest, isFileName) {
				return args[i:]
			}
			return nil
		}
	}
	return nil
}

// takesScript reports whether a command may follow a word in quotes, as in "su dev -c" and "devbox run".
func takesScript(word string) bool {
	return word == "run" || word == "exec" || word == "--run" || word == "--command" ||
		len(word) <= len("-qec") && strings.HasPrefix(word, "-") && strings.HasSuffix(word, "c")
}

// isScript reports whether a word is a command line that starts with a known program.
func isScript(word string) bool {
	name, _, hasArguments := strings.Cut(word, " ")
	return hasArguments && (programs[name] != nil || name == "cd")
}

// isFileName reports whether a word looks like a file's name, as a.go, src/a and Makefile do.
func isFileName(word string) bool {
	return word != "" && word[0] != '-' && (strings.ContainsAny(word, "./"+mark) || 'A' <= word[0] && word[0] <= 'Z')
}

// inlineCode returns the script that an interpreter got by option or as its input.
func (r *runner) inlineCode(a arguments) (code string, ok bool) {
	if a.hasCode {
		return a.code, true
	}
	if r.pipe.source != fromHere || a.has("m") || len(a.operands) > 0 && a.operands[0] != "-" {
		return "", false
	}
	r.pipe.source = fromProgram
	return r.pipe.content, true
}

// rtk stands before a command and shortens its output. Most of its verbs are the
// names of the programs that they stand for; it returns that program's command.
func (r *runner) rtk(args []string) (wrapped []string) {
	r.Wrapped = true
	words := parse(args, plain.usage).operands
	if len(words) == 0 {
		return nil
	}
	verb := words[0]
	rest := words[1:]
	switch verb {
	case "read", "smart", "json", "log":
		r.view(parse(rest, usage{valued: "lm", long: []string{"l level", "m max-lines", "= tail-lines", "= depth"}}).operands)
		return nil
	case "grep": // It searches a whole tree.
		return slices.Concat([]string{"rg"}, rest)
	case "proxy", "err", "test", "summary":
		return rest
	}
	return words
}

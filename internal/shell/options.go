package shell

import "strings"

// A usage describes a program's options, as far as is needed to find its operands.
type usage struct {
	valued   string   // the letters that take a value
	attached string   // the letters that take the rest of their word, which may be nothing
	code     string   // of valued, those whose value is a program or a pattern
	long     []string // long options, each after the letter it acts as; "=" takes a value
	leading  bool     // options end at the first operand
}

// arguments are a program's parsed arguments.
type arguments struct {
	letters  uint64
	code     string
	hasCode  bool
	operands []string
}

// has reports whether any of some options was given.
func (a *arguments) has(letters string) bool {
	return strings.ContainsFunc(letters, func(letter rune) bool { return a.letters&(1<<(letter%64)) != 0 })
}

// dropCode removes the first operand if, for want of an option, it is the program.
func (a *arguments) dropCode() {
	if !a.hasCode && len(a.operands) > 0 {
		a.code = a.operands[0]
		a.operands = a.operands[1:]
	}
}

// operands returns those of a program whose options take no values.
func operands(words []string) []string { return parse(words, usage{}).operands }

func parse(words []string, s usage) (a arguments) {
	for len(words) > 0 {
		word := words[0]
		isOption := len(word) > 1 && word[0] == '-'
		if s.leading && !isOption {
			break
		}
		words = words[1:]
		if word == "--" {
			break
		}
		if !isOption {
			if word != "" { // as after BSD's sed -i
				a.operands = append(a.operands, word)
			} else if s.code != "" && s.attached == "" && len(a.operands) == 0 {
				a.hasCode = true // an empty pattern
			}
			continue
		}
		letter, value, wantsValue := a.option(word, &s)
		if wantsValue && len(words) > 0 {
			value = words[0]
			words = words[1:]
		}
		if strings.IndexByte(s.code, letter) >= 0 {
			a.code = value
			a.hasCode = true
		}
	}
	if s.leading {
		a.operands = words
		return a
	}
	a.operands = append(a.operands, words...)
	return a
}

// option notes the letters of one word, and returns the one with a value, if any.
func (a *arguments) option(word string, s *usage) (letter byte, value string, wantsValue bool) {
	name, ok := strings.CutPrefix(word, "--")
	if ok {
		name, value, hasValue := strings.Cut(name, "=")
		for _, long := range s.long {
			letter := long[0]
			if long[2:] == name {
				a.set(letter)
				return letter, value, !hasValue && (letter == '=' || strings.IndexByte(s.valued, letter) >= 0)
			}
		}
		return 0, "", false
	}
	for i := 1; i < len(word); i++ {
		letter := word[i]
		a.set(letter)
		valued := strings.IndexByte(s.valued, letter) >= 0
		if valued || strings.IndexByte(s.attached, letter) >= 0 {
			return letter, word[i+1:], valued && i+1 == len(word)
		}
	}
	return 0, "", false
}

func (a *arguments) set(letter byte) {
	if 'A' <= letter && letter <= 'z' {
		a.letters |= 1 << (letter % 64)
	}
}

package phrase

import (
	"strings"
	"unicode/utf8"
)

// A token is the hash of a word, or a sign as a pattern writes it.
type token uint64

const (
	opaque   token = '#' // a name, code or a quotation
	start    token = '^'
	end      token = '$'
	pause    token = ','
	question token = '?'
	outburst token = '‽'
	gap      token = '*' // only in patterns
)

// cutSentence returns the tokens of the first sentence of a line, in the memory of
// an earlier one, and the rest of the line. It counts the words by their script.
func cutSentence(sentence []token, line string, counts *wordCounts) (_ []token, rest string) {
	sentence = append(sentence[:0], start)
	for ended := false; line != "" && !ended; {
		var t token
		w := readWord(line)
		switch {
		case w.size == 0:
			t, line, ended = readSign(line)
		case w.script < han && joinsName(line[w.size:]):
			t, line = opaque, skipName(line[w.size:])
		default:
			counts.scripts[w.script]++
			t, line = w.token, strings.TrimPrefix(line[w.size:], " ")
		}
		// A sentence does not start with punctuation, and several pauses are one.
		last := sentence[len(sentence)-1]
		redundant := last == start && (t == pause || ended) || last == pause && t == pause
		if t != 0 && !redundant {
			sentence = append(sentence, t)
		}
	}
	return append(sentence, end), line
}

// readSign reads what a line starts with, if that is no word. The token is 0 for
// what means nothing to a pattern.
func readSign(line string) (t token, rest string, endsSentence bool) {
	r, size := utf8.DecodeRuneInString(line)
	rest = line[size:]
	switch r {
	case '.', '/', '\\', '@', '$':
		if startsWord(rest) {
			return opaque, skipName(rest), false
		}
		if r == '.' {
			return 0, strings.TrimLeft(rest, "."), true // People end sentences with two dots as well.
		}
	case '。':
		return 0, rest, true
	case '?', '!', '？', '！':
		rest = strings.TrimLeft(line, "?!？！")
		return tokenOfMarks(line[:len(line)-len(rest)]), rest, true
	case '-':
		if !startsWord(rest) {
			return pause, rest, false
		}
	case ',', ':', ';', '(', ')', '—', '–', '…', '、', '，', '：', '（', '）':
		return pause, rest, false
	case '`', '"', '“', '«', '「', '『', '„', '\'', '‘':
		after, ok := skipQuotation(r, rest)
		if ok {
			return opaque, after, false
		}
	}
	return 0, rest, false
}

// tokenOfMarks returns the token of a run of question and exclamation marks.
func tokenOfMarks(marks string) token {
	switch {
	case !strings.ContainsAny(marks, "?？"):
		return 0
	case strings.ContainsAny(marks, "!！") || utf8.RuneCountInString(marks) > 2:
		return outburst
	}
	return question
}

// joinsName reports whether rest makes the word before it part of a path, an
// address or an identifier.
func joinsName(rest string) bool {
	if len(rest) < 2 {
		return false
	}
	switch rest[0] {
	case '.', '_', '/', '\\', '@', '=', '(':
		return startsWord(rest[1:]) || rest[1] == ')' && rest[0] == '('
	case ':':
		return rest[1] == '/' || rest[1] == ':' || rest[1] == '\\'
	}
	return false
}

// skipName passes the rest of such a name, but not the punctuation after it.
func skipName(s string) string {
	end := 0
	for i := 0; i < len(s) && ' ' < s[i] && s[i] < 0x80 && s[i] != '"' && s[i] != '`'; i++ {
		if lower[s[i]] != 0 {
			end = i + 1
		}
	}
	return s[end:]
}

var closingQuotes = map[rune]string{'"': `"`, '“': "”", '„': "“", '«': "»", '「': "」", '『': "』"}

// skipQuotation returns what follows the quotation that open began, if it is closed soon.
func skipQuotation(open rune, s string) (rest string, ok bool) {
	const longest = 600 // bytes
	switch open {
	case '\'', '‘':
		return skipSingleQuotation(s)
	case '`': // It is code even if it is never closed.
		s = strings.TrimLeft(s, "`")
		i := strings.IndexByte(s[:min(len(s), longest)], '`')
		return strings.TrimLeft(s[i+1:], "`"), true
	}
	closer := closingQuotes[open]
	inside, _, closed := strings.Cut(s[:min(len(s), longest)], closer)
	return strings.TrimPrefix(s[len(inside):], closer), closed
}

// skipSingleQuotation is wary, as the same mark is the apostrophe: the
// quotation must be short, start with a word and close at the end of one.
func skipSingleQuotation(s string) (rest string, ok bool) {
	if !startsWord(s) {
		return s, false
	}
	for i, r := range s[:min(len(s), 80)] {
		if r == '\'' || r == '’' {
			rest = s[i+len(string(r)):]
			if !startsWord(rest) {
				return rest, true
			}
		}
	}
	return s, false
}

package secret

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Lengths, in bytes.
const (
	longestWord  = 128     // of what is taken for a word, a name or a password
	longestLine  = 400     // of a table's head, an address or a command
	longestValue = 8 << 10 // enough for a key of 4,096 bits in base64, with its wrapping
)

// A value is what stands where a secret could. Its methods judge whether it is one.
type value struct {
	text    string
	source  string // has text at start
	start   int
	literal bool // quoted, so neither prose nor a variable
}

func (v value) end() int { return v.start + len(v.text) }

func (v value) span(kind string) span { return span{start: v.start, end: v.end(), kind: kind} }

// valueAt reads the quoted string or the bare word at i, after any blanks.
func valueAt(text string, i int) value {
	i = skip(text, i, isBlank)
	text = text[:min(len(text), i+longestValue)]
	if strings.HasPrefix(text[i:], "** ") { // the end of a bold label
		i += len("** ")
	}
	// What may open a string: an escape, Go's bytes, Python's and C#'s prefixes.
	for _, opening := range []string{`\`, "[]byte(", "b", "f", "r", "@", `""`, "''"} {
		j := i + len(opening)
		if j < len(text) && strings.HasPrefix(text[i:], opening) && (text[j] == '"' || text[j] == '\'') {
			i = j
			break
		}
	}
	if i < len(text) && isQuote(text[i]) {
		quote := text[i]
		i++
		end := skip(text, i, func(c byte) bool { return c != quote && c != '\n' })
		if end < len(text) && text[end] == quote && !strings.HasPrefix(text[i:], " ") {
			// Backticks mark code in prose at least as often as they quote a string.
			return value{strings.TrimSuffix(text[i:end], `\`), text, i, quote != '`'}
		}
	}
	end := skip(text, i, func(c byte) bool {
		return c > ' ' && c < utf8.RuneSelf && !isQuote(c) && c != ',' && c != ';' && c != '\\'
	})
	return value{text: strings.TrimRight(text[i:end], ".:)}"), source: text, start: i}
}

// isToken is the test for a value with a provider's shape. It only tells that from
// a name such as sk-learn-estimators.
func (v value) isToken() bool { return has(v.text, isDigit) || !isPhrase(v.text) }

// isStandIn reports whether a token is a picture of one, such as sk-your-key-goes-here or ghp_xxxxxxxx.
func (v value) isStandIn() bool {
	tail := v.text[max(0, len(v.text)-12):]
	return strings.Trim(tail, "xX") == "" || strings.Trim(tail, "0") == "" || isPhrase(v.text)
}

// hasKeyMaterial tells a key block from prose that mentions its header.
func (v value) hasKeyMaterial() bool {
	const shortestLine = 20
	const head = 256 // room for the first line, headers such as Proc-Type, and a line of the key
	runs := strings.FieldsFunc(v.text[:min(len(v.text), head)], func(r rune) bool { return r >= utf8.RuneSelf || !isBase64(byte(r)) })
	return slices.ContainsFunc(runs, func(run string) bool { return len(run) >= shortestLine && !isName(run) })
}

// isPassword is the looser test, as people choose short passwords made of words.
func (v value) isPassword() bool {
	s := v.text
	if len(s) < 6 || isPlaceholder(s) || isReference(s) || !all(s, func(c byte) bool { return c < utf8.RuneSelf }) {
		return false
	}
	if v.literal {
		// With spaces and no digit it is a label or an error message.
		return !strings.Contains(s, " ") || has(s, isDigit) && strings.Count(s, " ") < 3
	}
	if isCode(s) || strings.Contains(s, "-char") {
		return false
	}
	return has(s, isDigit) || strings.ContainsAny(strings.TrimRight(s, "!"), "!@#$%^")
}

// isPasswordInProse wants more than "the password is SHA-256 hashed" offers.
func (v value) isPasswordInProse() bool {
	return v.isPassword() && (v.literal || !isName(v.text))
}

// isUnlikelyWord is the test for a password in a place where names and labels
// stand as well, quoted or not, as in the list ("password", "email").
func (v value) isUnlikelyWord() bool {
	s := v.text
	return v.isPassword() && !isName(s) && has(s, isDigit) && has(s, isLetter) &&
		!strings.ContainsAny(s, " =") && !strings.Contains(strings.ToLower(s), "password")
}

// isLongUnlikelyWord wants more than "pass: 12000ms" offers.
func (v value) isLongUnlikelyWord() bool { return v.isUnlikelyWord() && len(v.text) > len("12000ms") }

// isPasswordInURL passes over postgres:postgres, which is how every local database is set up.
func (v value) isPasswordInURL() bool {
	return !isPlaceholder(v.text) && !strings.HasSuffix(v.source[:v.start], "//"+v.text+":")
}

// isUnlikelyString is the test for an argument of a call.
func (v value) isUnlikelyString() bool { return v.literal && v.isUnlikelyWord() }

// isArgument is the test for a place in a command where only a password can stand.
func (v value) isArgument() bool {
	v.literal = true
	ports := strings.Contains(v.text, ":") && !has(v.text, isLetter) // docker run --name mysql -p3306:3306
	return v.isPassword() && !ports && v.text[0] != '-' && !strings.Contains(strings.ToLower(v.text), "password")
}

// isLongKey is the test for a key in a place that only hints at one.
func (v value) isLongKey() bool {
	const shortest = 20
	return len(v.text) >= shortest && v.isKey() && !isPhrase(v.text)
}

// isKey is the test for values that a machine generated.
func (v value) isKey() bool {
	s := v.text
	if len(s) < 12 || !all(s, func(c byte) bool { return c > ' ' && c < utf8.RuneSelf }) {
		return false
	}
	if isPlaceholder(s) || isReference(s) || isName(s) || isSlug(s) || !v.literal && isCode(s) {
		return false
	}
	return has(s, isDigit) && has(s, isLetter) || len(s) >= 24 && all(s, isBase64)
}

// isKeyOrWord allows for the secrets and tokens that people choose themselves.
func (v value) isKeyOrWord() bool {
	return v.isKey() || len(v.text) >= shortestLone && v.isUnlikelyWord() && !isSlug(v.text)
}

// isPlainKey is the test for a key in prose, where short hexadecimal is a commit's hash.
func (v value) isPlainKey() bool {
	return v.isLongKey() || v.isKey() && all(v.text, isAlnum) && !all(v.text, isHex)
}

// assignsKey tests a list such as "a=1; b=key", whatever the names, but for a cookie's attributes.
func (v value) assignsKey() bool {
	return slices.ContainsFunc(strings.Split(v.text, ";"), func(pair string) bool {
		name, text, _ := strings.Cut(strings.TrimSpace(pair), "=")
		return !strings.EqualFold(name, "domain") && !strings.EqualFold(name, "path") && value{text: text, literal: v.literal}.isKey()
	})
}

// isLogin tests the user:password that curl takes. Many APIs want a key in
// place of the user, and no password.
func (v value) isLogin() bool {
	user, password, found := strings.Cut(v.text, ":")
	if (value{text: user}).isLongKey() {
		return true
	}
	return found && password != user && !all(password, isDigit) && value{text: password, literal: true}.isPassword()
}

// isBasicAuth tests for user:password, or key:, in base64.
func (v value) isBasicAuth() bool {
	login, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(v.text, "="))
	if err != nil || !all(string(login), func(c byte) bool { return c >= ' ' }) || !utf8.Valid(login) {
		return false
	}
	user, password, _ := strings.Cut(string(login), ":")
	return !isPlaceholder(password) && len(login) >= 6 || value{text: user}.isKey()
}

// standIns are whole values that stand for a secret or describe one.
var standIns = []string{
	"", "pass", "password", "passwd", "pw", "pwd", "secret", "token", "key", "test", "xxx", "x-oauth-basic",
	"string", "required", "optional", "hidden", "masked", "undefined", "postgres", "current-password", "new-password", "!vault", "!secret",
	"1password", "bcrypt10", "bcrypt12", "argon2", "argon2i", "argon2id", "pbkdf2", "sha256", "sha-256", "sha512", "sha-512", "base64", "scram-sha-256",
}

// standInParts mark a value as made up wherever they occur in it.
var standInParts = []string{
	"xxxx", "***", "...", "your_", "your-", "yourpass", "mypassword", "_here", "-here",
	"example", "placeholder", "redacted", "changeme", "change-me", "change_me", "dummy",
}

func isPlaceholder(s string) bool {
	for _, start := range []string{"<", "[", "{", "${", "$(", "%s", "%v", "%q", "%(", "#{"} {
		if strings.HasPrefix(s, start) {
			return true
		}
	}
	if len(s) > 1 && (s[0] == '$' || s[0] == '%') && isName(strings.Trim(s, "$%")) {
		return true
	}
	if len(s) >= 32 && all(s, isBase64) && has(s, isDigit) && has(s, isUpper) && has(s, isLower) && !isName(s) {
		return false // generated, whatever word it happens to hold
	}
	s = strings.ToLower(s)
	return slices.Contains(standIns, s) || containsAny(s, standInParts)
}

// isReference reports whether s says where a secret is kept: a variable, a path or an address.
func isReference(s string) bool {
	variable := strings.Contains(s, "_") && !has(s, isLower)
	path := strings.ContainsAny(s[:1], "/.~") && strings.Contains(s, "/")
	return (variable || path) && isName(strings.TrimPrefix(s, "~")) ||
		strings.Contains(s, "://") || strings.HasPrefix(s, "arn:")
}

// isCode reports whether an unquoted value is an expression: a call, an index or a field.
func isCode(s string) bool {
	if strings.HasPrefix(s, "*") && all(strings.TrimRight(s[1:], "123468"), isLower) {
		return true // a pointer's type
	}
	s = strings.TrimLeft(s, "&*!(")
	head := skip(s, 0, isDotted)
	if head < len(s) && strings.IndexByte("([{<:", s[head]) >= 0 {
		return true
	}
	return strings.ContainsAny(s, "._") && isName(s)
}

var runOfName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9]+|[A-Z]?[a-z]+|[A-Z]+`) })

// isName reports whether s is made of words, as identifiers and paths are.
// Generated text changes between digits, capitals and small letters every
// byte or two, or else has runs longer than any word.
func isName(s string) bool {
	const longestRun, longestNumber = 14, 4
	if len(s) > longestWord || !all(s, func(c byte) bool { return isDotted(c) || c == '/' }) {
		return false
	}
	var letters, runs, numbers, loners int // a loner is a run of one letter
	for _, run := range runOfName().FindAllString(s, -1) {
		switch {
		case len(run) > longestRun, isDigit(run[0]) && len(run) > longestNumber:
			return false
		case isDigit(run[0]):
			numbers++
		case len(run) == 1:
			loners++
			fallthrough
		default:
			letters += len(run)
			runs++
		}
	}
	if all(s, isAlnum) && (runs == 1 && numbers > 0 || numbers > 1 && !has(s, isUpper) || !isPronounceable(s)) {
		return false
	}
	return numbers <= 2 && loners <= 1 && letters >= 3*runs && runs > 0
}

// isPhrase reports whether s is three or more words, each in one case, with separators.
func isPhrase(s string) bool {
	words := strings.FieldsFunc(s, func(r rune) bool { return !isAlnum(byte(r)) })
	mixed := func(word string) bool { return has(word[1:], isUpper) && has(word, isLower) }
	return len(words) >= 3 && isName(s) && !slices.ContainsFunc(words, mixed)
}

// isPronounceable reports whether s has as many vowels as words have.
func isPronounceable(s string) bool {
	vowels := 0
	for i := range len(s) {
		if strings.IndexByte("aeiouy", s[i]|0x20) >= 0 {
			vowels++
		}
	}
	return 4*vowels >= len(s)
}

// isSlug reports whether s joins words with any numbers, as claude-sonnet-4-5-20250929 does.
func isSlug(s string) bool {
	const shortest = 5 // hexadecimal digits spell some shorter words
	words := 0
	for part := range strings.SplitSeq(s, "-") {
		if len(part) >= shortest && all(part, isLower) && isPronounceable(part) {
			words++
		}
	}
	return words >= 2
}

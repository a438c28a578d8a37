package secret

import (
	"strings"
	"unicode/utf8"
)

// urlPasswords finds the password in scheme://user:password@host.
func urlPasswords(text string) []span {
	var spans []span
	for i := range after(text, "://") {
		authority := text[i:skip(text, i, func(c byte) bool {
			return c > ' ' && c < utf8.RuneSelf && c != '/' && c != '[' && c != ',' && !isQuote(c)
		})]
		at := strings.LastIndexByte(authority, '@')
		if at < 0 {
			continue
		}
		user, password, _ := strings.Cut(authority[:at], ":")
		// postgres:postgres is how every local database is set up, and "80?to=a"
		// is a port and a query.
		port, _, query := strings.Cut(password, "?")
		if password != user && !isPlaceholder(password) && (!query || !all(port, isDigit)) {
			spans = append(spans, span{i + len(user) + 1, i + at, "URL with a password"})
		}
	}
	return spans
}

// A cue is wording that is followed by a secret without a = or : in between.
type cue struct {
	kind    string
	literal string
	accept  func(value) bool
}

var cues = [...]cue{
	{"bearer token", "Bearer ", value.isKey},
	{"bearer token", "bearer ", value.isKey},
	{"basic credentials", "Basic ", value.isBasicAuth},
	{"password", "--password ", value.isPassword},
	{"password", "assword is ", value.isPasswordInProse},
	{"password", "パスワードは", value.isPasswordInProse},
	{"password", "パスワード：", value.isPasswordInProse},
	{"password", "パスワード:", value.isPasswordInProse},
	{"password", "curl -u ", value.isLogin},
	{"password", "--user ", value.isLogin},
	{"secret value", "--token ", value.isKey},
	{"secret value", "--api-key ", value.isKey},
	{"secret value", "uthorization: token ", value.isKey},
	{"secret value", "uthorization: Token ", value.isKey},
}

// phrases finds the secrets that follow a cue.
func phrases(text string) []span {
	var spans []span
	for _, c := range cues {
		for i := range after(text, c.literal) {
			if v := valueAt(text, i); c.accept(v) {
				spans = append(spans, v.span(c.kind))
			}
		}
	}
	return spans
}

// assignments finds name = value and name: value where the name says "secret".
func assignments(text string) []span {
	var spans []span
	for _, operator := range [...]string{"=", ":"} {
		read := 0
		for i := range after(text, operator) {
			if i < read {
				continue
			}
			name := nameBefore(text, i-1)
			password := endsInAny(name, passwordNames[:]) || endsInWord(name, "pass")
			if !password && !endsInAny(name, keyNames[:]) {
				continue
			}
			if i < len(text) && (text[i] == '=' || text[i] == '>') { // :=, == and =>
				i++
			}
			v := valueAt(text, i)
			// In NAME=word nothing but a literal can be meant.
			v.literal = v.literal || operator == "=" && v.start == i && !has(name[strings.LastIndexByte(name, ' ')+1:], isLower)
			switch {
			case password && v.isPassword():
				spans = append(spans, v.span("password"))
			case !password && v.isKey():
				spans = append(spans, v.span("secret value"))
			case len(v.text) < longestWord:
				continue // It may hold another assignment, as a query string does.
			}
			read = v.start + len(v.text)
		}
	}
	return spans
}

// The endings of names that hold secrets, in lower case and without separators.
// A bare "key" is missing on purpose: most keys belong to caches and maps.
var (
	passwordNames = [...]string{"password", "passwd", "passphrase", "dbpwd", "mysqlpwd"}
	keyNames      = [...]string{
		"secret", "token", "credential", "credentials", "auth", "authorization",
		"apikey", "accesskey", "accountkey", "secretkey", "privatekey", "signingkey",
		"encryptionkey", "masterkey", "licensekey", "subscriptionkey", "secretkeybase",
	}
)

// nameBefore returns the name to the left of the operator at i.
func nameBefore(text string, i int) string {
	end := skipBack(text, i, func(c byte) bool {
		return isBlank(c) || isQuote(c) || c == '\\' || c == ']' || c == '*'
	})
	return text[skipBack(text, end, func(c byte) bool { return isBase64URL(c) || c == ' ' }):end]
}

// endsInAny ignores case and separators: X-Api-Key, api_key and "API key" are one name.
func endsInAny(name string, endings []string) bool {
	for _, ending := range endings {
		n, e := len(name)-1, len(ending)-1
		for ; n >= 0 && e >= 0; n-- {
			if name[n]|0x20 == ending[e] {
				e--
			} else if isAlnum(name[n]) {
				break
			}
		}
		if e < 0 {
			return true
		}
	}
	return false
}

// endsInWord accepts DB_PASS, but neither "bypass" nor "second pass".
func endsInWord(name, word string) bool {
	i := len(name) - len(word)
	return i > 0 && name[i-1] == '_' && strings.EqualFold(name[i:], word)
}

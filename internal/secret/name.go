package secret

import (
	"slices"
	"strings"
)

// A meaning is what a name says of the value beside it.
type meaning uint8

const (
	harmless meaning = iota
	maybeKey         // MAILGUN_KEY, but a cache has keys too
	key
	maybePassword // pass and pwd, which are also a verdict and a folder
	password
)

// The endings of names that hold secrets, in lower case and without separators.
var (
	passwordNames = [...]string{"password", "passwd", "passphrase", "dbpwd", "mysqlpwd", "storepass", "keypass", "sshpass", "passcode"}
	keyNames      = [...]string{
		"secret", "token", "credential", "credentials", "auth", "authorization",
		"apikey", "accesskey", "accountkey", "secretkey", "privatekey", "signingkey", "authkey", "appkey", "adminkey",
		"applicationkey", "servicekey", "sharedkey", "clientkey", "sessionkey", "hmackey", "rolekey", "functionskey",
		"encryptionkey", "masterkey", "licensekey", "subscriptionkey", "secretkeybase", "clientkeydata",
		"connectsid", "phpsessid", "jsessionid", "gitlabsession",
	}
)

// stages may follow the part of a name that tells, as in API_KEY_PROD.
var stages = [...]string{"prod", "production", "live", "staging", "stage", "dev", "test", "old", "new", "value", "b64", "base64"}

// openKeys are the words before "key" in the names of keys that open nothing.
var openKeys = [...]string{
	"cache", "public", "pub", "publishable", "site", "idempotency", "partition", "sort", "primary", "foreign",
	"object", "storage", "project", "gpg", "host", "row",
}

// meaningOf judges the name that text ends with. The name may be several words, as "API key" is.
func meaningOf(text string) meaning {
	start := skipBack(text, len(text), isBase64URL)
	if i := strings.LastIndexByte(text[start:], '_'); i > 0 {
		last := text[start+i+1:]
		if all(last, isDigit) || slices.ContainsFunc(stages[:], func(s string) bool { return strings.EqualFold(s, last) }) {
			text = text[:start+i]
		}
	}
	word := text[start:]
	switch {
	case endsInAny(text, passwordNames[:]), endsInWord(word, "pass"), endsInWord(word, "pw"), endsInWord(word, "pwd"), word == "Pwd":
		return password
	case endsInAny(text, keyNames[:]), endsInWord(word, "pat"):
		return key
	case strings.EqualFold(strings.TrimLeft(word, "-"), "pass"), strings.EqualFold(word, "pwd"):
		return maybePassword
	case endsInWord(word, "key") && !endsInAny(word[:len(word)-len("key")], openKeys[:]):
		return maybeKey
	}
	return harmless
}

// endsInAny ignores case and separators: X-Api-Key, api_key and "API key" are one name.
func endsInAny(name string, endings []string) bool {
	for _, ending := range endings {
		n := len(name) - 1
		e := len(ending) - 1
		for ; n >= 0 && e >= 0; n-- {
			c := name[n]
			if c|0x20 == ending[e] {
				e--
			} else if c != '_' && c != '-' && c != ' ' && c != '.' {
				break
			}
		}
		if e < 0 {
			return true
		}
	}
	return false
}

// endsInWord accepts DB_PASS and dbPass, but neither "bypass" nor "second pass".
func endsInWord(name, word string) bool {
	i := len(name) - len(word)
	return i > 0 && (name[i-1] == '_' || isLower(name[i-1]) && isUpper(name[i])) && strings.EqualFold(name[i:], word)
}

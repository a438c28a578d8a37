package secret

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// No list has every command and label that a password can follow. So a word that
// only a password looks like is taken for one, wherever it stands.

// identifierWords say that a random word names something, and opens nothing.
var identifierWords = []string{
	"id", "ids", "uid", "uuid", "ulid", "cid", "hash", "digest", "checksum", "integrity", "fingerprint", "etag", "nonce",
	"cursor", "slug", "sha1", "sha256", "sha512", "md5", "base64", "public", "pub", "publishable", "site",
	"request", "trace", "commit", "build", "revision", "address", "rsa", "ed25519", "nistp256",
}

// accountWords are the starts of the words with which a line speaks of an account.
var accountWords = []string{
	"username", "user:", "useradd", "adduser", "admin", "login", "log in", "account", "passwd", "password", "credential",
	"usuario", "cuenta", "ユーザ", "アカウント", "ログイン", "管理者",
}

// lonePasswords finds the words that stand alone and look generated; and, on a line that
// speaks of an account, those that look like a password of a person's choosing.
func lonePasswords(text string) []span {
	var spans []span
	for i := 0; i < len(text); i++ {
		start := i
		i = skip(text, i, isInLoneWord)
		if i-start < shortestLone || i-start > longestWord {
			continue
		}
		v := value{text: strings.TrimRight(text[start:i], "."), start: start}
		if !has(v.text, isDigit) || isPlaceholder(v.text) || continuesName(text, start, i) {
			continue
		}
		before := strings.ToLower(text[max(0, start-longestWord):start])
		before = before[strings.LastIndexByte(before, '\n')+1:]
		ofAccount := containsAny(before, accountWords)
		generated := all(v.text, isAlnum) && randomness(v.text) > randomAlone
		if ofAccount {
			generated = !strings.ContainsAny(v.text, "._") && randomness(v.text) > randomInAccount
		}
		if generated && !namesIdentifier(before) || ofAccount && isChosen(v.text) {
			spans = append(spans, v.span("password"))
		}
	}
	return spans
}

const shortestLone = 8

func isInLoneWord(c byte) bool { return isDotted(c) || strings.IndexByte("!@#$^&*+", c) >= 0 }

// continuesName reports whether text[start:end] is part of a path, an address, a call, an advisory's name or a block of base64.
func continuesName(text string, start, end int) bool {
	followed := strings.IndexAny(text[end:min(len(text), end+1)], `/(=[\`) == 0
	before := text[max(0, start-longestLine):start]
	inURL := strings.Contains(before[strings.LastIndexAny(before, " \n")+1:], "://")
	return followed || inURL || strings.HasPrefix(text[start:], "GHSA-") || hasAnySuffix(text[:start], "/", "\\")
}

// The randomness above which a word is taken for a password. Of 2,100 names with digits
// in the sources of Go and Python, fewer than 1% are above the first, and 8% above the second.
const (
	randomAlone     = 0.3
	randomInAccount = 0.13
)

// numberedTerms make a name look random, as in utf8ToUTF16LE. A generated word seldom holds one.
var numberedTerms = []string{
	"utf8", "utf16", "k8s", "ec2", "sha1", "sha2", "sha3", "md5", "x509", "ipv4", "ipv6", "lz4", "i18n", "a11y", "e2e", "http2", "oauth2", "int32", "int64",
}

// randomness measures how unlike a name a word of capitals, small letters and digits is:
// the pieces that it falls into, for each byte. A name has few, and most of them are
// words and numbers, which count against. It is about 0.5 for a generated word.
func randomness(word string) float64 {
	const shortest = 12 // a shorter name, such as Ed25519Key, can look like anything
	const longest = 48  // a longer word is encoded data
	if len(word) < shortest || len(word) > longest || !has(word, isUpper) || !has(word, isLower) || all(strings.TrimPrefix(word, "0x"), isHex) {
		return 0
	}
	if containsAny(strings.ToLower(word), numberedTerms) {
		return 0
	}
	var pieces, meaningful float64
	for i := 0; i < len(word); pieces++ {
		start := i
		i = skip(word, i+1, isLower)
		switch {
		case isDigit(word[start]):
			i = skip(word, start, isDigit)
		case i == start+1 && isUpper(word[start]):
			for i < len(word) && isUpper(word[i]) && skip(word, i+1, isLower) == i+1 {
				i++
			}
		}
		piece := word[start:i]
		if len(piece) >= 2 && isDigit(piece[0]) || len(piece) >= 3 && has(piece, isLower) && isPronounceable(piece) {
			meaningful += float64(len(piece))
		}
	}
	return (pieces - meaningful/3) / float64(len(word))
}

// isChosen reports whether a word has the capital, digit and sign that rules for passwords ask for.
func isChosen(word string) bool {
	_, version, _ := strings.Cut(word, "@") // React@18
	signed := strings.ContainsAny(word[1:], "!#$^*") || len(version) > 2
	return has(word, isUpper) && has(word, isLower) && signed && !strings.Contains(word, ".")
}

// namesIdentifier reports whether one of the last words of a text is among identifierWords.
func namesIdentifier(before string) bool {
	const near = 3
	words := strings.FieldsFunc(before, func(r rune) bool { return r >= utf8.RuneSelf || !isAlnum(byte(r)) })
	return slices.ContainsFunc(words[max(0, len(words)-near):], func(word string) bool {
		return slices.Contains(identifierWords, word) || strings.HasSuffix(word, "id") && len(word) > len("valid")
	})
}

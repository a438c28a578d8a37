package secret

import (
	"strings"
	"unicode/utf8"
)

// urlLogins finds the password in scheme://user:password@host, and a key that
// stands in place of the user.
func urlLogins(text string) []span {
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
		switch {
		case password != user && !isPlaceholder(password) && (!query || !all(port, isDigit)):
			spans = append(spans, span{i + len(user) + 1, i + at, "URL with a password"})
		case all(user, isBase64URL) && value{text: user}.isLongKey():
			spans = append(spans, span{i, i + len(user), "URL with a key"})
		}
	}
	return spans
}

// databaseLogins finds the password in the addresses that are no URLs: Go's
// user:password@tcp(host) and Oracle's user/password@host.
func databaseLogins(text string) []span {
	var spans []span
	add := func(start, end int, separator string) {
		user, password, _ := strings.Cut(text[start:end], separator)
		if v := (value{password, end - len(password), true}); password != user && v.isArgument() {
			spans = append(spans, v.span("password"))
		}
	}
	inLogin := func(c byte) bool { return c > ' ' && c != '@' && !isQuote(c) }
	for i := range after(text, "@tcp(") {
		end := i - len("@tcp(")
		add(skipBack(text, end, inLogin), end, ":")
	}
	for _, start := range [...]string{"sqlplus ", "oracle:thin:"} {
		for i := range after(text, start) {
			add(i, skip(text[:min(len(text), i+longestWord)], i, inLogin), "/")
		}
	}
	return spans
}

// signedParameters are the parameters that let the bearer of a URL in, and whose
// names mean nothing of the kind elsewhere: those of Azure, AWS, Google and OAuth.
var signedParameters = [...]string{"sig=", "Signature=", "signature=", "key=", "code="}

// urlParameters finds the signature or key in a query string.
func urlParameters(text string) []span {
	var spans []span
	for _, name := range signedParameters {
		for i := range after(text, name) {
			before := text[:i-len(name)]
			if !hasAnySuffix(before, "?", "&", "&amp;", `\u0026`, "X-Amz-", "X-Goog-") {
				continue
			}
			v := value{text: text[i:skip(text, i, isEscaped)], start: i}
			if v.isLongKey() {
				spans = append(spans, v.span("signed URL"))
			}
		}
	}
	return spans
}

// isEscaped is the class of a value in a query string or a cookie.
func isEscaped(c byte) bool { return isToken(c) || c == '%' }

func hasAnySuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}

// authorizations finds the credentials that follow the scheme, whichever it is,
// in an Authorization header.
func authorizations(text string) []span {
	var spans []span
	for i := range after(text, "uthorization") {
		scheme := skip(text, i, func(c byte) bool { return isBlank(c) || isQuote(c) || strings.IndexByte(`:=,\]>`, c) >= 0 })
		end := skip(text, scheme, func(c byte) bool { return isLetter(c) || c == '-' })
		if all(text[i:scheme], isBlank) || !strings.HasPrefix(text[end:], " ") {
			continue
		}
		switch strings.ToLower(text[scheme:end]) {
		case "basic", "bearer": // These are cues, wherever they stand.
		default:
			if v := valueAt(text, end); v.isKey() {
				spans = append(spans, v.span("secret value"))
			}
		}
	}
	return spans
}

// cookies finds the generated values in a Cookie or Set-Cookie header. Any of
// them may be the one that stands for the session.
func cookies(text string) []span {
	var spans []span
	read := 0
	for i := range after(text, "ookie") {
		if i < read {
			continue
		}
		start := skip(text, i, func(c byte) bool { return isBlank(c) || isQuote(c) || strings.IndexByte(`:=,\`, c) >= 0 })
		if start > i {
			spans, read = appendCookies(spans, text, start)
		}
	}
	return spans
}

// appendCookies reads the list "a=1; b=2" at i, and returns where it ends.
func appendCookies(spans []span, text string, i int) (found []span, end int) {
	for {
		equals := skip(text, i, isDotted)
		if equals == i || !strings.HasPrefix(text[equals:], "=") {
			return spans, i
		}
		end := skip(text, equals+1, func(c byte) bool { return isEscaped(c) || c == ':' })
		v := value{text: strings.TrimRight(text[equals+1:end], "."), start: equals + 1, literal: true}
		attribute := strings.EqualFold(text[i:equals], "domain") || strings.EqualFold(text[i:equals], "path")
		if !attribute && v.isKey() {
			spans = append(spans, v.span("cookie"))
		}
		if !strings.HasPrefix(text[end:], ";") {
			return spans, end
		}
		i = skip(text, end+1, isBlank)
	}
}

// exportedCookies finds the values in the JSON that browsers export cookies as.
func exportedCookies(text string) []span {
	const longestCookie = 8 << 10
	var spans []span
	read := 0
	for i := range after(text, "httpOnly") {
		if i < read {
			continue
		}
		inObject := func(c byte) bool { return c != '{' && c != '}' }
		start := read + skipBack(text[read:], i-read, inObject)
		read = skip(text[:min(len(text), i+longestCookie)], i, inObject)
		for end := range after(text[start:read], `"value`) {
			colon, ok := pastAny(text, pastName(text, start+end), ":")
			if v := valueAt(text, colon); ok && v.isKey() {
				spans = append(spans, v.span("cookie"))
			}
		}
	}
	return spans
}

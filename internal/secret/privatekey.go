package secret

import "strings"

// privateKeys finds PEM, OpenSSH and PGP key blocks, also where they are cut
// off, escaped into one line or prefixed by a diff. A header that prose only
// mentions has no key material after it, and is left alone.
func privateKeys(text string) []span {
	const (
		dashes = "-----"
		begin  = "-----BEGIN "
	)
	var spans []span
	for i := range after(text, begin) {
		label, rest, _ := strings.Cut(text[i:], dashes)
		if len(label) > 40 || !strings.Contains(label, "PRIVATE KEY") {
			continue
		}
		body, footer, _ := strings.Cut(rest, dashes)
		end := len(text) - len(rest)
		material := materialLength(body)
		closed := strings.HasPrefix(footer, "END "+label+dashes)
		switch {
		case closed && (material > 0 || isShortBody(body)):
			end += len(body) + len(dashes+"END "+label+dashes)
		case material > 0:
			end += material
		default:
			continue
		}
		spans = append(spans, span{i - len(begin), end, "private key"})
	}
	return spans
}

// materialLength returns where the lines of base64 at the start of body end.
func materialLength(body string) int {
	const shortestLine = 20
	end := 0
	gap := 200 // room for headers such as Proc-Type before the first line
	for i := 0; i < len(body) && i-end <= gap; i++ {
		start := i
		i = skip(body, i, isBase64)
		if i-start >= shortestLine && !isName(body[start:i]) {
			end = i
			gap = 24 // room for a line break, escaped or indented
		}
	}
	return end
}

// isShortBody reports whether a block holds one scrap of base64, as an abridged key does.
func isShortBody(body string) bool {
	body = strings.Trim(body, " \t\r\n+-.")
	return len(body) >= 4 && all(body, isBase64)
}

package secret

import (
	"slices"
	"strings"
)

// A shape is one kind of token: a prefix, then at least length bytes of a class.
type shape struct {
	kind   string
	prefix string
	class  func(byte) bool
	length int
}

// shapes are tried in order, so a prefix comes before any shorter one of it.
var shapes = [...]shape{
	{"Anthropic API key", "sk-ant-", isBase64URL, 16},
	{"OpenRouter API key", "sk-or-", isBase64URL, 20},
	{"OpenAI API key", "sk-", isBase64URL, 20},
	{"Groq API key", "gsk_", isAlnum, 40},
	{"xAI API key", "xai-", isAlnum, 40},
	{"Perplexity API key", "pplx-", isAlnum, 40},
	{"Hugging Face token", "hf_", isAlnum, 30},
	{"Replicate token", "r8_", isAlnum, 30},
	{"GitHub token", "ghp_", isAlnum, 20},
	{"GitHub token", "gho_", isAlnum, 20},
	{"GitHub token", "ghu_", isAlnum, 20},
	{"GitHub token", "ghs_", isAlnum, 20},
	{"GitHub token", "ghr_", isAlnum, 20},
	{"GitHub token", "github_pat_", isBase64URL, 22},
	{"GitLab token", "glpat-", isBase64URL, 20},
	{"GitLab token", "glrt-", isBase64URL, 20},
	{"GitLab token", "gldt-", isBase64URL, 20},
	{"AWS access key", "AKIA", isUpperOrDigit, 16},
	{"AWS access key", "ASIA", isUpperOrDigit, 16},
	{"Google API key", "AIza", isBase64URL, 30},
	{"Google OAuth secret", "GOCSPX-", isBase64URL, 20},
	{"Google OAuth token", "ya29.", isDotted, 20},
	{"DigitalOcean token", "dop_v1_", isHex, 40},
	{"Databricks token", "dapi", isHex, 32},
	{"Supabase key", "sbp_", isHex, 40},
	{"Supabase key", "sb_secret_", isBase64URL, 20},
	{"Netlify token", "nfp_", isAlnum, 30},
	{"Tailscale key", "tskey-", isBase64URL, 24},
	{"Vault token", "hvs.", isBase64URL, 24},
	{"Doppler token", "dp.pt.", isAlnum, 40},
	{"Doppler token", "dp.st.", isDotted, 40},
	{"age key", "AGE-SECRET-KEY-1", isUpperOrDigit, 50},
	{"Slack token", "xoxb-", isBase64URL, 16},
	{"Slack token", "xoxp-", isBase64URL, 16},
	{"Slack token", "xoxa-", isBase64URL, 16},
	{"Slack token", "xoxs-", isBase64URL, 16},
	{"Slack token", "xapp-", isBase64URL, 16},
	{"Slack webhook", "hooks.slack.com/services/", isPath, 30},
	{"Stripe key", "sk_live_", isAlnum, 16},
	{"Stripe key", "sk_test_", isAlnum, 16},
	{"Stripe key", "rk_live_", isAlnum, 16},
	{"Stripe webhook secret", "whsec_", isAlnum, 24},
	{"Shopify token", "shpat_", isHex, 32},
	{"Shopify token", "shpss_", isHex, 32},
	{"SendGrid key", "SG.", isDotted, 50},
	{"Twilio key", "SK", isHex, 32},
	{"npm token", "npm_", isAlnum, 30},
	{"PyPI token", "pypi-AgE", isBase64URL, 40},
	{"RubyGems key", "rubygems_", isHex, 40},
	{"Docker token", "dckr_pat_", isBase64URL, 20},
	{"Atlassian token", "ATATT3", isBase64URL, 40},
	{"Linear key", "lin_api_", isAlnum, 30},
	{"Notion token", "ntn_", isAlnum, 40},
	{"Figma token", "figd_", isBase64URL, 30},
	{"Grafana token", "glsa_", isBase64URL, 32},
	{"Sentry token", "sntrys_eyJpYXQi", isBase64, 40},
	{"Sentry token", "sntryu_", isHex, 40},
	{"Postman key", "PMAK-", isBase64URL, 40},
}

// shortestToken is the length of the shortest run of isDotted bytes that any
// shape starts with. Most words are shorter, and are never looked up.
const shortestToken = len("hooks.slack.com")

// tokens finds the secrets that are known by their prefix.
func tokens(text string) []span {
	var spans []span
	for i := 0; i < len(text); i++ {
		end := skip(text, i, isDotted)
		for ; end-i >= shortestToken; i++ {
			if !startsWord(text, i) {
				continue
			}
			if s, ok := tokenAt(text, i); ok {
				if !standIn(text[s.start:s.end]) {
					spans = append(spans, s)
				}
				i = s.end - 1
			}
		}
		i = max(i-1, end)
	}
	return spans
}

// startsWord keeps "task-..." from being read as "sk-...". Logs hold text in
// its escaped form, where a word can follow the n of \n.
func startsWord(text string, i int) bool {
	return i == 0 || !isAlnum(text[i-1]) || i >= 2 && text[i-2] == '\\'
}

func tokenAt(text string, i int) (span, bool) {
	rest := text[i:]
	if strings.HasPrefix(rest, "eyJ") && (i == 0 || text[i-1] != '-' && text[i-1] != '_') {
		n := jwtLength(rest)
		return span{i, i + n, "JSON Web Token"}, n > 0
	}
	for k := range shapes {
		s := &shapes[k]
		if rest[0] != s.prefix[0] || !strings.HasPrefix(rest, s.prefix) {
			continue
		}
		n := skip(rest, len(s.prefix), s.class)
		if n = len(strings.TrimRight(rest[:n], ".")); n-len(s.prefix) >= s.length {
			return span{i, i + n, s.kind}, true
		}
	}
	return span{}, false
}

// jwtLength measures the header, claims and signature that s starts with, or returns 0.
func jwtLength(s string) int {
	const shortestPart = 8
	end := 0
	for part := range 3 {
		if part > 0 {
			if end == len(s) || s[end] != '.' {
				return 0
			}
			end++
		}
		start := end
		if end = skip(s, start, isBase64URL); end-start < shortestPart {
			return 0
		}
	}
	return end
}

// standIn reports whether a token of the right shape is a picture of one, such
// as sk-your-key-goes-here or ghp_xxxxxxxx.
func standIn(token string) bool {
	tail := token[len(token)-12:]
	return strings.Trim(tail, "xX") == "" || strings.Trim(tail, "0") == "" || isPhrase(token)
}

// isPhrase reports whether s is three or more words, each in one case, with separators.
func isPhrase(s string) bool {
	words := strings.FieldsFunc(s, func(r rune) bool { return !isAlnum(byte(r)) })
	mixed := func(word string) bool { return has(word[1:], isUpper) && has(word, isLower) }
	return len(words) >= 3 && isName(s) && !slices.ContainsFunc(words, mixed)
}

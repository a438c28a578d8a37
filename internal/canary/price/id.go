package price

import (
	"slices"
	"strings"
)

// Stand-ins for ids that name no model or can't be shown to others.
const (
	unnamed = "unnamed-model"
	private = "custom-model"
	profile = "bedrock-profile"
)

// maxID is the length of the longest model name that is kept.
const maxID = 48

// Normalize returns the canonical id, such as claude-opus-4-6, of a model as any
// provider spells it. A model that the table lacks keeps its own name.
//
// The result is fit for a shared report: an id that is a file path, a URL, an
// opaque ARN or anything else but a plain name becomes a fixed stand-in.
func Normalize(id string) string {
	if _, ok := listPrices[id]; ok || id == "<synthetic>" {
		return id
	}
	id = strings.ToLower(strings.TrimSpace(id))
	if id == "" {
		return unnamed
	}
	name := id[strings.LastIndexAny(id, `/\`)+1:]
	name, _, _ = strings.Cut(name, "[")
	if i := strings.LastIndex(name, "claude-"); i >= 0 {
		if canonical, ok := claude(name[i+len("claude-"):]); ok {
			return canonical
		}
	}
	switch {
	case strings.HasPrefix(id, "arn:") && !strings.Contains(id, ":foundation-model/"):
		return profile
	case isLocation(id) || !isPlainName(name):
		return private
	}
	return name
}

// claude canonicalises what follows "claude-": a family and a version in either
// order, then perhaps a variant, a date and a provider's revision.
func claude(rest string) (id string, ok bool) {
	if i := strings.IndexAny(rest, "@:"); i >= 0 {
		rest = rest[:i]
	}
	var version, words []string
	for _, part := range strings.FieldsFunc(rest, func(r rune) bool { return r == '-' || r == '.' || r == '_' }) {
		switch {
		case part == "latest", len(part) == len("20060102") && isDigits(part), part[0] == 'v' && isDigits(part[1:]):
		case len(part) <= 2 && isDigits(part) && len(words) <= 1:
			version = append(version, part)
		default:
			words = append(words, part)
		}
	}
	if len(words) == 0 {
		return "", false
	}
	if len(version) == 2 && version[1] == "0" {
		version = version[:1]
	}
	parts := slices.Concat(words[:1], version, words[1:])
	if len(version) > 0 && version[0] == "3" { // that generation has its version first
		parts = slices.Concat(version, words)
	}
	id = "claude-" + strings.Join(parts, "-")
	return id, isPlainName(id)
}

// isLocation reports whether id is a file path or a URL, not a name under a vendor.
func isLocation(id string) bool {
	return strings.IndexAny(id, "/.~") == 0 || strings.Contains(id, `\`) || strings.Contains(id, ":/") ||
		strings.HasSuffix(id, ".gguf")
}

// isPlainName accepts names like glm-4.6 and qwen3-coder:30b. It refuses the
// colon-separated owner of a fine-tune and numbers as long as an account's.
func isPlainName(name string) bool {
	if name == "" || len(name) > maxID || strings.Count(name, ":") > 1 {
		return false
	}
	digits := 0
	for i, c := range []byte(name) {
		switch {
		case '0' <= c && c <= '9':
			if digits++; digits > len("20060102") {
				return false
			}
		case 'a' <= c && c <= 'z', i > 0 && strings.IndexByte("-._:", c) >= 0:
			digits = 0
		default:
			return false
		}
	}
	return true
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// Regional reports whether a model id, as logged, names a Bedrock endpoint that
// is pinned to a geography ("us.anthropic.claude-..."). A global one is not, and
// neither is an id that doesn't tell.
func Regional(rawModelID string) bool {
	name := rawModelID[strings.LastIndexByte(rawModelID, '/')+1:]
	geography, _, found := strings.Cut(name, ".anthropic.")
	return found && geography != "global"
}

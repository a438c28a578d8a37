package recall

// A wordClass is the part that an English word plays in a note.
type wordClass uint8

const (
	content wordClass = iota
	stopWord
	conjunction // starts a clause
	pronoun
	negation
	decisive // swapping it for its opposite changes the fact
)

func classify(word []byte) wordClass {
	switch string(word) {
	case "a", "an", "the", "and", "or", "as", "if", "then", "than", "also",
		"of", "to", "in", "on", "at", "by", "for", "from", "with", "into", "when", "which", "what", "how", "why",
		"is", "are", "was", "were", "be", "been", "do", "does", "did", "has", "have", "had",
		"must", "should", "shall", "will", "would", "can", "could", "need", "needs", "always", "please",
		"we", "you", "i", "our", "your", "its", "their", "there", "use", "uses", "used", "using":
		return stopWord
	case "but", "so", "because", "since":
		return conjunction
	case "it", "this", "that", "these", "those", "they", "them":
		return pronoun
	case "not", "no", "never", "without", "avoid", "instead", "rather", "cannot",
		"dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "cant", "wont", "mustnt", "shouldnt":
		return negation
	case "before", "after", "first", "last", "true", "false", "off", "only", "least", "most", "more", "less",
		"enable", "enabled", "disable", "disabled", "allow", "allowed", "deny", "denied", "exclude", "excluded",
		"forbid", "forbidden", "banned", "prohibited", "required", "optional",
		"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "once", "twice":
		return decisive
	}
	return content
}

// stem cuts the endings off an English word, so that cache, caches, cached and
// caching are one term. It only ever cuts, and so needs no copy: a final y goes
// because "retries" can't be given one.
func stem(word []byte) []byte {
	if !endsIn(word, "ss") && !endsIn(word, "us") {
		word = cut(word, "s")
	}
	whole := len(word)
	word = cut(word, "ing")
	if len(word) == whole && !endsIn(word, "eed") {
		word = cut(word, "ed")
	}
	if len(word) == whole {
		if len(word) > len("action") && endsIn(word, "tion") {
			return cut(word, "ion")
		}
		word = cut(word, "e")
	}
	if n := len(word); n > 3 && word[n-1] == word[n-2] && isLower(word[n-1]) {
		return word[:n-1] // "running"; and "call" too, or it would differ from "calling"
	}
	return cut(cut(word, "y"), "i")
}

func endsIn(word []byte, ending string) bool {
	n := len(word) - len(ending)
	return n >= 0 && string(word[n:]) == ending
}

// cut removes the ending if at least three letters remain.
func cut(word []byte, ending string) []byte {
	if n := len(word) - len(ending); n >= 3 && endsIn(word, ending) {
		return word[:n]
	}
	return word
}

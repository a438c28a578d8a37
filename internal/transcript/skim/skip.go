package skim

import "strings"

// skip passes over a value, and checks it all the same: a flaw in it may be where
// the rest of this line, and the start of another, were lost.
func (d *Decoder) skip(i, depth int) int {
	switch d.at(i) {
	case '"':
		return d.skipString(i)
	case '{':
		return d.skipItems(i, '}', depth+1)
	case '[':
		return d.skipItems(i, ']', depth+1)
	case 't':
		return d.skipWord(i, "true")
	case 'f':
		return d.skipWord(i, "false")
	case 'n':
		return d.skipWord(i, "null")
	}
	return d.skipNumber(i)
}

// skipItems passes over an object or an array.
func (d *Decoder) skipItems(i int, closing byte, depth int) int {
	if d.at(i+1) == closing {
		return i + 2
	}
	for depth < maxDepth {
		i = d.space(i + 1)
		if closing == '}' {
			i = d.space(d.skipKey(i))
		}
		i = d.skip(i, depth)
		if d.at(i) == closing {
			return i + 1
		}
		if d.at(i) != ',' {
			break
		}
	}
	return declined
}

// skipKey passes over a key and its colon.
func (d *Decoder) skipKey(i int) int {
	if d.at(i) != '"' {
		return declined
	}
	i = d.skipString(i)
	if d.at(i) != ':' {
		return declined
	}
	return i + 1
}

func (d *Decoder) skipWord(i int, word string) int {
	if !strings.HasPrefix(d.data[i:], word) {
		return declined
	}
	return i + len(word)
}

func (d *Decoder) skipNumber(i int) int {
	if d.at(i) == '-' {
		i++
	}
	if d.at(i) == '0' {
		i++
	} else {
		i = d.skipDigits(i)
	}
	if d.at(i) == '.' {
		i = d.skipDigits(i + 1)
	}
	if d.at(i) == 'e' && (d.at(i+1) == '+' || d.at(i+1) == '-') { // No other exponent is usual.
		i = d.skipDigits(i + 2)
	}
	return i
}

// skipDigits passes over one digit or more.
func (d *Decoder) skipDigits(i int) int {
	end := declined
	for ; isDigit(d.at(i)); i++ {
		end = i + 1
	}
	return end
}

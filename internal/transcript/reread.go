package transcript

// A few lines have a field of another type than usual. The functions here decode
// such a line again.

// A plainLine is a line whose message's content is a string, as that of most prompts is.
type plainLine struct {
	Message struct {
		Content string `json:"content"`
	} `json:"message"`
}

// plainContent returns a message's content where that is a string. It fails on
// a message or content of another type.
func (d *decoder) plainContent(line []byte) (string, bool) {
	if d.fast != nil {
		d.plain = plainLine{}
		if taken, mistyped := d.fastPlain.Decode(line, &d.plain); taken {
			return d.plain.Message.Content, !mistyped
		}
	}
	var plain plainLine
	sound := d.fits(line, &plain)
	return plain.Message.Content, sound
}

// soundBill reports whether what a reply is billed by has the right types. A
// tool's input may hold anything, but a token count that is no number must not
// pass for zero.
func (d *decoder) soundBill(line []byte, nested bool) bool {
	type billed struct {
		Message struct {
			ID    string    `json:"id"`
			Model string    `json:"model"`
			Usage wireUsage `json:"usage"`
		} `json:"message"`
	}
	if !nested {
		return d.fits(line, new(billed))
	}
	var progress struct {
		Data struct {
			Message billed `json:"message"`
		} `json:"data"`
	}
	return d.fits(line, &progress)
}

// fits decodes a line into v, and reports whether every field had v's type.
func (d *decoder) fits(line []byte, v any) bool {
	valid, mistyped := unmarshal(line, v)
	return valid && !mistyped
}

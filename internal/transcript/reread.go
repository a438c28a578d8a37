package transcript

import (
	"strings"

	json "github.com/goccy/go-json"
)

// A few lines need a field that is too costly to decode on every line, or that
// has another type than usual. The functions here decode such a line again.

// prose is content that is either a string or a list of blocks.
type prose string

// UnmarshalJSON keeps the text, and takes a value of any other type for none.
func (p *prose) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*p = prose(text)
		return nil
	}
	if length(data) > MaxBlocks {
		return nil
	}
	var blocks []struct {
		Text string `json:"text"`
	}
	_ = json.Unmarshal(data, &blocks) // Whatever is not a block has no text.
	texts := make([]string, len(blocks))
	for i, block := range blocks {
		texts[i] = block.Text
	}
	*p = prose(strings.Join(texts, "\n"))
	return nil
}

// reread decodes a line whose faults, if any, are told elsewhere. A field of
// another type stays empty.
func reread[T any](line []byte) (value T) {
	_ = json.UnmarshalWithOption(line, &value, json.DecodeNoCopyString())
	return value
}

// plainContent returns a message's content where that is a string. It fails on
// a message or content of another type.
func plainContent(line []byte) (string, bool) {
	var plain struct {
		Message struct {
			Content string `json:"content"`
		} `json:"message"`
	}
	err := json.UnmarshalWithOption(line, &plain, json.DecodeNoCopyString())
	return plain.Message.Content, err == nil
}

// queuedPrompt returns the text of a queued command.
func queuedPrompt(line []byte) string {
	return string(reread[struct {
		Attachment struct {
			Prompt prose `json:"prompt"`
		} `json:"attachment"`
	}](line).Attachment.Prompt)
}

type wireOutput struct {
	Content prose `json:"content"`
}

// toolOutputs returns the output in each block of a message.
func toolOutputs(line []byte) []wireOutput {
	return reread[struct {
		Message struct {
			Content []wireOutput `json:"content"`
		} `json:"message"`
	}](line).Message.Content
}

// soundBill reports whether what a reply is billed by has the right types. A
// tool's input may hold anything, but a token count that is no number must not
// pass for zero.
func soundBill(line []byte, nested bool) bool {
	type billed struct {
		Message struct {
			ID    string    `json:"id"`
			Model string    `json:"model"`
			Usage wireUsage `json:"usage"`
		} `json:"message"`
	}
	if !nested {
		return json.Unmarshal(line, new(billed)) == nil
	}
	var progress struct {
		Data struct {
			Message billed `json:"message"`
		} `json:"data"`
	}
	return json.Unmarshal(line, &progress) == nil
}

package transcript

import (
	"encoding/json"
	"errors"
	"strings"

	"cc-canary/internal/transcript/skim"
)

// unmarshal is the plain decoder, for what package skim declines. A value of another
// type than its field is passed over: data is then valid, and mistyped.
func unmarshal(data []byte, v any) (valid, mistyped bool) {
	err := json.Unmarshal(data, v)
	if err == nil {
		return true, false
	}
	_, mistyped = errors.AsType[*json.UnmarshalTypeError](err)
	return mistyped, mistyped
}

// decodeRaw decodes a value that few lines have, or that few callers want.
// Whatever has another type than expected stays empty.
func decodeRaw[T any](raw skim.Raw) (value T) {
	if raw != "" {
		unmarshal([]byte(raw), &value)
	}
	return value
}

// textIn returns the text of a string, and "" for any other value.
func textIn(raw skim.Raw) string {
	if text, ok := raw.Text(); ok {
		return text
	}
	return decodeRaw[string](raw)
}

// decodeList is decodeRaw for a list. One of more than MaxBlocks items stays empty.
func decodeList[T any](raw skim.Raw) []T {
	if len(raw) > shortList && length([]byte(raw)) > MaxBlocks {
		return nil
	}
	return decodeRaw[[]T](raw)
}

// proseOf returns the text of content that is either a string or a list of blocks.
func proseOf(content skim.Raw) string {
	if !strings.HasPrefix(string(content), "[") {
		return textIn(content)
	}
	blocks := decodeList[struct {
		Text string `json:"text"`
	}](content)
	texts := make([]string, len(blocks))
	for i, block := range blocks {
		texts[i] = block.Text
	}
	return strings.Join(texts, "\n")
}

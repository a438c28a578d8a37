// Package fastjson lets a transcript.Reader decode with goccy/go-json, which is
// several times as fast as encoding/json and adds 2.4 MB to a binary. It stands
// apart so that only a program that reads gigabytes of logs links it.
package fastjson

import (
	"errors"

	json "github.com/goccy/go-json"
)

// Unmarshal is a transcript.Unmarshal. The strings in v may point into data.
func Unmarshal(data []byte, v any) (valid, mistyped bool) {
	err := json.UnmarshalWithOption(data, v, json.DecodeNoCopyString())
	if err == nil {
		return true, false
	}
	_, mistyped = errors.AsType[*json.UnmarshalTypeError](err)
	return mistyped, mistyped
}

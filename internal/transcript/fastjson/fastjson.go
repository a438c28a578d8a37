// Package fastjson lets a transcript.Reader decode with goccy/go-json, which is
// several times as fast as encoding/json and adds 1.2 MB to a binary. It stands
// apart so that only a program that reads gigabytes of logs links it.
//
// go.mod holds it at v0.11.2: v0.12.0 links its encoder into every program,
// which is another 1.2 MB that nothing here calls.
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

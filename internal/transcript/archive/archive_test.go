package archive

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"testing"
)

func TestUnpack(t *testing.T) {
	var megabyte bytes.Buffer
	w := gzip.NewWriter(&megabyte)
	_, err := w.Write(make([]byte, 1<<20))
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	tests := []struct {
		name string
		file []byte
		size int64
		err  error
	}{
		{"plain.jsonl", []byte("{}\n"), 3, nil},
		{"joined.jsonl.gz", bytes.Repeat(megabyte.Bytes(), 2), 2 << 20, nil},
		{"huge.jsonl.gz", bytes.Repeat(megabyte.Bytes(), 10_000), MinLimit, ErrTooLarge},
		{"misnamed.jsonl.gz", []byte(`{"type":"user"}`), 0, gzip.ErrHeader},
		{"other.jsonl.zst", nil, 0, ErrZstd},
	}
	for _, tt := range tests {
		var size int64
		log, err := Unpack(tt.name, bytes.NewReader(tt.file), nil)
		if err == nil {
			size, err = io.Copy(io.Discard, log)
		}
		if size != tt.size || !errors.Is(err, tt.err) {
			t.Errorf("%s: got %d bytes and %v, want %d and %v", tt.name, size, err, tt.size, tt.err)
		}
	}
}

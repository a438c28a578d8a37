//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// countLines is the least that any reader must do: read the bytes, a file to a
// core, and find the line ends.
func countLines(dir string) error {
	var lines atomic.Int64
	var group errgroup.Group
	buffers := make(chan []byte, runtime.GOMAXPROCS(0))
	for range cap(buffers) {
		buffers <- make([]byte, 256<<10)
	}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		buffer := <-buffers
		group.Go(func() error {
			defer func() { buffers <- buffer }()
			f, err := os.Open(path)
			for err == nil {
				var n int
				n, err = f.Read(buffer)
				lines.Add(int64(bytes.Count(buffer[:n], []byte("\n"))))
			}
			if errors.Is(err, io.EOF) {
				return f.Close()
			}
			return err
		})
		return nil
	})
	err = errors.Join(err, group.Wait())
	fmt.Println(lines.Load(), "lines")
	return err
}

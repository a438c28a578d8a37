//go:build !unix

package scan

import (
	"io"
	"os"
)

func openLog(path string) (io.ReadCloser, error) { return os.Open(path) }

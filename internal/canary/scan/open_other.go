//go:build !unix

package scan

import "os"

func open(f *file) (*os.File, error) { return os.Open(f.Path()) }

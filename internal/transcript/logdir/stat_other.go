//go:build !unix

package logdir

import "os"

// stat asks the file itself, as a folder's listing on Windows lags behind a file
// that is being written.
func (f *File) stat(*os.File) { f.statPath() }

func (f *File) statPath() {
	info, err := os.Stat(f.Path())
	switch {
	case err != nil:
		f.Err = err
	case !info.Mode().IsRegular():
		f.Err = ErrNotRegular
	default:
		f.Size = info.Size()
		f.Modified = info.ModTime().UnixNano()
	}
}

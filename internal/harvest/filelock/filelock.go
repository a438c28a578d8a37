// Package filelock takes a lock of the kernel's on a file, which a crash releases.
//
// It does what gofrs/flock does for canary, and the two exclude each other. On
// Windows that library links package net, for which harvest has no room.
package filelock

import (
	"context"
	"io"
	"time"
)

// Lock waits for the lock on the named file, which it creates if need be.
// Closing the result releases it. It tries once even if ctx has ended.
func Lock(ctx context.Context, name string) (io.Closer, error) {
	const retryEvery = 5 * time.Millisecond
	for {
		file, busy, err := try(name)
		if !busy {
			return file, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		time.Sleep(retryEvery)
	}
}

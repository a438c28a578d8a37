//go:build !amd64 && !arm64

package skim

// Supported reports whether the processor has the vector instructions that this
// package needs. It uses none of this one's.
func Supported() bool { return false }

func markBlocks(*byte, int, *uint64, *uint64, *marking) { panic("skim: not supported") }

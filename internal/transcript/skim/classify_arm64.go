package skim

// Supported reports whether the processor has the vector instructions that this
// package needs. Every arm64 has.
func Supported() bool { return true }

//go:noescape
func classify(text *byte, out *classes, n int) (control bool)

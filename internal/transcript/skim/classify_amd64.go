package skim

import "golang.org/x/sys/cpu"

// Supported reports whether the processor has the vector instructions that this
// package needs. Without them, a Decoder declines everything.
func Supported() bool { return cpu.X86.HasAVX2 }

// classify fills n classes from as many blocks of text, and reports whether
// those hold a control character.
//
//go:noescape
func classify(text *byte, out *classes, n int) (control bool)

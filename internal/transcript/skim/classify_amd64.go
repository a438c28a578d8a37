package skim

import "golang.org/x/sys/cpu"

// Supported reports whether the processor has the vector instructions that this
// package needs. Without them, a Decoder declines everything.
func Supported() bool { return cpu.X86.HasAVX2 }

// markBlocks writes a word to each bitmap of an index for each of n blocks of text.
//
//go:noescape
func markBlocks(text *byte, n int, quotes, special *uint64, m *marking)

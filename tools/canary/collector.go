package main

import "runtime/debug"

// tuneCollector suits the garbage collector to a run of a second or less. Left
// alone, it collects every few megabytes while the heap is small, which costs a
// cached run a sixth of its time, and lets a large heap double.
//
// The result, which the caller must keep alive, is never touched and so takes no
// memory, but counts as live. With it the heap may grow by 13 MB and a tenth.
func tuneCollector() (ballast []byte) {
	debug.SetGCPercent(10)
	return make([]byte, 128<<20)
}

// tightenCollector trades a little time for memory in a run that has gigabytes to
// read. Its heap is large, and next to the reading, collections cost nothing.
func tightenCollector(bytesToRead int64) {
	if bytesToRead > 4<<30 {
		debug.SetGCPercent(3)
	}
}

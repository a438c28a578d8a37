package scan

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// maxWorkers bounds the memory of the readers. More would wait for the disk.
const maxWorkers = 16

// inParallel does jobs 0 to n-1 on all cores, starting them in order. Each
// goroutine calls newWorker once, for a function with state of its own.
func inParallel(n int, newWorker func() func(job int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			work := newWorker()
			for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
				work(job)
			}
		})
	}
	workers.Wait()
}

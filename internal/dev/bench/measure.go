//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A contender is one way to go through a set.
type contender struct {
	name    string
	prepare func() error // before each run, not timed
	command []string
	env     []string

	wall, cpu, megabytes []float64 // one for each run
}

// race runs the contenders in turn, so that a busy machine slows them all alike.
// The first round warms the page cache and is not counted.
func race(rounds int, contenders []*contender) error {
	for round := range rounds + 1 {
		for _, c := range contenders {
			if err := c.run(round > 0); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	return nil
}

func (c *contender) run(counted bool) error {
	if c.prepare != nil {
		if err := c.prepare(); err != nil {
			return err
		}
	}
	cmd := exec.Command(c.command[0], c.command[1:]...)
	cmd.Env = c.env
	start := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	wall := time.Since(start).Seconds()
	state := cmd.ProcessState
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok && counted {
		peak := float64(usage.Maxrss) * 1024
		if runtime.GOOS == "darwin" { // It counts bytes, not kilobytes.
			peak /= 1024
		}
		c.wall = append(c.wall, wall)
		c.cpu = append(c.cpu, (state.UserTime() + state.SystemTime()).Seconds())
		c.megabytes = append(c.megabytes, peak/1e6)
	}
	return nil
}

// speedup is the median, over the rounds, of how many times as long a peer took.
func speedup(own, peer []float64) float64 {
	ratios := make([]float64, len(own))
	for i := range ratios {
		ratios[i] = peer[i] / own[i]
	}
	return median(ratios)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

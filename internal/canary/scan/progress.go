package scan

import (
	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
)

// A progress is what has been made of a file so far.
type progress struct {
	file       *file
	builder    history.Builder
	session    *record.Session
	faults     transcript.Faults
	checkpoint *history.Checkpoint
}

func newProgress(f *file, projects *projects) *progress {
	p := &progress{file: f}
	p.session = record.NewSession(p.builder.Add, func(dir string) string { return projects.of(dir, p.file.Path()) })
	return p
}

// restart begins another file in the same memory.
func (p *progress) restart(f *file) {
	p.file = f
	p.builder.Reset()
	p.session.Reset()
	p.faults = transcript.Faults{}
	p.checkpoint = nil
}

func (p *progress) add(steps []record.Step, faults transcript.Faults) {
	for i := range steps {
		p.session.Add(&steps[i])
	}
	p.faults.Append(faults)
}

func (p *progress) log() *history.Log {
	l := p.builder.Log()
	l.Source = p.file.source()
	l.Faults = p.faults
	l.Checkpoint = p.checkpoint
	return l
}

package harvest

import (
	"context"
	"time"
)

// Wait returns when every role has submitted, or after timeout with the roles
// that have not.
func (p *Project) Wait(ctx context.Context, id string, timeout time.Duration) (pending []string, err error) {
	for deadline := time.Now().Add(timeout); ; time.Sleep(100 * time.Millisecond) {
		run, err := p.ledger.Run(id)
		if err != nil {
			return nil, err
		}
		pending = run.Silent()
		if len(pending) == 0 || time.Now().After(deadline) || ctx.Err() != nil {
			return pending, ctx.Err()
		}
	}
}

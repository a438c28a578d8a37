package atomicfile

import (
	"errors"
	"testing"
)

func TestRetry(t *testing.T) {
	errOpen, errOther := errors.New("open in another process"), errors.New("no such file")
	for _, c := range []struct {
		name    string
		results []error // the last is repeated
		want    error
		calls   int
	}{
		{"the file is closed in time", []error{errOpen, errOpen, nil}, nil, 3},
		{"another failure", []error{errOpen, errOther}, errOther, 2},
		{"it stays open", []error{errOpen}, errOpen, attempts},
	} {
		calls := 0
		got := retry(func(err error) bool { return errors.Is(err, errOpen) }, func() error {
			calls++
			return c.results[min(calls, len(c.results))-1]
		})
		if !errors.Is(got, c.want) || calls != c.calls {
			t.Errorf("%s: %v after %d calls, want %v after %d", c.name, got, calls, c.want, c.calls)
		}
	}
}

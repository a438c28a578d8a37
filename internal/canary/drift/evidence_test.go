package drift

import (
	"fmt"
	"strings"
	"testing"
)

func TestValidate(t *testing.T) {
	for want, damage := range map[string]func(*Evidence){
		"has no evidence":  func(e *Evidence) { *e = Evidence{} },
		"has version 2":    func(e *Evidence) { e.Version = 2 },
		"lacks a scale":    func(e *Evidence) { e.Scales = nil },
		"impossible scale": func(e *Evidence) { e.Scales[0] = 0 },
		"out of order":     func(e *Evidence) { e.Days[3].Date = e.Days[2].Date },
		"lacks a score":    func(e *Evidence) { e.Days[3].Scores = nil },
		"impossible score": func(e *Evidence) { e.Days[3].Weights[0] = -1 },
	} {
		e := Analyze(tell(10, 0.1, 1, steady), Options{}).Evidence
		damage(&e)
		if err := e.Validate(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// Package e2e tests the bundle as a user gets it: installed by the real
// installer, and run by the real Claude Code client in a terminal.
//
// Only the model is scripted. It knows the order of the steps, and takes each
// command from the SKILL.md or brief that the client sent it, so an instruction
// that doesn't work fails a test. It can't judge wording.
//
// Each test has a home folder of its own and inherits no environment. Run them
// with scripts/e2e; under a plain "go test" they skip.
package e2e

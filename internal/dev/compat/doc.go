// Package compat tests the project's two promises against its first release:
// what that release offered keeps working, and what it stored opens whole.
//
// The tests take that release's helpers from git and have them fill a home
// folder, which today's helpers then take over. They do the same with
// testdata/v1.zip, a copy of such a folder, which is all that a shallow clone
// has. "go test -update" makes the copy anew.
package compat

//go:build !linux

package main

import "os"

// Permissions do not bind root, and Windows, whose user is -1, has other ones.
var canSandbox = os.Geteuid() > 0

func respectPermissions() {}

//go:build !unix

package git

import "os/exec"

// detach leaves the command as it is: cancelling ends git, and its helpers end at their own time-out.
func detach(*exec.Cmd) {}

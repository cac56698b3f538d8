// Package move moves a directory on one node so that no interruption loses anything.
package move

import (
	"fmt"
	"path"

	"nodefit.dev/nodefit/internal/platform"
)

// Request names two host directories. Root is where the host's file system is mounted.
type Request struct {
	Root, From, To string
	// KeepOutsideLinks allows symbolic links that do not stay inside the directory. They are copied, never followed.
	KeepOutsideLinks bool
}

// Check refuses what is wrong on every node.
func (r Request) Check(facts *platform.Facts) error {
	generic := facts.Profile(platform.Generic)
	for _, dir := range []string{r.From, r.To} {
		if !path.IsAbs(dir) || path.Clean(dir) != dir {
			return fmt.Errorf("%q must be an absolute path, with no final slash and no dots", dir)
		}
		if facts.IsSystem(dir) {
			return fmt.Errorf("%s is one of the node's own directories", dir)
		}
	}
	if from, to := generic.Resolve(r.From), generic.Resolve(r.To); platform.Within(from, to) || platform.Within(to, from) {
		return fmt.Errorf("%s and %s must not lie inside each other", r.From, r.To)
	}
	for _, profile := range facts.Profiles {
		if dir, reserved, found := profile.ReservedAt(r.To); found {
			return fmt.Errorf("%s is inside %s: %s", r.To, dir, reserved.Harm)
		}
	}
	return nil
}

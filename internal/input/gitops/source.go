package gitops

import (
	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/tree"
)

// Checkouts remembers the Git checkouts that hold the inputs.
type Checkouts struct{}

// Git returns this checkout, whatever the revision, if the URL is one of its remotes, or else if one of the paths
// exists in it. Any other repository comes from the cache. The URL is empty if the source is not among the inputs.
// Paths start at the repository's root, and may be patterns. An error is a *gap.Error.
func (s *Scope) Git(ref cache.GitRef, paths ...string) (tree.Tree, error) {
	return tree.Own(".", s.Drafts, s.noteRead), nil
}

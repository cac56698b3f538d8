package input

import (
	"bytes"
	"maps"
	"slices"

	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
)

// SetDrafts lays unsaved text over the user's files. The next Load reads again only what rests on a changed one.
func (l *Loader) SetDrafts(drafts install.Drafts) {
	changed := map[string]bool{}
	for _, draft := range slices.Concat(l.drafts, drafts) {
		before, _ := l.drafts.Of(draft.Path)
		after, _ := drafts.Of(draft.Path)
		if !bytes.Equal(before.After, after.After) {
			changed[files.Identity(draft.Path)] = true
		}
	}
	l.drafts = drafts
	l.follower.Forget(changed)
	maps.DeleteFunc(l.loaded, func(key installKey, in *install.Install) bool {
		isChanged := func(identity string) bool { return changed[identity] }
		return changed[key.identity] || slices.ContainsFunc(in.Reads, isChanged)
	})
}

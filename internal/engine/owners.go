package engine

import (
	"nodefit.dev/nodefit/internal/input/follow"
	"nodefit.dev/nodefit/internal/model/object"
)

// wasFollowed means that what the object installs has gaps of its own, if it needs any.
func (e *Environment) wasFollowed(o *object.Object) bool { return e.FollowsOwners && follow.IsOwner(o) }

// notChecked returns the objects that may make pods which were not judged.
func (e *Environment) notChecked(objects []*object.Object) []*object.Object {
	failed := map[*object.Object]bool{}
	for _, in := range e.Installs {
		if in.Owner != nil && in.Content == nil && len(in.Gaps) > 0 {
			failed[in.Owner.Object] = true
		}
	}
	var found []*object.Object
	for _, o := range objects {
		isRead := e.wasFollowed(o) && !failed[o]
		if o.HoldsPods && !isRead {
			found = append(found, o)
		}
	}
	return found
}

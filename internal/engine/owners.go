package engine

import "nodefit.dev/nodefit/internal/model/object"

// owners are the objects that were followed to what they install, and whether all of that could be read.
// They have no namespace here, since an object that installs itself may get one only then.
type owners map[object.Ref]bool

func (e *Environment) owners() owners {
	all := owners{}
	for _, in := range e.Installs {
		if in.Owner == nil {
			continue
		}
		ref := withoutNamespace(in.Owner.Object.Ref)
		wasRead, known := all[ref]
		isRead := in.Content != nil || len(in.Gaps) == 0
		all[ref] = isRead && (wasRead || !known)
	}
	return all
}

// wasFollowed means that the object's installs have gaps of their own, if they need any.
func (all owners) wasFollowed(ref object.Ref) bool {
	_, known := all[withoutNamespace(ref)]
	return known
}

func (all owners) wasRead(ref object.Ref) bool { return all[withoutNamespace(ref)] }

func withoutNamespace(ref object.Ref) object.Ref {
	ref.Namespace = ""
	return ref
}

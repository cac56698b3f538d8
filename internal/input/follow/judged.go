package follow

import (
	"bytes"
	"slices"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

// judged returns the node's installs without the manifests that the user excludes. Other owners can still look those up.
func (n *node) judged() []*install.Install {
	isExcluded := func(o *object.Object) bool { return n.input.Excludes(o.Origin.File) }
	installs := n.installs()
	for i, in := range installs {
		if in.Source.Kind != install.Chart {
			installs[i] = without(in, isExcluded)
		}
	}
	return installs
}

// withoutRepeats keeps one of the equal objects that several owners apply, as when one's folder lies in another's.
func withoutRepeats(installs []*install.Install) []*install.Install {
	type manifest struct {
		placedRef
		file string
	}
	first := map[manifest]*object.Object{}
	var kept []*install.Install
	for _, in := range installs {
		if in.Owner == nil || in.Source.Kind == install.Chart {
			kept = append(kept, in)
			continue
		}
		repeated := map[*object.Object]bool{}
		for _, o := range in.Objects() {
			key := manifest{placedRef: placedRef{destination: in.Destination, Ref: o.Ref}, file: o.Origin.File}
			earlier := first[key]
			switch {
			case earlier == nil:
				first[key] = o
			case earlier.Origin.Install != in.ID && !IsOwner(o):
				repeated[o] = bytes.Equal(earlier.Origin.Text, o.Origin.Text)
			}
		}
		kept = append(kept, without(in, func(o *object.Object) bool { return repeated[o] }))
	}
	return kept
}

// without drops objects from a copy, since other clusters may have the install too.
func without(in *install.Install, isDropped func(*object.Object) bool) *install.Install {
	if !slices.ContainsFunc(in.Objects(), isDropped) {
		return in
	}
	copied := *in
	copied.Drop(isDropped)
	return &copied
}

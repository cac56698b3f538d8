package follow

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

// entryPoint is an input with Kustomizations or Applications that no other input installs.
type entryPoint struct {
	seed
	// reads are the identities of the files that it installs.
	reads map[string]bool
	// unbuilt are those of the files that it would install, if their folder could be built.
	unbuilt map[string]bool
	// applies holds the workloads and owners that it leads to. No cluster gets one of them from two entry points.
	applies map[placedRef]bool
}

// placedRef is an object in a cluster.
type placedRef struct {
	destination string
	object.Ref
}

// MayBeEntryPoint reports whether the input has a Kustomization or an Application.
func (in *Input) MayBeEntryPoint() bool {
	return slices.ContainsFunc(in.Objects(), func(o *object.Object) bool { return IsOwner(o) && !isRelease(o) })
}

// isReadBy reports whether the input is part of what an owner installs, and so no install of its own.
func (in *Input) isReadBy(reads map[string]bool) bool { return reads[in.Identity] && !in.Declared }

// entryPoints follows each input that may be one, unless an earlier one installs it.
// Only building shows what an input installs, since parents patch and generate their children.
func (f *Follower) entryPoints(inputs []*Input) []*entryPoint {
	everything := newObjects(nil)
	for _, in := range inputs {
		everything.add(in.Install)
	}
	var entries []*entryPoint
	reached := map[string]bool{}
	for _, in := range likeliestFirst(inputs) {
		if in.isReadBy(reached) {
			continue
		}
		entry := f.survey(in, everything)
		for identity := range entry.reads {
			reached[identity] = true
		}
		entries = append(entries, entry)
	}
	// An earlier one may have turned out to be the child of a later one.
	readLater := map[string]bool{}
	var kept []*entryPoint
	for _, entry := range slices.Backward(entries) {
		if entry.isReadBy(readLater) {
			continue
		}
		for identity := range entry.reads {
			readLater[identity] = true
		}
		kept = append(kept, entry)
	}
	return kept
}

// likeliestFirst only saves work: entry points are mostly plain files near the top.
func likeliestFirst(inputs []*Input) []*Input {
	candidates := slices.DeleteFunc(slices.Clone(inputs), func(in *Input) bool { return !in.MayBeEntryPoint() })
	rank := func(in *Input) int {
		if in.Source.Kind == install.File {
			return 0
		}
		return 1
	}
	depth := func(in *Input) int { return strings.Count(in.Identity, string(filepath.Separator)) }
	slices.SortStableFunc(candidates, func(a, b *Input) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(depth(a), depth(b)))
	})
	return candidates
}

// survey follows one input without its releases. Its cluster is not known yet, so it may look at all inputs.
func (f *Follower) survey(in *Input, everything *objects) *entryPoint {
	entry := &entryPoint{seed: seedOf(in), reads: map[string]bool{}, unbuilt: map[string]bool{}, applies: map[placedRef]bool{}}
	entry.note(in.Install)
	var installsItself []*object.Object
	for _, root := range f.walk([]seed{entry.seed}, everything, false).roots {
		reads := map[string]bool{}
		root.each(func(n *node) {
			n.addReads(reads)
			entry.noteReads(n.outcome)
			for _, installed := range n.installs() {
				entry.note(installed)
			}
		})
		if in.isReadBy(reads) && root.yieldsItself() {
			installsItself = append(installsItself, root.owner.Object)
		}
	}
	if len(installsItself) > 0 {
		entry.owners = installsItself
		entry.superseded = true
	}
	return entry
}

func (e *entryPoint) note(in *install.Install) {
	for _, o := range in.Objects() {
		if o.BringsPods() || IsOwner(o) {
			ref := o.Ref
			ref.Namespace = cmp.Or(ref.Namespace, in.Namespace)
			e.applies[placedRef{destination: in.Destination, Ref: ref}] = true
		}
	}
}

func (e *entryPoint) noteReads(o *outcome) {
	noted := e.unbuilt
	if o.isBuilt() {
		noted = e.reads
	}
	for _, identity := range o.reads {
		noted[identity] = true
	}
}

func (n *node) addReads(reads map[string]bool) {
	if !n.outcome.isBuilt() {
		return
	}
	for _, identity := range n.outcome.reads {
		reads[identity] = true
	}
}

// yieldsItself reports whether the owner is among what it installs, at any depth.
func (n *node) yieldsItself() bool {
	found := false
	n.each(func(below *node) {
		isSelf := func(child *node) bool { return isSameOwner(n, child) }
		found = found || slices.ContainsFunc(below.children, isSelf)
	})
	return found
}

package follow

import (
	"fmt"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

const (
	// maxPasses bounds the passes that let an owner see what another installs later.
	maxPasses = 6
	// maxOwners is far above the Applications of a large fleet.
	maxOwners = 20000
	// maxRepeats is how often one file may give an owner in one chain. More means that it installs itself under ever new names.
	maxRepeats = 4
)

// node is an owner in one cluster.
type node struct {
	owner install.Field
	input *Input
	// parent is nil for an owner among the inputs.
	parent   *node
	outcome  *outcome
	children []*node
}

func (n *node) key() outcomeKey {
	settings := n.input.Settings
	return outcomeKey{owner: n.owner.Object, settings: fmt.Sprint(settings.Helm.Capabilities, n.input.NamedFolder)}
}

// each visits the node and all below it, parents first. It passes by those that were not followed.
func (n *node) each(visit func(*node)) {
	if n.outcome == nil {
		return
	}
	visit(n)
	for _, child := range n.children {
		child.each(visit)
	}
}

// installs leaves out those whose source the user excludes.
func (n *node) installs() []*install.Install {
	return slices.DeleteFunc(slices.Clone(n.outcome.installs), func(in *install.Install) bool {
		return n.input.Excludes(in.Source.Path)
	})
}

// seed is an input with those of its owners from which a walk starts.
type seed struct {
	*Input
	owners []*object.Object
	// superseded means that an owner installs the input's own file, so its objects count only as they come from there.
	superseded bool
}

func seedOf(input *Input) seed {
	owners := slices.DeleteFunc(slices.Clone(input.Objects()), func(o *object.Object) bool { return !IsOwner(o) })
	return seed{Input: input, owners: owners}
}

// walk is one pass from some seeds to all that they install.
type walk struct {
	*Follower
	withReleases bool
	objects      *objects
	// roots are the seeds' owners, in order.
	roots    []*node
	followed []*node
	// seen keeps an owner that two parents apply alike from being followed twice.
	seen map[sighting]bool
	// runaways are the files that install themselves under ever new names. One gap is enough for each.
	runaways map[string]bool
}

type sighting struct {
	destination string
	ref         object.Ref
	text        string
}

// settle walks until every owner has seen the cluster's objects as they are in the end.
// Releases wait until then, because rendering one with values that are not yet known would be wasted.
func (f *Follower) settle(seeds []seed) *walk {
	var last *walk
	var before *objects
	for _, withReleases := range []bool{false, true} {
		for range maxPasses {
			last = f.walk(seeds, before, withReleases)
			before = last.objects
			before.before = nil
			if last.isSettled() {
				break
			}
		}
	}
	return last
}

func (w *walk) isSettled() bool {
	return !slices.ContainsFunc(w.followed, func(n *node) bool { return !w.holds(n.outcome, w.objects.seenFrom(n)) })
}

func (f *Follower) walk(seeds []seed, before *objects, withReleases bool) *walk {
	w := &walk{
		Follower:     f,
		withReleases: withReleases,
		objects:      newObjects(before),
		seen:         map[sighting]bool{},
		runaways:     map[string]bool{},
	}
	for _, s := range seeds {
		if !s.superseded {
			w.objects.add(s.Install)
		}
		for _, o := range s.owners {
			w.roots = append(w.roots, &node{owner: install.Field{Install: s.Install, Object: o}, input: s.Input})
		}
	}
	w.addMissing(seeds)
	w.followAll(w.roots)
	return w
}

// followAll goes level by level. Where a file leads to itself, it first takes one branch to its end,
// so that a cycle which fans out is found before it has grown.
func (w *walk) followAll(level []*node) {
	for len(level) > 0 {
		if i := slices.IndexFunc(level, func(n *node) bool { return n.repeats() > 0 }); i >= 0 {
			branch := level[i].parent.children
			level = slices.DeleteFunc(slices.Clone(level), func(n *node) bool { return n.parent == branch[0].parent })
			w.followAll(w.followLevel(branch))
		}
		level = w.followLevel(level)
	}
}

// addMissing lets the first pass look up the objects of superseded inputs, such as the source that a cluster starts from.
func (w *walk) addMissing(seeds []seed) {
	if w.objects.before != nil {
		return
	}
	w.objects.before = newObjects(nil)
	for _, s := range seeds {
		w.objects.before.add(s.Install)
	}
}

// followLevel returns the owners that this level installs.
func (w *walk) followLevel(level []*node) []*node {
	var admitted []*node
	for _, n := range level {
		if w.admit(n) {
			admitted = append(admitted, n)
		}
	}
	w.resolve(admitted, w.objects)
	w.followed = append(w.followed, admitted...)

	var next []*node
	for _, n := range admitted {
		for _, in := range n.installs() {
			w.objects.add(in)
			for _, o := range in.Objects() {
				if IsOwner(o) {
					n.children = append(n.children, &node{owner: install.Field{Install: in, Object: o}, input: n.input, parent: n})
				}
			}
		}
		next = append(next, n.children...)
	}
	return next
}

// admit reports whether the node is to be followed. One that is refused gets an outcome that says why.
func (w *walk) admit(n *node) bool {
	o := n.owner.Object
	if isRelease(o) && !w.withReleases {
		return false
	}
	if installsItself(n) {
		// Flux and Argo CD commonly manage themselves.
		return false
	}
	repeats := n.repeats()
	if repeats > 0 && w.runaways[o.Origin.File] {
		return false
	}
	if repeats > maxRepeats {
		w.runaways[o.Origin.File] = true
		w.refuse(n, fmt.Errorf("it is part of a cycle: %s installs itself under ever new names", o.Origin.File), "point it at another path")
		return false
	}
	if cycle := cycleOf(n); cycle != "" {
		w.refuse(n, fmt.Errorf("it is part of a cycle: %s", cycle), "let only one of them install the other")
		return false
	}
	if n.input.Excludes(o.Origin.File) {
		return false
	}
	seen := sighting{destination: n.owner.Install.Destination, ref: o.Ref, text: o.Origin.Prefix.String() + string(o.Origin.Text)}
	seen.ref.Namespace = n.owner.Namespace()
	if w.seen[seen] {
		return false
	}
	w.seen[seen] = true
	if len(w.seen) == maxOwners+1 {
		const format = "the inputs lead to more than %d objects that install something, and the rest were not followed"
		w.refuse(n, fmt.Errorf(format, maxOwners), "check fewer inputs in one run")
	}
	return len(w.seen) <= maxOwners
}

func (w *walk) refuse(n *node, why error, help string) {
	scope := w.newScope(n, nil)
	scope.Fail(gap.NotFollowed, why, help)
	n.outcome = outcomeOf(scope)
}

// installsItself also allows for the Application through which an ApplicationSet does,
// and for the Kustomizations between a FluxInstance and its own file.
func installsItself(n *node) bool {
	if n.owner.Object.Kind == "FluxInstance" {
		return cycleOf(n) != ""
	}
	above := n.parent
	if above != nil && n.owner.Object.Kind == "ApplicationSet" {
		above = above.parent
	}
	return above != nil && isSameOwner(above, n)
}

// isSameOwner allows for the namespace that an object among the inputs gets only when it is installed.
func isSameOwner(above, n *node) bool {
	a := above.owner.Object
	b := n.owner.Object
	if a.GroupKind() != b.GroupKind() || a.Name != b.Name {
		return false
	}
	if above.parent == nil && a.Origin.File == b.Origin.File {
		return true
	}
	return above.owner.Namespace() == n.owner.Namespace() && above.owner.Install.Destination == n.owner.Install.Destination
}

// cycleOf names the owners through which one installs itself. It is empty if there is no such chain.
func cycleOf(n *node) string {
	chain := []string{n.owner.Object.String()}
	for above := n.parent; above != nil; above = above.parent {
		chain = append(chain, above.owner.Object.String())
		if isSameOwner(above, n) {
			slices.Reverse(chain)
			return strings.Join(chain, " installs ")
		}
	}
	return ""
}

// repeats counts the owners above the node that come from its own file.
func (n *node) repeats() int {
	count := 0
	for above := n.parent; above != nil; above = above.parent {
		if above.owner.Object.Origin.File == n.owner.Object.Origin.File {
			count++
		}
	}
	return count
}

package follow

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

// objects are those that owners can look up.
type objects struct {
	byName map[objectName][]install.Field
	byKind map[objectName][]install.Field
	// before, if set, has the objects of an earlier pass, or those of all inputs. It answers what these cannot.
	before *objects
}

// objectName has no namespace, since a file may leave that to whoever applies it.
type objectName struct {
	destination string
	kind        schema.GroupKind
	name        string
}

func newObjects(before *objects) *objects {
	return &objects{byName: map[objectName][]install.Field{}, byKind: map[objectName][]install.Field{}, before: before}
}

func (all *objects) add(in *install.Install) {
	for _, o := range in.Objects() {
		found := install.Field{Install: in, Object: o}
		key := objectName{destination: in.Destination, kind: o.GroupKind()}
		all.byKind[key] = append(all.byKind[key], found)
		key.name = o.Name
		all.byName[key] = append(all.byName[key], found)
	}
}

// view is the objects as one owner sees them.
type view struct {
	*objects
	destination string
	// near is the path of the owner's input. Of several objects with one name, the nearest is meant.
	near string
	// isUnplaced means that the owner leaves its namespace to whoever applies it.
	isUnplaced bool
}

func (all *objects) seenFrom(n *node) view {
	return view{
		objects:     all,
		destination: n.owner.Install.Destination,
		near:        n.input.Source.Path,
		isUnplaced:  n.owner.Namespace() == "",
	}
}

// destinations ends with the local cluster, which objects may also call by a name.
func (v view) destinations() []string { return slices.Compact([]string{v.destination, ""}) }

// find returns a zero Field if there is no such object.
func (v view) find(ref object.Ref) install.Field {
	for all := v.objects; all != nil; all = all.before {
		for _, destination := range v.destinations() {
			candidates := all.byName[objectName{destination: destination, kind: ref.GroupKind(), name: ref.Name}]
			if best := v.bestOf(candidates, ref.Namespace); best.Object != nil {
				return best
			}
		}
	}
	return install.Field{}
}

// bestOf prefers the very namespace to one that is left open, and then the nearest input.
func (v view) bestOf(candidates []install.Field, namespace string) install.Field {
	isSame := func(f install.Field) bool { return f.Namespace() == namespace }
	isOpen := func(f install.Field) bool { return f.Namespace() == "" || namespace == "" }
	for _, matches := range []func(install.Field) bool{isSame, isOpen} {
		var best install.Field
		nearest := -1
		for _, candidate := range candidates {
			if !matches(candidate) {
				continue
			}
			if shared := sharedFolders(v.near, candidate.Install.Root().Source.Path); shared > nearest {
				best = candidate
				nearest = shared
			}
		}
		if best.Object != nil {
			return best
		}
	}
	// An owner with no namespace asks in the default one, but is most likely applied beside the only object of that name.
	if v.isUnplaced && namespace == metav1.NamespaceDefault && len(candidates) == 1 {
		return candidates[0]
	}
	return install.Field{}
}

func sharedFolders(a, b string) int {
	first := strings.Split(a, string(filepath.Separator))
	second := strings.Split(b, string(filepath.Separator))
	n := 0
	for n < min(len(first), len(second)) && first[n] == second[n] {
		n++
	}
	return n
}

// list prefers an earlier pass, which is complete, to one that has only begun.
func (v view) list(kind schema.GroupKind) []install.Field {
	all := cmp.Or(v.before, v.objects)
	var found []install.Field
	for _, destination := range v.destinations() {
		found = append(found, all.byKind[objectName{destination: destination, kind: kind}]...)
	}
	return found
}

// questions record what a follower asks, with the answers.
type questions struct {
	view   view
	mutex  sync.Mutex
	found  map[object.Ref]install.Field
	listed map[schema.GroupKind][]install.Field
}

// Find implements gitops.Objects.
func (q *questions) Find(ref object.Ref) (install.Field, bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.found == nil {
		q.found = map[object.Ref]install.Field{}
	}
	found := q.view.find(ref)
	q.found[ref] = found
	return found, found.Object != nil
}

// List implements gitops.Objects.
func (q *questions) List(kind schema.GroupKind) []install.Field {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.listed == nil {
		q.listed = map[schema.GroupKind][]install.Field{}
	}
	q.listed[kind] = q.view.list(kind)
	return slices.Clone(q.listed[kind])
}

func (q *questions) listCRDs() []*object.Object {
	var crds []*object.Object
	for _, found := range q.List(schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}) {
		crds = append(crds, found.Object)
	}
	return crds
}

// haveSameAnswers with acceptsCopies lets a Kustomization settle that reads a ConfigMap of its own output.
func (q *questions) haveSameAnswers(other view, acceptsCopies bool) bool {
	isSame := func(a, b install.Field) bool {
		if a.Object == b.Object {
			return true
		}
		return acceptsCopies && a.Object != nil && b.Object != nil && isCopy(a.Object, b.Object)
	}
	for ref, answer := range q.found {
		if !isSame(answer, other.find(ref)) {
			return false
		}
	}
	for kind, answers := range q.listed {
		if !slices.EqualFunc(answers, other.list(kind), isSame) {
			return false
		}
	}
	return true
}

func isCopy(a, b *object.Object) bool {
	return a.Ref == b.Ref && a.Origin.File == b.Origin.File && bytes.Equal(a.Origin.Text, b.Origin.Text)
}

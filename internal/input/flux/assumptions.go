package flux

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// assumptions are the fields of a Kustomization's objects that hold a variable which a source out of sight may override.
// They implement install.Uncertainty.
type assumptions struct {
	// A fix builds the objects again, and so adds to them.
	mutex    sync.Mutex
	byObject map[object.Ref][]install.Assumption
}

// add compares an object with the version of it in which such variables are left.
func (a *assumptions) add(replaced, left mapping, sourceOf func(field.Tree) string) {
	var found []install.Assumption
	compare(replaced, left, nil, func(path field.Path, written field.Tree) {
		found = append(found, install.Assumption{Path: path, Source: sourceOf(written)})
	})
	namespace, _ := field.Get(replaced, field.Path{"metadata", "namespace"})
	name, _ := field.Get(replaced, field.Path{"metadata", "name"})

	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.byObject[object.Ref{Kind: textOf(replaced["kind"]), Namespace: textOf(namespace), Name: textOf(name)}] = found
}

// compare visits the narrowest fields that differ. It also looks into a text of YAML, such as a ConfigMap's values.
func compare(a, b field.Tree, path field.Path, visit func(field.Path, field.Tree)) {
	if reflect.DeepEqual(a, b) {
		return
	}
	first := membersOf(a)
	second := membersOf(b)
	keys := slices.Sorted(maps.Keys(first))
	if len(keys) == 0 || !slices.Equal(keys, slices.Sorted(maps.Keys(second))) {
		visit(path, b)
		return
	}
	for _, key := range keys {
		compare(first[key], second[key], path.To(key), visit)
	}
}

func membersOf(tree field.Tree) mapping {
	switch node := tree.(type) {
	case mapping:
		return node
	case []field.Tree:
		items := mapping{}
		for i, item := range node {
			items[strconv.Itoa(i)] = item
		}
		return items
	case string:
		if strings.Contains(node, ": ") {
			parsed, _ := parseMapping([]byte(node)) // most text is no YAML
			return parsed
		}
	}
	return nil
}

func (a *assumptions) of(o *object.Object) []install.Assumption {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if found, exists := a.byObject[object.Ref{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}]; exists {
		return found
	}
	return a.byObject[object.Ref{Kind: o.Kind, Name: o.Name}]
}

// Overrides implements install.Uncertainty. A variable changes only the fields that hold it.
func (*assumptions) Overrides(*object.Object, field.Path) string { return "" }

// Varies implements install.Uncertainty.
func (a *assumptions) Varies(o *object.Object, paths ...field.Path) string {
	for _, assumed := range a.of(o) {
		for _, path := range paths {
			holdsIt := assumed.Path.HasPrefix(path) && decode.IsJudged(o, assumed.Path)
			if holdsIt || path.HasPrefix(assumed.Path) {
				return assumed.Source
			}
		}
	}
	return ""
}

// assumedIn returns the assumptions on a field, with paths that start at it.
func assumedIn(f install.Field) []install.Assumption {
	all, found := f.Install.Uncertainty.(*assumptions)
	if !found {
		return nil
	}
	var within []install.Assumption
	for _, assumed := range all.of(f.Object) {
		switch {
		case assumed.Path.HasPrefix(f.Path):
			within = append(within, install.Assumption{Path: assumed.Path[len(f.Path):], Source: assumed.Source})
		case f.Path.HasPrefix(assumed.Path):
			within = append(within, install.Assumption{Source: assumed.Source})
		}
	}
	return within
}

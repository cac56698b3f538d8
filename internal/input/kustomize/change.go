package kustomize

import (
	"reflect"
	"slices"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
)

// change is what one strategic merge patch, one step of a JSON patch or one generator did to an object.
// Its methods take paths as they are after it.
type change struct {
	before field.Tree
	after  field.Tree
	// given is what is written, and goes to the field at. It is nil for a step that moves, copies or removes.
	given field.Tree
	at    field.Path

	// Either generator or patch is set. Prefix leads to the object or the step in one of the patch's documents.
	generator *generator
	patch     *patch
	document  int
	prefix    field.Path
	isStep    bool
}

// inGiven returns a field's path in what is written, and whether all of the path is there.
func (c *change) inGiven(path field.Path) (field.Path, bool) {
	if c.given == nil || !path.HasPrefix(c.at) {
		return nil, false
	}
	result, _ := field.Get(c.after, c.at)
	below := path[len(c.at):]
	translated, depth := translate(result, c.given, below, inPatch)
	return translated, depth == len(below)
}

func (c *change) has(path field.Path) bool {
	_, found := c.inGiven(path)
	return found
}

// sets reports whether the change decides a field, so that an edit of an earlier one would be lost.
func (c *change) sets(path field.Path) bool {
	value, exists := field.Get(c.after, path)
	if !exists {
		return false
	}
	earlier, depth := translate(c.after, c.before, path, inVersion)
	if depth < len(path) {
		return true
	}
	old, _ := field.Get(c.before, earlier)
	differs := !reflect.DeepEqual(old, value)
	if isIdentity(path) {
		return differs && !isCollection(value)
	}
	if !differs && c.isMergeKey(path) {
		return c.sets(path[:len(path)-1])
	}
	if inGiven, found := c.inGiven(path); found {
		given, _ := field.Get(c.given, inGiven)
		if reflect.DeepEqual(given, value) {
			return true
		}
	}
	if !isCollection(value) {
		return differs
	}
	return differs && isFlatMapping(value)
}

// isIdentity is true of the fields by which a patch names its object.
func isIdentity(path field.Path) bool {
	return slices.Contains([]string{"", "apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace"}, path.String())
}

// isMergeKey is true of the field by which a patch names an item of a list.
func (c *change) isMergeKey(path field.Path) bool {
	if c.isStep || len(path) < 3 {
		return false
	}
	itemPath := path[:len(path)-1]
	if _, isItem := field.ListIndex(itemPath[len(itemPath)-1]); !isItem {
		return false
	}
	item, _ := field.Get(c.after, itemPath)
	return mergeKey(listName(itemPath), item) == path[len(path)-1]
}

// removes reports whether the change took away a field of a mapping that is still there.
func (c *change) removes(path field.Path) bool {
	if depthIn(c.after, path) != len(path)-1 {
		return false
	}
	_, depth := translate(c.after, c.before, path, inVersion)
	return depth == len(path)
}

// place returns where the change gives a field, or would.
func (c *change) place(path field.Path) (install.Place, bool) {
	if c.generator != nil {
		return c.generator.place(path)
	}
	inGiven, _ := c.inGiven(path)
	if !c.isStep {
		return c.patch.place(c.document, c.prefix.To(inGiven...))
	}
	if c.given != nil && path.HasPrefix(c.at) {
		return c.patch.place(c.document, c.prefix.To("value").To(inGiven...))
	}
	place, found := c.patch.place(c.document, c.prefix.To("path"))
	if place.ReadOnly == "" {
		place.ReadOnly = "a step of a JSON patch changes it, and does not give its value"
	}
	return place, found
}

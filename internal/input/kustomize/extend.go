package kustomize

import (
	"maps"
	"reflect"
	"slices"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
)

// inOwnPatches adds the edits to the last patch that each object has to itself.
func inOwnPatches(all []wanted) ([]install.Rewrite, error) {
	var way install.Rewrite
	for _, w := range all {
		edits, found := w.inOwnPatch()
		if !found {
			return nil, nil
		}
		way.Edits = append(way.Edits, edits...)
	}
	return []install.Rewrite{way}, nil
}

func (w wanted) inOwnPatch() ([]install.TextEdit, bool) {
	for _, c := range slices.Backward(w.changes) {
		edits := w.editsOf(c.after)
		if c.patch != nil && c.patch.isSpecific() {
			if place, found := c.patch.place(c.document, nil); found && place.ReadOnly == "" {
				return c.extend(place, edits)
			}
		}
		// This change would undo an edit of any earlier one.
		if slices.ContainsFunc(edits, func(edit field.Edit) bool { return c.sets(edit.Path) }) {
			break
		}
	}
	return nil, false
}

// extend turns edits of the object into edits of the patch, which is at a place.
func (c *change) extend(patch install.Place, edits []field.Edit) ([]install.TextEdit, bool) {
	extend := c.extendMerge
	if c.isStep {
		extend = c.extendSteps
	}
	inPatch, ok := extend(edits)
	if !ok {
		return nil, false
	}
	var textEdits []install.TextEdit
	for _, edit := range inPatch {
		patch.Path = edit.Path
		textEdit, err := patch.Edit(edit)
		if err != nil {
			return nil, false
		}
		textEdits = append(textEdits, textEdit)
	}
	return textEdits, true
}

func (c *change) extendSteps(edits []field.Edit) ([]field.Edit, bool) {
	steps, err := jsonOperations(c.after, edits)
	var inPatch []field.Edit
	for _, step := range steps {
		inPatch = append(inPatch, field.Append(nil, step))
	}
	return inPatch, err == nil
}

// extendMerge fails where a strategic merge patch cannot say it, as for an item of a list that is replaced as a whole.
// Copying that list would cut it off from the base.
func (c *change) extendMerge(edits []field.Edit) ([]field.Edit, bool) {
	object := c.after
	given := c.given
	var inPatch []field.Edit
	for _, edit := range field.Ordered(edits) {
		mergeEdit, ok := mergeEditOf(edit, object, given)
		if !ok {
			return nil, false
		}
		var errOfObject, errOfPatch error
		object, errOfObject = edit.On(object)
		given, errOfPatch = mergeEdit.On(given)
		if errOfObject != nil || errOfPatch != nil {
			return nil, false
		}
		mergeEdit.Path = c.prefix.To(mergeEdit.Path...)
		inPatch = append(inPatch, mergeEdit)
	}
	return inPatch, c.wouldGive(given, object)
}

// wouldGive tries another patch in place of this one. Only the schema says which lists are merged, and in what order.
func (c *change) wouldGive(patch, want field.Tree) bool {
	turn.Lock()
	defer turn.Unlock()
	target, err := resourceOf(c.before)
	if err != nil {
		return false
	}
	merge, err := resourceOf(patch)
	if err != nil || c.patch.merge(target, merge) != nil || target.IsNilOrEmpty() {
		return false
	}
	return reflect.DeepEqual(treeOf(target), want)
}

// mergeEditOf returns the edit that makes a strategic merge patch do an edit of the object.
func mergeEditOf(edit field.Edit, object, given field.Tree) (field.Edit, bool) {
	path := edit.Path
	inGiven, depth := translate(object, given, path, inPatch)
	if depth == len(path) && edit.Op == field.OpAppend {
		edit.Path = inGiven
		return edit, true
	}
	value := mergeValueOf(edit, object)
	if depth == len(path) {
		return field.Set(inGiven, value), true
	}
	// The part of the path that the patch lacks is wrapped around the value, from the inside out.
	for i := len(path) - 1; ; i-- {
		parent, _ := field.Get(object, path[:i])
		if _, inList := parent.([]field.Tree); !inList {
			if i == depth {
				return field.Set(inGiven[:i+1], value), true
			}
			value = map[string]field.Tree{path[i]: value}
			continue
		}
		item, isNamed := namedItem(object, path[:i+1], value)
		if !isNamed || i == depth {
			return field.Append(inGiven[:i], item), isNamed
		}
		value = []field.Tree{item}
	}
}

// mergeValueOf is what a strategic merge patch has at the edit's own path.
func mergeValueOf(edit field.Edit, object field.Tree) field.Tree {
	value, _ := field.Decode(edit.Value) // a deletion has none, which is null
	old, _ := field.Get(object, edit.Path)
	parent, _ := field.Get(object, edit.Path[:max(len(edit.Path)-1, 0)])
	_, inList := parent.([]field.Tree)
	switch {
	case edit.Op == field.OpAppend:
		return []field.Tree{value}
	case edit.Op == field.OpDelete && inList:
		return map[string]field.Tree{"$patch": "delete"}
	}
	return withRemovals(old, value)
}

// withRemovals adds a null for each key that only the old mapping has, which a merge would keep.
func withRemovals(old, value field.Tree) field.Tree {
	oldMapping, _ := old.(map[string]field.Tree)
	mapping, isMapping := value.(map[string]field.Tree)
	if !isMapping {
		return value
	}
	merged := maps.Clone(mapping)
	for key := range oldMapping {
		merged[key] = withRemovals(oldMapping[key], mapping[key])
	}
	return merged
}

// namedItem adds the merge key of the object's item to a patch of that item.
func namedItem(object field.Tree, path field.Path, patch field.Tree) (field.Tree, bool) {
	item, _ := field.Get(object, path)
	key := mergeKey(listName(path), item)
	mapping, isMapping := patch.(map[string]field.Tree)
	if key == "" || !isMapping {
		return nil, false
	}
	named := maps.Clone(mapping)
	named[key], _ = field.Get(item, field.Path{key})
	return named, true
}

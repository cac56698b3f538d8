package kustomize

import (
	"reflect"
	"slices"
	"strconv"

	"nodefit.dev/nodefit/internal/model/field"
)

// mergeKeys are the patchMergeKey of the lists in k8s.io/api/core/v1 whose items are not told apart by name.
var mergeKeys = map[string][]string{
	"hostAliases":               {"ip"},
	"ports":                     {"containerPort", "port"},
	"topologySpreadConstraints": {"topologyKey"},
	"volumeDevices":             {"devicePath"},
	"volumeMounts":              {"mountPath"},
}

// mergeKey returns the key that names an item of a list, or "" if it has none.
func mergeKey(list string, item field.Tree) string {
	for _, key := range append(slices.Clone(mergeKeys[list]), "name") {
		if _, found := field.Get(item, field.Path{key}); found {
			return key
		}
	}
	return ""
}

// matcher finds an item of one list in another. It returns -1 if that has none like it.
type matcher func(list string, from []field.Tree, index int, to []field.Tree) int

// inPatch finds the very item, or else one of the same name.
func inPatch(list string, from []field.Tree, index int, to []field.Tree) int {
	item := from[index]
	if index < len(to) && reflect.DeepEqual(item, to[index]) {
		return index
	}
	if i := slices.IndexFunc(to, func(other field.Tree) bool { return reflect.DeepEqual(item, other) }); i >= 0 {
		return i
	}
	key := field.Path{mergeKey(list, item)}
	name, isNamed := field.Get(item, key)
	if !isNamed {
		return -1
	}
	return slices.IndexFunc(to, func(other field.Tree) bool {
		otherName, _ := field.Get(other, key)
		return reflect.DeepEqual(name, otherName)
	})
}

// inVersion also takes the item at the same position, unless the length differs or that item has moved.
func inVersion(list string, from []field.Tree, index int, to []field.Tree) int {
	if i := inPatch(list, from, index, to); i >= 0 {
		return i
	}
	if len(from) != len(to) || inPatch(list, to, index, from) >= 0 {
		return -1
	}
	return index
}

// translate returns the path that a field of one version of an object has in another, where list items may have moved.
// Depth is how many of its steps that version has. An item that it lacks gets an index past the end.
func translate(from, to field.Tree, path field.Path, match matcher) (translated field.Path, depth int) {
	translated = slices.Clone(path)
	for i, step := range path {
		if toList, isList := to.([]field.Tree); isList {
			translated[i] = strconv.Itoa(itemIn(toList, from, path[:i+1], match))
		}
		next, found := field.Get(to, translated[i:i+1])
		if !found {
			return translated, i
		}
		to = next
		from, _ = field.Get(from, field.Path{step})
	}
	return translated, len(path)
}

// itemIn takes the index at the end of a path, which is one of from.
func itemIn(to []field.Tree, from field.Tree, path field.Path, match matcher) int {
	fromList, _ := from.([]field.Tree)
	index, isIndex := field.ListIndex(path[len(path)-1])
	if !isIndex || index >= len(fromList) {
		return len(to)
	}
	if i := match(listName(path), fromList, index, to); i >= 0 {
		return i
	}
	return len(to)
}

// listName is the key of the list that holds the item at a path.
func listName(item field.Path) string {
	if len(item) < 2 {
		return ""
	}
	return item[len(item)-2]
}

// depthIn is how many steps of a path a tree has.
func depthIn(tree field.Tree, path field.Path) int {
	for i := range path {
		next, found := field.Get(tree, path[i:i+1])
		if !found {
			return i
		}
		tree = next
	}
	return len(path)
}

func isCollection(value field.Tree) bool {
	switch value.(type) {
	case map[string]field.Tree, []field.Tree:
		return true
	}
	return false
}

// isFlatMapping is true of a value such as a nodeSelector, which is one setting rather than a place for others.
func isFlatMapping(value field.Tree) bool {
	mapping, isMapping := value.(map[string]field.Tree)
	for _, member := range mapping {
		if isCollection(member) {
			return false
		}
	}
	return isMapping
}

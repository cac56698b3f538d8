package custom

import (
	"encoding/json"
	"slices"

	kjson "sigs.k8s.io/json"

	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
)

// Filter returns only those fields of a resource that its entry reads, or nil if it makes no pods.
// Whatever goes into a pod or a claim passes through scrub, and is dropped if it does not decode.
func Filter(kind *facts.Kind, tree field.Tree, scrub func(*Template)) map[string]field.Tree {
	r := readAll(kind, tree)
	if len(r.Pods) == 0 && len(r.Borrowed) == 0 {
		return nil
	}
	var kept field.Tree = map[string]field.Tree{}
	for _, use := range r.reads {
		value, _ := field.Get(tree, use.source)
		if use.into == intoNothing {
			value = outline(value, use.compared)
		} else {
			value = scrubbed(value, use, scrub)
		}
		if value != nil {
			kept = keep(kept, tree, use.source, value)
		}
	}
	members, _ := kept.(map[string]field.Tree)
	return members
}

// omitted stands for text of which it only matters that there is some.
const omitted = "omitted"

// outline returns as little of a value as reads the same, where it is no part of a template.
func outline(value field.Tree, compared []string) field.Tree {
	switch node := value.(type) {
	case map[string]field.Tree:
		return map[string]field.Tree{}
	case []field.Tree:
		return []field.Tree{}
	case string:
		if compared != nil && !slices.Contains(compared, node) {
			return omitted
		}
	}
	return value
}

// scrubbed puts a value alone into a template, scrubs that, and takes the value out again.
func scrubbed(value field.Tree, use read, scrub func(*Template)) field.Tree {
	tree := new(Layout).put(nil, nil, use.target, layer{value: value})
	path, _ := locate(tree, use.target)
	if use.into == intoClaim {
		tree = map[string]field.Tree{ClaimsKey: []field.Tree{tree}}
		path = field.Path{ClaimsKey}.Index(0).To(path...)
	}
	data, err := json.Marshal(tree)
	if err != nil {
		return nil
	}
	var template Template
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, &template); err != nil {
		return nil
	}
	scrub(&template)
	if data, err = json.Marshal(&template); err != nil {
		return nil
	}
	if tree, err = field.Decode(data); err != nil {
		return nil
	}
	value, _ = field.Get(tree, path)
	return value
}

// keep adds a value to kept, at a path that the original has. Items of lists keep their indexes.
func keep(kept, original field.Tree, path field.Path, value field.Tree) field.Tree {
	if len(path) == 0 {
		return unite(kept, value)
	}
	below, _ := field.Get(original, path[:1])
	if _, isList := original.([]field.Tree); isList {
		i, _ := field.ListIndex(path[0])
		items, _ := kept.([]field.Tree)
		for len(items) <= i {
			items = append(items, nil)
		}
		items[i] = keep(items[i], below, path[1:], value)
		return items
	}
	members, isMapping := kept.(map[string]field.Tree)
	if !isMapping {
		members = map[string]field.Tree{}
	}
	members[path[0]] = keep(members[path[0]], below, path[1:], value)
	return members
}

// unite joins two excerpts of one value.
func unite(kept, more field.Tree) field.Tree {
	switch node := more.(type) {
	case nil:
		return kept
	case map[string]field.Tree:
		if members, ok := kept.(map[string]field.Tree); ok {
			for key, value := range node {
				members[key] = unite(members[key], value)
			}
			return members
		}
	case []field.Tree:
		if items, ok := kept.([]field.Tree); ok && len(items) > len(node) {
			return items
		}
	case string:
		if node == omitted && kept != nil {
			return kept
		}
	}
	return more
}

package custom

import (
	"maps"
	"slices"
	"strconv"

	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
)

// layer is a value on its way into a template. No function here changes a tree that it is given.
type layer struct {
	value  field.Tree
	source Source
	merge  facts.Merge
}

func (y layer) below(step string, value field.Tree) layer {
	return layer{value: value, source: y.source.below(step)}
}

func (l *Layout) record(path field.Path, source Source) {
	l.values = append(l.values, link{template: path, Source: source})
}

// put returns old, which is at the given path of the template, with the layer laid on it at target.
func (l *Layout) put(old field.Tree, at, target field.Path, y layer) field.Tree {
	if len(target) == 0 {
		return l.combine(old, at, y)
	}
	name, isItem := itemName(target[0])
	if !isItem {
		members := cloneMapping(old)
		members[target[0]] = l.put(members[target[0]], at.To(target[0]), target[1:], y)
		return members
	}
	items, _ := old.([]field.Tree)
	items = slices.Clone(items)
	i := indexOfName(items, name)
	if i < 0 {
		i = len(items)
		items = append(items, map[string]field.Tree{"name": name})
		l.record(at.Index(i), Source{Field: l.anchor, Supplied: true})
	}
	item := cloneMapping(l.put(items[i], at.Index(i), target[1:], y))
	// The operator names the item, whatever the value says.
	item["name"] = name
	items[i] = item
	return items
}

func (l *Layout) combine(old field.Tree, at field.Path, y layer) field.Tree {
	if old != nil && y.merge == facts.IfUnset {
		return old
	}
	if y.merge != facts.Replace {
		if merged, ok := l.mergeCollections(old, at, y); ok {
			return merged
		}
	}
	l.record(at, y.source)
	return y.value
}

// mergeCollections fails unless both sides are mappings, or lists that can be merged.
func (l *Layout) mergeCollections(old field.Tree, at field.Path, y layer) (field.Tree, bool) {
	switch value := y.value.(type) {
	case map[string]field.Tree:
		if members, ok := old.(map[string]field.Tree); ok {
			return l.mergeMappings(members, value, at, y), true
		}
	case []field.Tree:
		items, ok := old.([]field.Tree)
		byName := allNamed(items) && allNamed(value)
		if mergeable := byName || y.merge == facts.Append; ok && mergeable {
			return l.mergeLists(items, value, at, y), true
		}
	}
	return nil, false
}

func (l *Layout) mergeMappings(old, more map[string]field.Tree, at field.Path, y layer) field.Tree {
	merged := maps.Clone(old)
	for _, key := range slices.Sorted(maps.Keys(more)) {
		if value := more[key]; value != nil {
			merged[key] = l.combine(old[key], at.To(key), y.below(key, value))
		}
	}
	return merged
}

func (l *Layout) mergeLists(old, more []field.Tree, at field.Path, y layer) field.Tree {
	position := map[string]int{}
	for i, item := range old {
		position[nameOf(item)] = i
	}
	merged := slices.Clone(old)
	for j, item := range more {
		i, found := position[nameOf(item)]
		if !found || y.merge == facts.Append {
			i = len(merged)
			merged = append(merged, nil)
		}
		merged[i] = l.combine(merged[i], at.Index(i), y.below(strconv.Itoa(j), item))
	}
	return merged
}

// locate replaces the names in a target by indexes. It fails if a list has no such item.
func locate(tree field.Tree, target field.Path) (field.Path, bool) {
	var path field.Path
	for _, step := range target {
		name, isItem := itemName(step)
		if !isItem {
			path = path.To(step)
			continue
		}
		list, _ := field.Get(tree, path)
		items, _ := list.([]field.Tree)
		i := indexOfName(items, name)
		if i < 0 {
			return nil, false
		}
		path = path.Index(i)
	}
	return path, true
}

func cloneMapping(tree field.Tree) map[string]field.Tree {
	old, _ := tree.(map[string]field.Tree)
	members := make(map[string]field.Tree, len(old)+1)
	maps.Copy(members, old)
	return members
}

func nameOf(item field.Tree) string {
	value, _ := field.Get(item, field.Path{"name"})
	name, _ := value.(string)
	return name
}

func indexOfName(items []field.Tree, name string) int {
	return slices.IndexFunc(items, func(item field.Tree) bool { return nameOf(item) == name })
}

func allNamed(items []field.Tree) bool {
	return indexOfName(items, "") < 0
}

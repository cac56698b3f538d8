package helm

import (
	"reflect"
	"slices"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// Place implements install.Tracer. It is the value that the template copies into the field, or else the template's line.
func (r *Release) Place(o *object.Object, path field.Path) (install.Place, bool) {
	t := r.tracer()
	if key, isCopy, found := t.keyBehind(o, path); found {
		place, found := t.valuePlace(key)
		if !isCopy {
			place.ReadOnly = "a template makes it from the value " + key.String()
		}
		if found {
			return place, true
		}
	}
	template, _ := t.chart.template(o.Origin.File, t.current.output)
	if !template.isEditable() || template.name == "" {
		return install.Place{}, false
	}
	// A template is not YAML, so the place is one line of it.
	line := object.Origin{File: o.Origin.File, Line: 1}
	if file, spot, found := t.templateLine(o, path); found {
		line = object.Origin{File: file, Text: []byte(spot.Text), Line: spot.Line}
	}
	return install.Place{Doc: line, ReadOnly: "it is written in the template " + line.File}, true
}

// keyBehind returns the value that a field comes from, and whether the field is a plain copy of it.
// A field that is absent has a value too, if it would be part of a mapping that is copied.
func (t *tracer) keyBehind(o *object.Object, path field.Path) (key field.Path, isCopy, found bool) {
	present := path
	current, there := fieldOf(o, present)
	for !there && len(present) > 0 {
		present = present[:len(present)-1]
		current, there = fieldOf(o, present)
	}
	leaves := leavesOf(current)
	if len(present) == 0 || len(leaves) == 0 {
		return nil, false, false
	}
	leaf := leaves[0]
	key, found = t.source(o, present.To(leaf...))
	if !found {
		return nil, false, false
	}
	if parent := len(key) - len(leaf); parent > 0 && slices.Equal(key[parent:], leaf) {
		value, _ := field.Get(t.values, key[:parent])
		if reflect.DeepEqual(value, current) {
			return key[:parent].To(path[len(present):]...), true, true
		}
	}
	// One value that feeds a part of a mapping says little of the rest.
	return key, false, isScalar(current)
}

// leavesOf returns the way to each scalar of a tree, which may be one itself.
func leavesOf(tree field.Tree) []field.Path {
	if isScalar(tree) {
		return []field.Path{nil}
	}
	var leaves []field.Path
	walk(tree, nil, func(at field.Path, value field.Tree) {
		if isScalar(value) {
			leaves = append(leaves, at)
		}
	})
	return leaves
}

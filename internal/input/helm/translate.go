package helm

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// translate finds values that make the chart render the edits. An error names the first field that no value reaches.
// Replacements pair each text that an edit asked for with what the chart makes of it, where the two differ.
func (t *tracer) translate(edits []object.Edit) (changes []valueChange, replacements []string, err error) {
	// latest traces the chart with the changes so far.
	latest := t
	for _, edit := range edits {
		o := t.counterpart(edit.Object, latest.current)
		if o == nil {
			return nil, nil, fmt.Errorf("%s is not rendered on every platform", edit.Object.Ref)
		}
		if len(changes) > 0 && followedAnotherEdit(edit, o) {
			continue
		}
		change, rendered := latest.changeFor(edit, o)
		if rendered == nil {
			return nil, nil, fmt.Errorf("no value of the chart sets %s in %s", edit.Path, edit.Object.Origin.File)
		}
		wanted, _ := field.Decode(edit.Value)
		got, _ := fieldOf(latest.counterpart(o, rendered), edit.Path)
		if edit.Op == field.OpSet && isScalar(got) && got != wanted {
			replacements = append(replacements, fmt.Sprint(wanted), fmt.Sprint(got))
		}
		changes = append(changes, change)
		latest = newTracer(t.chart, change.over(latest.added), rendered)
	}
	return changes, replacements, nil
}

// followedAnotherEdit reports whether the value of an earlier edit feeds this edit's field too.
func followedAnotherEdit(edit object.Edit, rendered *object.Object) bool {
	if shows(rendered, edit) {
		return true
	}
	if edit.Op != field.OpSet {
		return false
	}
	before, _ := fieldOf(edit.Object, edit.Path)
	after, _ := fieldOf(rendered, edit.Path)
	return !reflect.DeepEqual(before, after)
}

// carrier returns the value through which one edit can be made.
func (t *tracer) carrier(edit object.Edit) (field.Path, bool) {
	change, rendered := t.changeFor(edit, edit.Object)
	return change.key, rendered != nil
}

// shows reports whether a new rendering of the edit's object has the edit made.
func shows(rendered *object.Object, edit object.Edit) bool {
	if rendered == nil {
		return false
	}
	wanted, _ := field.Decode(edit.Value)
	got, _ := fieldOf(rendered, edit.Path)
	switch edit.Op {
	case field.OpAppend:
		return holds(got, wanted)
	case field.OpSet:
		return reflect.DeepEqual(got, wanted)
	}
	parent := edit.Path[:len(edit.Path)-1]
	after, _ := fieldOf(rendered, parent)
	if !isList(after) {
		return got == nil
	}
	// A switch that merely alters the item has not removed it, so the names of the others must be all that is left.
	removed, _ := fieldOf(edit.Object, edit.Path)
	before, _ := fieldOf(edit.Object, parent)
	return !holds(after, removed) && slices.Equal(itemNames(after, nil), itemNames(before, removed))
}

func holds(list, item field.Tree) bool {
	items, _ := list.([]field.Tree)
	return slices.ContainsFunc(items, func(other field.Tree) bool { return reflect.DeepEqual(item, other) })
}

// itemNames lists the names of a list's items, but for one.
func itemNames(list, except field.Tree) []field.Tree {
	var names []field.Tree
	items, _ := list.([]field.Tree)
	for _, item := range items {
		if reflect.DeepEqual(item, except) {
			continue
		}
		name, _ := field.Get(item, field.Path{"name"})
		if name == nil || isScalar(name) {
			names = append(names, name)
		}
	}
	return names
}

// changeFor returns the change that makes one edit, and its output. The output is nil if no value does.
func (t *tracer) changeFor(edit object.Edit, o *object.Object) (valueChange, *rendering) {
	current, _ := fieldOf(o, edit.Path)
	var attempts []field.Edit
	if edit.Op == field.OpSet && isScalar(current) {
		if g, found := t.scalarSource(o, edit.Path, current); found {
			return t.rewriteScalar(edit, g, current)
		}
		attempts = t.editsOfEqualValues(edit, o, current)
	}
	attempts = append(attempts, t.editsOfLikeNamedValues(edit, o)...)
	if edit.Op == field.OpDelete {
		attempts = append(attempts, t.switchesOff(edit, o, current)...)
	}
	if change, rendered := t.firstThatShows(attempts, edit, o); rendered != nil {
		return change, rendered
	}
	return t.firstThatShows(t.editsBesideNeighbours(edit, o), edit, o)
}

func (t *tracer) firstThatShows(attempts []field.Edit, edit object.Edit, o *object.Object) (valueChange, *rendering) {
	for _, attempt := range attempts {
		change, ok := t.changeOf(attempt)
		if !ok {
			continue
		}
		rendered := t.renderWith(change)
		if shows(t.counterpart(o, rendered), edit) {
			return change, rendered
		}
	}
	return valueChange{}, nil
}

// rewriteScalar changes the value behind a scalar, allowing for text that the template puts around it.
func (t *tracer) rewriteScalar(edit object.Edit, from guess, current field.Tree) (valueChange, *rendering) {
	wanted, _ := field.Decode(edit.Value)
	text, isText := wanted.(string)
	before, after, embedded := strings.Cut(fmt.Sprint(current), fmt.Sprint(from.value))
	if isText && embedded {
		wanted = strings.TrimSuffix(strings.TrimPrefix(text, before), after)
	}
	change, _ := t.changeOf(field.Set(from.key, wanted)) // scalarSource has set this key before
	return change, t.renderWith(change)
}

// editsOfEqualValues is for a chart that allows a value only a few choices, and so refuses what scalarSource tries.
func (t *tracer) editsOfEqualValues(edit object.Edit, o *object.Object, current field.Tree) []field.Edit {
	isEqual := func(_ field.Path, value field.Tree) int {
		if _, isText := value.(string); isText && value == current {
			return 1
		}
		return 0
	}
	var attempts []field.Edit
	for _, g := range t.guesses(o, edit.Path.String(), isEqual) {
		attempts = append(attempts, field.Edit{Op: edit.Op, Path: g.key, Value: edit.Value})
	}
	return attempts
}

// editsOfLikeNamedValues makes the same edit below each value that is named like a field on the edit's path.
func (t *tracer) editsOfLikeNamedValues(edit object.Edit, o *object.Object) []field.Edit {
	isNamedAlike := func(key field.Path, _ field.Tree) int { return min(stepsCovered(key, edit.Path), 1) }
	var attempts []field.Edit
	for _, g := range t.guesses(o, edit.Path.String(), isNamedAlike) {
		rest := edit.Path[stepsCovered(g.key, edit.Path):]
		for _, key := range t.spellingsOf(g.key, o) {
			attempt := field.Edit{Op: edit.Op, Path: key.To(rest...), Value: edit.Value}
			if _, there := field.Get(t.values, attempt.Path); there || edit.Op != field.OpDelete {
				attempts = append(attempts, attempt)
			}
		}
	}
	return attempts
}

// spellingsOf puts a library's key at the level of the chart that uses it first. Users write it there,
// and the library merges its defaults in.
func (t *tracer) spellingsOf(key field.Path, o *object.Object) []field.Path {
	_, under := t.chart.template(o.Origin.File, t.current.output)
	for _, library := range t.current.libraries {
		if len(key) > len(library) && key.HasPrefix(library) && slices.Equal(library[:len(library)-1], under) {
			return []field.Path{under.To(key[len(library):]...), key}
		}
	}
	return []field.Path{key}
}

// stepsCovered returns how much of a field's path a value may stand for, by its name.
func stepsCovered(key, path field.Path) int {
	covered := 0
	best := 1
	for i, step := range path {
		// Nearly every path has these two.
		if step == "spec" || step == "template" {
			continue
		}
		if like := likeness(key[len(key)-1], step); like >= best {
			covered = i + 1
			best = like
		}
	}
	return covered
}

// switchesOff turns off each switch that may guard what the edit removes.
func (t *tracer) switchesOff(edit object.Edit, o *object.Object, current field.Tree) []field.Edit {
	name, _ := field.Get(current, field.Path{"name"})
	// volumePermissions.enabled is the switch of volume-permissions.
	plainName := strings.ReplaceAll(fmt.Sprint(name), "-", "")
	isOn := func(key field.Path, value field.Tree) int {
		if value != true {
			return 0
		}
		section := key[max(len(key)-2, 0)]
		return 1 + likeness(section, plainName)
	}
	var attempts []field.Edit
	for _, g := range t.guesses(o, fmt.Sprint(current, edit.Path), isOn) {
		attempts = append(attempts, field.Set(g.key, false))
	}
	return attempts
}

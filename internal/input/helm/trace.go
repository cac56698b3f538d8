package helm

import (
	"encoding/json"
	"slices"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// tracer finds the values behind rendered fields. Text only suggests a value; rendering again confirms it.
type tracer struct {
	chart *chart
	// added are laid over the user's values, and current is what the chart renders with them.
	added   values
	current *rendering
	// values are those of current, as a tree.
	values field.Tree
	// tried holds the output for each change. It is nil for one that the chart refused.
	tried map[string]*rendering
	// numbered is the output with each template's line numbers in comments.
	numbered *rendering
	// ranked is nil until the layers are needed.
	ranked []rankedLayer
}

func (r *Release) tracer() *tracer { return newTracer(r.chart, r.added, r.current) }

func newTracer(c *chart, added values, current *rendering) *tracer {
	data, _ := json.Marshal(current.values) // they were read from YAML
	tree, _ := field.Decode(data)
	return &tracer{chart: c, added: added, current: current, values: tree, tried: map[string]*rendering{}}
}

// valueChange is one value to set. A nil value removes the chart's default.
type valueChange struct {
	key   field.Path
	value field.Tree
	// edit is the same change of the values, which may reach into the list at key.
	edit field.Edit
}

// nested returns the change as a values file would have it, in JSON.
func (c valueChange) nested() []byte {
	data, _ := json.Marshal(c.value)
	for _, key := range slices.Backward(c.key) {
		data, _ = json.Marshal(map[string]json.RawMessage{key: data})
	}
	return data
}

// over returns the values with the change made.
func (c valueChange) over(base values) values {
	// Going through JSON makes numbers floats, as Helm's own are. Templates compare types.
	var change values
	_ = json.Unmarshal(c.nested(), &change)
	return loader.MergeMaps(base, change)
}

// changeOf turns an edit of the values into what a values file must say. Helm replaces a list whole.
func (t *tracer) changeOf(edit field.Edit) (valueChange, bool) {
	edited, err := edit.On(t.values)
	if err != nil {
		return valueChange{}, false
	}
	key := edit.Path
	for i := range key {
		if node, _ := field.Get(t.values, key[:i]); isList(node) {
			key = key[:i]
			break
		}
	}
	value, _ := field.Get(edited, key)
	return valueChange{key: key, value: value, edit: edit}, true
}

// renderWith renders the chart with one more change. It returns nil if the chart refuses it.
func (t *tracer) renderWith(change valueChange) *rendering {
	key := string(change.nested())
	if rendered, known := t.tried[key]; known {
		return rendered
	}
	rendered, err := t.chart.render(variation{values: change.over(t.added)})
	if err != nil || rendered.brokenSince(t.current) != nil {
		rendered = nil
	}
	t.tried[key] = rendered
	return rendered
}

// counterpart finds an object in another rendering, where its name may differ. It returns nil if there is none.
func (t *tracer) counterpart(o *object.Object, in *rendering) *object.Object {
	if in == nil {
		return nil
	}
	isSame := func(other *object.Object) bool { return other.Ref == o.Ref }
	after := siblingsOf(o, in)
	if i := slices.IndexFunc(after, isSame); i >= 0 {
		return after[i]
	}
	before := siblingsOf(o, t.current)
	if i := slices.IndexFunc(before, isSame); i >= 0 && len(before) == len(after) {
		return after[i]
	}
	return nil
}

// siblingsOf returns the objects of the same kind from the same template.
func siblingsOf(o *object.Object, in *rendering) []*object.Object {
	var siblings []*object.Object
	for _, other := range in.objects {
		if other.GroupKind() == o.GroupKind() && other.Origin.File == o.Origin.File {
			siblings = append(siblings, other)
		}
	}
	return siblings
}

// fieldOf reads a field of an object, which may be nil.
func fieldOf(o *object.Object, path field.Path) (field.Tree, bool) {
	if o == nil {
		return nil, false
	}
	data, _ := o.JSON() // it was decoded before
	tree, _ := field.Decode(data)
	return field.Get(tree, path)
}

func isList(tree field.Tree) bool {
	_, ok := tree.([]field.Tree)
	return ok
}

func isScalar(tree field.Tree) bool {
	_, isMap := tree.(map[string]field.Tree)
	return tree != nil && !isMap && !isList(tree)
}

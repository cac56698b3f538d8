package helm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/placeholder"
)

// Rewrites implements install.Tracer.
func (r *Release) Rewrites(edits []object.Edit) ([]install.Rewrite, error) {
	t := r.tracer()
	changes, replacements, err := t.translate(edits)
	if err != nil {
		return nil, err
	}
	homes := make([][]rankedLayer, len(changes))
	most := 0
	for i, change := range changes {
		homes[i], err = t.homesFor(change)
		if err != nil {
			return nil, err
		}
		most = max(most, len(homes[i]))
	}
	var ways []install.Rewrite
	var firstErr error
	for choice := range most {
		more, err := t.rewritesIn(changes, homes, choice)
		firstErr = cmp.Or(firstErr, err)
		for _, way := range more {
			way.Replacements = slices.Concat(replacements, way.Replacements)
			ways = append(ways, way)
		}
	}
	if len(ways) == 0 {
		return nil, firstErr
	}
	return ways, nil
}

// homesFor refuses a change that would override what nobody can see, or that something stronger would override.
func (t *tracer) homesFor(change valueChange) ([]rankedLayer, error) {
	key := change.edit.Path
	if t.chart.isSetByFlag(change.key) {
		return nil, change.setByFlag()
	}
	if source := cmp.Or(t.overriddenBy(key), t.chart.unknown.within(change)); source != "" {
		return nil, fmt.Errorf("%s may come from %s; change it there", key, source)
	}
	setter, _ := t.setterOf(key)
	if setter.Secret {
		return nil, fmt.Errorf("%s comes from a Secret; change it there", key)
	}
	// A variable may have another value elsewhere.
	if variable := variableAt(setter, key); variable != "" && change.edit.Op != field.OpAppend {
		return nil, fmt.Errorf("%s comes from %s; change that variable", key, variable)
	}
	homes := t.homesOf(key)
	if len(homes) == 0 {
		return nil, fmt.Errorf("no file of this repository can set %s", key)
	}
	return homes, nil
}

// variableAt returns the variable that a scalar is written as.
func variableAt(layer rankedLayer, key field.Path) string {
	if layer.Field == nil {
		return ""
	}
	place, found := placeIn(layer.Layer, key)
	if !found {
		return ""
	}
	written := place.Spot().Value
	if variables := variablesIn(written); len(variables) > 0 && !strings.Contains(written, "\n") {
		return variables[0]
	}
	return ""
}

// layerEdits are edits of the values of one layer.
type layerEdits struct {
	layer rankedLayer
	edits []field.Edit
}

// rewritesIn makes each change in its home of that number, or in its last.
func (t *tracer) rewritesIn(changes []valueChange, homes [][]rankedLayer, choice int) ([]install.Rewrite, error) {
	var all []*layerEdits
	for i, change := range changes {
		home := homes[i][min(choice, len(homes[i])-1)]
		edit, err := t.editIn(home, change)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(all, func(other *layerEdits) bool {
			return other.layer.rank == home.rank && other.layer.Path == home.Path
		})
		if at < 0 {
			at = len(all)
			all = append(all, &layerEdits{layer: home})
		}
		all[at].edits = append(all[at].edits, edit)
	}
	var ways []install.Rewrite
	for _, each := range all {
		more, err := each.rewrites()
		if err != nil || len(more) == 0 {
			return nil, err
		}
		ways = install.Combined(ways, more)
	}
	return ways, nil
}

// editIn returns the edit that makes a change in one layer.
func (t *tracer) editIn(home rankedLayer, change valueChange) (field.Edit, error) {
	old, _ := field.Get(t.values, change.key)
	own, hasKey := field.Get(home.values, change.key)
	switch {
	case home.Key != "":
		return editOfParameter(home, change.edit)
	case hasKey && isList(own):
		return change.edit, nil
	case isList(old):
		return field.Set(change.key, change.value), t.checkRestating(change.key)
	case change.edit.Op == field.OpDelete && hasKey && t.isOnlySetter(change.key):
		return change.edit, nil
	}
	return field.Set(change.key, change.value), nil
}

func (t *tracer) isOnlySetter(key field.Path) bool {
	setters := 0
	for _, layer := range t.layers() {
		if layer.decides(key) {
			setters++
		}
	}
	return setters == 1
}

// editOfParameter changes the one value of a layer, such as a parameter of an Application.
func editOfParameter(layer rankedLayer, edit field.Edit) (field.Edit, error) {
	old, _ := field.Get(layer.values, edit.Path)
	value, _ := field.Decode(edit.Value)
	text := fmt.Sprint(value)
	isPlain := isScalar(old) && isScalar(value) && !strings.ContainsAny(text, `,\{`)
	if edit.Op != field.OpSet || !isPlain || layer.Field == nil || layer.Path != "" {
		return field.Edit{}, fmt.Errorf("%s is set by the parameter %s; change it there", edit.Path, layer.Key)
	}
	if _, isText := layer.Field.Value().(string); isText {
		return field.Set(nil, text), nil
	}
	return field.Set(nil, value), nil
}

// checkRestating refuses to copy a list into another layer if that would fix a variable's value, or show a Secret's.
func (t *tracer) checkRestating(key field.Path) error {
	for _, layer := range t.layers() {
		if !layer.decides(key) {
			continue
		}
		if layer.Secret || layer.Unknown != "" {
			return fmt.Errorf("%s is a list with values from a Secret; change it there", key)
		}
		if !isAsWritten(layer, key) {
			return fmt.Errorf("%s is a list with variables in it, which a copy would lose", key)
		}
		// One key may set just an item, and leave the rest to a weaker layer.
		if layer.Key == "" {
			break
		}
	}
	return nil
}

// isAsWritten reports whether a layer's value stands in the user's file with no variable in it.
func isAsWritten(layer rankedLayer, key field.Path) bool {
	value, _ := field.Get(layer.values, key)
	if data, _ := json.Marshal(value); bytes.Contains(data, []byte("${")) {
		return false
	}
	if layer.Field == nil {
		return true
	}
	place, found := placeIn(layer.Layer, key)
	if !found {
		return true
	}
	data, _ := decode.JSON(place.Doc) // text that is no YAML yet is searched whole
	document, _ := field.Decode(data)
	written, found := field.Get(document, place.Path)
	if reflect.DeepEqual(written, value) {
		return true
	}
	text := fmt.Sprint(written)
	if !found {
		text = string(place.Doc.Text)
	}
	return !placeholder.MayOccur([]byte(text)) && !strings.Contains(text, "{{")
}

func (e *layerEdits) rewrites() ([]install.Rewrite, error) {
	layer := e.layer
	switch {
	case layer.Field == nil:
		return e.rewriteFile()
	case layer.Key != "" || !holdsText(layer.Layer):
		return layer.Field.Rewrites(e.edits)
	case len(bytes.TrimSpace(layer.Text.UTF8)) > 0:
		return layer.Field.RewritesInside(e.edits)
	}
	text, err := yamledit.Apply(nil, e.edits)
	if err != nil {
		return nil, err
	}
	return layer.Field.Rewrites([]field.Edit{field.Set(nil, string(text))})
}

func (e *layerEdits) rewriteFile() ([]install.Rewrite, error) {
	var rewrite install.Rewrite
	for _, edit := range e.edits {
		place, _ := placeIn(e.layer.Layer, edit.Path) // a file that can be edited has a place for any key
		textEdit, err := place.Edit(edit)
		if err != nil {
			return nil, err
		}
		rewrite.Edits = append(rewrite.Edits, textEdit)
	}
	return []install.Rewrite{rewrite}, nil
}

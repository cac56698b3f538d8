package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// wanted is the edits of one object, as it was before Finish.
type wanted struct {
	*history
	object *object.Object
	edits  []field.Edit
}

// Rewrites implements install.Tracer. The ways are: where each field is set, in the object's own last patch,
// in a new patch of the top kustomization, and in a new one of the owner.
func (c *content) Rewrites(edits []object.Edit) ([]install.Rewrite, error) {
	all, err := c.wantedBy(edits)
	if err != nil {
		return nil, err
	}
	ways, reason := c.whereSet(all)
	for _, find := range []func([]wanted) ([]install.Rewrite, error){inOwnPatches, c.inNewPatches, c.inOwnersPatches} {
		more, err := find(all)
		reason = cmp.Or(reason, err)
		for _, way := range more {
			if !slices.ContainsFunc(ways, func(known install.Rewrite) bool { return isSameWay(known, way) }) {
				ways = append(ways, way)
			}
		}
	}
	if len(ways) == 0 {
		return nil, cmp.Or(reason, errNoFile)
	}
	return ways, nil
}

var errNoFile = errors.New("no file of this repository can change it")

func isSameWay(a, b install.Rewrite) bool {
	return slices.EqualFunc(a.Edits, b.Edits, func(a, b install.TextEdit) bool {
		return a.Doc.File == b.Doc.File && a.Doc.Offset == b.Doc.Offset && reflect.DeepEqual(resultOf(a), resultOf(b))
	})
}

// resultOf is nil for an edit that cannot be made.
func resultOf(edit install.TextEdit) field.Tree {
	result, _ := edit.On(treeOfObject(&object.Object{Origin: edit.Doc}))
	return result
}

func (c *content) wantedBy(edits []object.Edit) ([]wanted, error) {
	var all []wanted
	for _, edit := range edits {
		b := c.builtOf(edit.Object)
		if b == nil {
			return nil, fmt.Errorf("%s is not of this build", edit.Object.Ref)
		}
		h := c.plan.historyOf(b)
		before, err := h.withVariables(edit)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(all, func(w wanted) bool { return w.object == edit.Object })
		if i < 0 {
			i = len(all)
			all = append(all, wanted{history: h, object: edit.Object})
		}
		all[i].edits = append(all[i].edits, before)
	}
	return all, nil
}

// whereSet edits each field where it is set. A chart may have several ways to set its own.
func (c *content) whereSet(all []wanted) ([]install.Rewrite, error) {
	var inFiles install.Rewrite
	var charts []*release
	inCharts := map[*release][]object.Edit{}
	for _, w := range all {
		rule := inOwnPatch
		if w.input != nil {
			rule = withParent
		}
		for _, edit := range w.edits {
			t := w.trace(edit.Path, rule)
			if t.isInChart() {
				r := t.input.release
				if inCharts[r] == nil {
					charts = append(charts, r)
				}
				inCharts[r] = append(inCharts[r], t.editInChart(edit))
				continue
			}
			textEdit, err := c.textEdit(t, edit)
			if err != nil {
				return nil, err
			}
			inFiles.Edits = append(inFiles.Edits, textEdit)
		}
	}
	ways := []install.Rewrite{inFiles}
	for _, r := range charts {
		more, err := r.rewrites(inCharts[r])
		if err != nil {
			return nil, err
		}
		ways = install.Combined(ways, more)
	}
	return ways, nil
}

func (t trace) editInChart(edit field.Edit) object.Edit {
	edit.Path = t.path
	return object.Edit{Object: t.input.object, Edit: edit}
}

func (r *release) rewrites(edits []object.Edit) ([]install.Rewrite, error) {
	ways, err := r.content.Rewrites(edits)
	if err == nil && len(ways) == 0 {
		return nil, errNoFile
	}
	return ways, err
}

func (c *content) textEdit(t trace, edit field.Edit) (install.TextEdit, error) {
	if t.change != nil && t.change.generator != nil {
		if textEdit, isLiteral := t.change.generator.literalEdit(edit); isLiteral {
			return textEdit, nil
		}
	}
	place, found := c.placeOf(t)
	if !found {
		return install.TextEdit{}, errNoFile
	}
	// A step of a JSON patch must keep its value.
	if t.change != nil && t.change.isStep && edit.Op == field.OpDelete && slices.Equal(t.path, t.change.at) {
		return install.TextEdit{}, errors.New("a step of a JSON patch sets it")
	}
	return place.Edit(edit)
}

// patchEntry is an item of a list of patches. types.Patch would put the target last, below the patch's many lines.
type patchEntry struct {
	Target *types.Selector `json:"target"`
	Patch  string          `json:"patch"`
}

func (c *content) inNewPatches(all []wanted) ([]install.Rewrite, error) {
	l, edits, err := c.newPatches(all, false)
	if err != nil || l == nil {
		return nil, err
	}
	var way install.Rewrite
	for _, edit := range edits {
		edit.Path = field.Path{"patches"}
		way.Edits = append(way.Edits, install.TextEdit{Doc: l.document(), Edit: edit})
	}
	return []install.Rewrite{way}, nil
}

func (c *content) inOwnersPatches(all []wanted) ([]install.Rewrite, error) {
	l, edits, err := c.newPatches(all, true)
	if err != nil || l == nil {
		return nil, err
	}
	return l.owner.Rewrites(edits)
}

// newPatches returns edits that append a JSON patch for each object to a layer's list. The layer is nil if none has one.
func (c *content) newPatches(all []wanted, inOwner bool) (*layer, []field.Edit, error) {
	var l *layer
	var edits []field.Edit
	for _, w := range all {
		at, found := w.lastOpening(inOwner)
		if !found {
			return nil, nil, nil
		}
		l = at.layer
		state := w.stateAfter(at.changes)
		text, err := jsonPatch(state, w.editsOf(state))
		if err != nil {
			return nil, nil, err
		}
		target := &types.Selector{}
		target.Kind = at.id.Kind
		target.Name = regexp.QuoteMeta(at.id.Name)
		if hasTwin(w.object, c.objects) {
			target.Namespace = regexp.QuoteMeta(at.id.EffectiveNamespace())
		}
		edits = append(edits, field.Append(nil, patchEntry{Target: target, Patch: text}))
	}
	return l, edits, nil
}

// hasTwin reports whether another namespace has an object of the same kind and name.
func hasTwin(o *object.Object, objects []*object.Object) bool {
	return slices.ContainsFunc(objects, func(other *object.Object) bool {
		return other.Kind == o.Kind && other.Name == o.Name && other.Namespace != o.Namespace
	})
}

func (h *history) lastOpening(inOwner bool) (openingState, bool) {
	for _, at := range slices.Backward(h.openings) {
		if at.inOwner == inOwner {
			return at, true
		}
	}
	return openingState{}, false
}

// stateAfter is the object after so many changes. After the last it is as built, which has the transformers' work too.
func (h *history) stateAfter(changes int) field.Tree {
	if changes == len(h.changes) {
		return h.built
	}
	return h.changes[changes].before
}

// editsOf returns the edits for an earlier state of the object.
func (w wanted) editsOf(state field.Tree) []field.Edit {
	edits := slices.Clone(w.edits)
	for i, edit := range edits {
		edits[i].Path, _ = translate(w.built, state, edit.Path, inVersion)
	}
	return edits
}

// Apply implements install.Content. What an object names is changed through Rewrites.
func (c *content) Apply([]object.Edit) (install.Applied, error) { return install.Applied{}, errNoFile }

// Change implements install.Content.
func (c *content) Change(string) (*install.Change, error) { return nil, nil }

package kustomize

import (
	"fmt"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/placeholder"
)

// trace is the last thing that set a field.
type trace struct {
	*history
	// change is nil for the base. Path is the field's after the change, or in the base.
	change *change
	path   field.Path
	// isTransformed means that something else gave the field another value since, as images or namePrefix do.
	isTransformed bool
	// transformer is the place of that, if it was found.
	transformer *install.Place
}

// absent says where a field belongs that an object lacks.
type absent int

const (
	// withParent is whatever set its nearest parent. Overlays that share a base then share one finding.
	withParent absent = iota
	// inOwnPatch is the last patch of this very object that has the nearest parent, if there is one.
	inOwnPatch
)

// traceOf returns false for an object of some other content.
func (c *content) traceOf(o *object.Object, path field.Path, rule absent) (trace, bool) {
	b := c.builtOf(o)
	if b == nil {
		return trace{}, false
	}
	h := c.plan.historyOf(b)
	// A chart's values are a better place for what is new than a patch of its output.
	if h.input != nil {
		rule = withParent
	}
	return h.trace(h.beforeFinish(o, path), rule), true
}

// beforeFinish returns the path of a field as Kustomize built it. It ends at a variable that became a collection.
func (h *history) beforeFinish(o *object.Object, path field.Path) field.Path {
	path, depth := translate(treeOfObject(o), h.built, path, inVersion)
	if value, _ := field.Get(h.built, path[:depth]); variableIn(value) != "" {
		return path[:depth]
	}
	return path
}

func treeOfObject(o *object.Object) field.Tree { return install.Field{Object: o}.Value() }

// variableIn returns the first variable of a text, or "".
func variableIn(value field.Tree) string {
	text, _ := value.(string)
	if variables := placeholder.Find(text); len(variables) > 0 {
		return variables[0]
	}
	return ""
}

func (h *history) trace(path field.Path, rule absent) trace {
	depth := depthIn(h.built, path)
	if depth < len(path) {
		return h.traceAbsent(path, depth, rule)
	}
	t := h.lastChange(path, (*change).sets)
	if t.change != nil && t.change.generator != nil {
		return t
	}
	value, _ := field.Get(h.built, path)
	given, exists := field.Get(t.state(), t.path)
	// Kustomize trims an inline patch, so a block scalar at its end loses the last line break.
	differs := !isCollection(value) && strings.TrimSpace(fmt.Sprint(given)) != strings.TrimSpace(fmt.Sprint(value))
	if !exists || differs {
		t.isTransformed = true
		t.transformer = h.transformerOf(path, value)
	}
	return t
}

func (h *history) traceAbsent(path field.Path, depth int, rule absent) trace {
	t := h.lastChange(path[:depth+1], (*change).removes)
	if t.change != nil {
		t.path = t.path.To(path[depth+1:]...)
		return t
	}
	t = h.lastChange(path[:depth], func(c *change, parent field.Path) bool {
		isOwn := rule == inOwnPatch && c.patch != nil && c.patch.isSpecific()
		if isOwn && c.has(parent) {
			return true
		}
		return c.sets(parent)
	})
	t.path = t.path.To(path[depth:]...)
	return t
}

// lastChange follows a field back through the changes, up to the first that is wanted, or else to the base.
func (h *history) lastChange(path field.Path, isWanted func(*change, field.Path) bool) trace {
	state := h.built
	for _, c := range slices.Backward(h.changes) {
		path, _ = translate(state, c.after, path, inVersion)
		state = c.after
		if isWanted(c, path) {
			return trace{history: h, change: c, path: path}
		}
	}
	path, _ = translate(state, h.base, path, inVersion)
	return trace{history: h, path: path}
}

// state is the object in which the trace's path holds.
func (t trace) state() field.Tree {
	if t.change == nil {
		return t.base
	}
	return t.change.after
}

func (h *history) transformerOf(path field.Path, value field.Tree) *install.Place {
	for _, l := range slices.Backward(h.layers) {
		if entry := transformerOf(l.written, path, value); entry != nil && l.isEditable() {
			reason := fmt.Sprintf("%s in %s sets it; change it there", entry[0], l.file.Path)
			return &install.Place{Doc: l.document(), Path: entry, ReadOnly: reason}
		}
	}
	return nil
}

// isInChart reports whether the field is as a chart rendered it.
func (t trace) isInChart() bool { return t.input != nil && t.change == nil && t.transformer == nil }

// Place implements install.Tracer.
func (c *content) Place(o *object.Object, path field.Path) (install.Place, bool) {
	t, found := c.traceOf(o, path, inOwnPatch)
	if !found {
		return install.Place{}, false
	}
	return c.placeOf(t)
}

func (c *content) placeOf(t trace) (install.Place, bool) {
	if t.transformer != nil {
		return *t.transformer, true
	}
	place, found := c.placeOfSetter(t)
	if t.isTransformed && place.ReadOnly == "" {
		place.ReadOnly = "Kustomize changes it after " + place.Doc.File + " sets it"
	}
	return place, found
}

func (c *content) placeOfSetter(t trace) (install.Place, bool) {
	s := t.source
	switch {
	case t.change != nil:
		return t.change.place(t.path)
	case s == nil:
		return install.Place{}, false
	case t.input != nil:
		return t.input.release.place(t.input.object, t.path)
	case s.generator != nil:
		return s.generator.place(t.path)
	case s.file.Fetched:
		return s.layer.placeOfFetched(s.entry, s.file.Path)
	}
	doc := c.plan.documentAt(s, t.index)
	doc.Prefix = t.prefix
	return install.Place{Doc: doc, Path: t.path}, true
}

// documentAt splits each file once, since it may hold thousands of objects with a finding each.
func (p *plan) documentAt(s *source, index int) object.Origin {
	s.once.Do(func() { s.documents = p.snippetOf(s).documents() })
	return s.documents[index]
}

// place asks the chart, and for a fetched one without such a value gives the entry that names it.
func (r *release) place(o *object.Object, path field.Path) (install.Place, bool) {
	if place, found := r.content.Place(o, path); found {
		return place, true
	}
	if !r.inflated {
		return install.Place{}, false
	}
	return r.layer.placeOfFetched(r.entry, o.Origin.File)
}

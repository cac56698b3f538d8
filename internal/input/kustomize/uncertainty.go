package kustomize

import (
	"slices"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// uncertainty asks each chart what its unknown values may do. They do nothing to a field that a patch has set.
type uncertainty struct {
	content *content
}

func (p *plan) hasUnknownValues() bool {
	return slices.ContainsFunc(p.releases, func(r *release) bool { return r.uncertainty != nil })
}

// Overrides implements install.Uncertainty.
func (u uncertainty) Overrides(o *object.Object, path field.Path) string {
	from, paths := u.inChart(o, path)
	if from == nil || len(paths) == 0 {
		return ""
	}
	return from.release.uncertainty.Overrides(from.object, paths[0])
}

// Varies implements install.Uncertainty.
func (u uncertainty) Varies(o *object.Object, paths ...field.Path) string {
	from, paths := u.inChart(o, paths...)
	if from == nil {
		return ""
	}
	return from.release.uncertainty.Varies(from.object, paths...)
}

// inChart returns an object as a chart with unknown values rendered it, and those of the fields that are still so.
func (u uncertainty) inChart(o *object.Object, paths ...field.Path) (*input, []field.Path) {
	b := u.content.builtOf(o)
	// A fix builds the kustomization again, and the install keeps this.
	if b == nil {
		i := slices.IndexFunc(u.content.objects, func(first *object.Object) bool { return first.Ref == o.Ref })
		if i < 0 {
			return nil, nil
		}
		b = u.content.built[u.content.objects[i]]
	}
	if b.input == nil || b.input.release.uncertainty == nil {
		return nil, nil
	}
	h := u.content.plan.historyOf(b)
	var inChart []field.Path
	for _, path := range paths {
		if t := h.trace(h.beforeFinish(o, path), withParent); t.isInChart() {
			inChart = append(inChart, t.path)
		}
	}
	return b.input, inChart
}

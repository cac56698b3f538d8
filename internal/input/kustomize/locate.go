package kustomize

import (
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

// Locate implements install.Content. A field that no line gives its value stays in the built text.
func (c *content) Locate(queries []install.Query) []install.Location {
	locations := make([]install.Location, len(queries))
	baseNames := make([]string, len(queries))
	// A chart takes all its queries at once.
	inCharts := map[*release][]install.Query{}
	indexes := map[*release][]int{}
	for i, query := range queries {
		t, found := c.traceOf(query.Object, query.Field, withParent)
		switch {
		case !found:
			locations[i] = inBuiltText(query)
			continue
		case t.isInChart():
			r := t.input.release
			inChart := install.Query{Object: t.input.object, Field: t.path, Edits: c.editsOfChart(r, query.Edits)}
			inCharts[r] = append(inCharts[r], inChart)
			indexes[r] = append(indexes[r], i)
		default:
			locations[i] = c.locate(query, t)
		}
		if t.resource != nil && t.resource.GetName() != query.Object.Name {
			baseNames[i] = t.resource.GetName()
		}
	}
	for r, inChart := range inCharts {
		for i, location := range r.content.Locate(inChart) {
			locations[indexes[r][i]] = location
		}
	}
	for i, name := range baseNames {
		locations[i].BaseName = name
	}
	return locations
}

func (c *content) locate(query install.Query, t trace) install.Location {
	place, found := c.placeOf(t)
	isFetched := t.source != nil && t.source.file.Fetched
	isUnexplained := t.isTransformed && t.transformer == nil && !isFetched
	if found && !isUnexplained {
		return place.Location()
	}
	if owner := c.plan.install.Owner; !found && owner != nil {
		if place, found := owner.To("spec").Place(); found {
			return place.Location()
		}
	}
	location := inBuiltText(query)
	if isFetched && c.plan.top.isEditable() {
		location.File = c.plan.top.file.Path
	}
	return location
}

func inBuiltText(query install.Query) install.Location {
	return install.LocateInText([]install.Query{query})[0]
}

// editsOfChart returns a fix's edits as the chart would have to make them, or nil if it cannot make them all.
func (c *content) editsOfChart(r *release, edits []object.Edit) []object.Edit {
	var inChart []object.Edit
	for _, edit := range edits {
		t, found := c.traceOf(edit.Object, edit.Path, withParent)
		if !found || !t.isInChart() || t.input.release != r {
			return nil
		}
		inChart = append(inChart, t.editInChart(edit.Edit))
	}
	return inChart
}

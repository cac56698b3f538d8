package helm

import (
	"cmp"
	"slices"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// Locate implements install.Content. It prefers a value to the template.
func (r *Release) Locate(queries []install.Query) []install.Location {
	t := r.tracer()
	locations := install.LocateInText(queries)
	for i, query := range queries {
		key, hasValue := t.valueFor(query)
		if hasValue {
			locations[i] = t.valueLocation(key, locations[i].File)
			locations[i].ValuesKey = key
		} else {
			locations[i] = t.templateLocation(query, locations[i])
			locations[i].NoValue = true
		}
	}
	return locations
}

// valueLocation is where a value is set, or else where it would be added.
func (t *tracer) valueLocation(key field.Path, template string) install.Location {
	if t.chart.isSetByFlag(key) {
		return install.Location{File: "--set"}
	}
	if t.chart.isInput() && !t.isDownloaded(key) {
		file, spot := t.definition(key)
		return install.Location{File: cmp.Or(file, template), Spot: spot}
	}
	if setter, found := t.setterOf(key); found && setter.Secret {
		if place, found := placeIn(setter.Layer, key); found {
			spot := place.Spot()
			return install.Location{File: place.Doc.File, Spot: yamledit.Spot{Line: spot.Line, Column: spot.Column}}
		}
	}
	if place, found := t.valuePlace(key); found {
		return place.Location()
	}
	return t.chart.namingLocation(template, t.current.output)
}

// templateLocation is the line that writes a field, if the template is the user's.
func (t *tracer) templateLocation(query install.Query, rendered install.Location) install.Location {
	template, _ := t.chart.template(query.Object.Origin.File, t.current.output)
	if !t.chart.leadsTo(template) {
		return t.chart.namingLocation(rendered.File, t.current.output)
	}
	if file, spot, found := t.templateLine(query.Object, query.Field); found {
		return install.Location{File: file, Spot: spot}
	}
	if slices.ContainsFunc(t.chart.install.Values, func(layer install.Layer) bool { return layer.Secret }) {
		return install.Location{File: rendered.File}
	}
	return rendered
}

// namingLocation is where the user names the chart that a downloaded template belongs to.
func (c *chart) namingLocation(template string, in *output) install.Location {
	if owner := c.install.Owner; owner != nil {
		if place, found := owner.To("metadata", "name").Place(); found {
			return place.Location()
		}
		return install.Location{File: owner.Object.Origin.File}
	}
	_, under := c.template(template, in)
	for _, name := range []string{"requirements.yaml", ChartFile} {
		if entry, found := c.entry(name); found && !entry.fetched && len(under) > 0 {
			return dependencyPlace(entry, under[0]).Location()
		}
	}
	return install.Location{File: c.path()}
}

// dependencyPlace finds a dependency by the key of its values.
func dependencyPlace(entry chartEntry, key string) install.Place {
	place := install.Place{Doc: object.Origin{File: entry.shown, Text: entry.data, Line: 1}}
	metadata, err := decode.Document[chartv2.Metadata](place.Doc)
	if err != nil {
		return place
	}
	for i, d := range metadata.Dependencies {
		if d != nil && cmp.Or(d.Alias, d.Name) == key {
			place.Path = field.Path{}.At("dependencies", i).To("name")
		}
	}
	return place
}

// valueFor looks for the value that would make the fix, then for the one behind the field, then for one that would fill it.
func (t *tracer) valueFor(query install.Query) (field.Path, bool) {
	if edit, found := mainEdit(query); found {
		if key, found := t.carrier(edit); found {
			return key, true
		}
	}
	if key, found := t.source(query.Object, query.Field); found {
		return key, true
	}
	if edit, found := trialEdit(query.Field); found {
		return t.carrier(object.Edit{Object: query.Object, Edit: edit})
	}
	return nil, false
}

// mainEdit picks the edit that stands for a fix. If the fix removes the field, the value that removes it says most.
func mainEdit(query install.Query) (object.Edit, bool) {
	if len(query.Edits) == 0 || query.Edits[0].Object != query.Object {
		return object.Edit{}, false
	}
	last := query.Edits[len(query.Edits)-1]
	if last.Op == field.OpDelete && query.Field.HasPrefix(last.Path) {
		return last, true
	}
	return query.Edits[0], true
}

// trialEdit fills a field that charts commonly leave empty.
func trialEdit(path field.Path) (field.Edit, bool) {
	if len(path) == 0 {
		return field.Edit{}, false
	}
	switch path[len(path)-1] {
	case "tolerations":
		return field.Append(path, map[string]string{"key": "probe"}), true
	case "nodeSelector":
		return field.Set(path.To("probe"), "probe"), true
	case "storageClassName":
		return field.Set(path, "probe"), true
	}
	return field.Edit{}, false
}

// definition is where an input's value is set: the last of the user's files that has it, or else the chart's own.
func (t *tracer) definition(key field.Path) (file string, spot yamledit.Spot) {
	for _, layer := range slices.Backward(t.chart.install.Values) {
		if found := locateInLayer(layer, key); found.Exact {
			return layer.Path, found
		}
	}
	for _, layer := range t.current.defaults {
		if layer.Fetched {
			continue
		}
		found := locateInLayer(layer, key)
		if found.Exact {
			return layer.Path, found
		}
		// A value that nothing sets would go beside the defaults of the innermost chart.
		if found.Line > 0 {
			file = layer.Path
			spot = found
		}
	}
	return file, spot
}

// locateInLayer returns the key or its nearest parent. The spot is zero if the layer is empty, or another subchart's.
func locateInLayer(layer install.Layer, key field.Path) yamledit.Spot {
	var spot yamledit.Spot
	if !key.HasPrefix(layer.Under) {
		return spot
	}
	for _, doc := range slices.Backward(decode.Split(object.Origin{Text: layer.Text.UTF8})) {
		spot = decode.Locate(doc, key[len(layer.Under):])
		if spot.Exact {
			break
		}
	}
	return spot
}

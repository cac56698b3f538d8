package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// valuesOf returns a chart's values from low to high.
func (p *plan) valuesOf(l *layer, c *chart, owner install.Field, spec helm.Spec) ([]install.Layer, error) {
	var layers []install.Layer
	merge := cmp.Or(c.ValuesMerge, "override")
	if !slices.Contains([]string{"override", "merge", "replace"}, merge) {
		return nil, fmt.Errorf("valuesMerge is %s, and must be override, merge or replace", merge)
	}
	hasInline := len(c.ValuesInline) > 0
	isReplaced := hasInline && merge == "replace"
	if c.ValuesFile != "" && !isReplaced {
		file, err := p.valuesFile(l, c.ValuesFile)
		if err != nil {
			return nil, err
		}
		layers = append(layers, file)
	}
	// With no values at all, a fix starts valuesInline.
	if hasInline || len(layers)+len(c.AdditionalValuesFiles) == 0 {
		inline, err := inlineValues(c, owner, merge, spec)
		if err != nil {
			return nil, err
		}
		layers = append(layers, inline)
	}
	if merge == "merge" {
		slices.Reverse(layers)
	}
	for _, name := range c.AdditionalValuesFiles {
		file, err := p.valuesFile(l, name)
		if err != nil {
			return nil, err
		}
		layers = append(layers, file)
	}
	return layers, nil
}

func (p *plan) valuesFile(l *layer, name string) (install.Layer, error) {
	var err error
	if remoteName.MatchString(name) {
		name, err = p.fetchFile(l, name)
	} else {
		err = p.checkInside(l, name)
	}
	if err != nil {
		return install.Layer{}, err
	}
	file := p.shownIn(l, name)
	text, err := p.disk.text(l.pathOf(name))
	return install.Layer{Path: file.Path, Fetched: file.Fetched, Text: text}, err
}

func inlineValues(c *chart, owner install.Field, merge string, spec helm.Spec) (install.Layer, error) {
	values := map[string]field.Tree{}
	maps.Copy(values, c.ValuesInline)
	// With no valuesFile, Kustomize takes the chart's own values for it.
	if merge == "merge" && c.ValuesFile == "" {
		values = without(values, defaultValues(spec))
	}
	if merge == "override" && hasNull(values) {
		values = withDefaultsForNulls(values, defaultValues(spec))
	}
	text, err := json.Marshal(values)
	inline := owner.To("valuesInline")
	return install.Layer{Text: decode.Text{UTF8: text}, Field: &inline}, err
}

// without returns the values that no others override.
func without(values, others map[string]field.Tree) map[string]field.Tree {
	kept := maps.Clone(values)
	for key, other := range others {
		mapping, isMapping := values[key].(map[string]field.Tree)
		otherMapping, isOtherMapping := other.(map[string]field.Tree)
		if isMapping && isOtherMapping {
			kept[key] = without(mapping, otherMapping)
		} else {
			delete(kept, key)
		}
	}
	return kept
}

func hasNull(value field.Tree) bool {
	mapping, _ := value.(map[string]field.Tree)
	return value == nil || slices.ContainsFunc(slices.Collect(maps.Values(mapping)), hasNull)
}

// withDefaultsForNulls mirrors Kustomize's merge, which spends a null on the values file. Helm never sees it.
func withDefaultsForNulls(values, defaults map[string]field.Tree) map[string]field.Tree {
	filled := maps.Clone(values)
	for key, value := range values {
		if value == nil {
			filled[key] = defaults[key]
		}
		if mapping, isMapping := value.(map[string]field.Tree); isMapping {
			below, _ := defaults[key].(map[string]field.Tree)
			filled[key] = withDefaultsForNulls(mapping, below)
		}
	}
	return filled
}

const defaultsFile = "values.yaml"

// defaultValues is empty if they cannot be read, which rendering then reports.
func defaultValues(spec helm.Spec) map[string]field.Tree {
	text, _ := decode.TextOf(defaultsFile, defaultsText(spec))
	data, _ := decode.JSON(object.Origin{Text: text.UTF8})
	tree, _ := field.Decode(data)
	values, _ := tree.(map[string]field.Tree)
	return values
}

func defaultsText(spec helm.Spec) []byte {
	if spec.Tree != nil {
		data, _ := spec.Tree.ReadFile(path.Join(spec.Name, defaultsFile))
		return data
	}
	packed, _ := decode.InputBytes(spec.Archive.Path, nil)
	entries, _ := archive.LoadArchiveFiles(bytes.NewReader(packed))
	for _, entry := range entries {
		if entry.Name == defaultsFile {
			return entry.Data
		}
	}
	return nil
}

// ownerOf returns a chart's entry as if it were an object, so that Helm's way back to its values serves here too.
func (p *plan) ownerOf(c *chart) install.Field {
	text, _ := json.Marshal(c.HelmChart) // it was decoded from JSON
	entry := &object.Object{
		Ref:    object.Ref{Kind: "helmCharts", Name: c.Name},
		Origin: object.Origin{File: p.top.file.Path, Text: text},
	}
	return install.Field{Install: &install.Install{Content: &chartEntry{chart: c}, Owner: p.install.Owner}, Object: entry}
}

// chartEntry is the way back from such an object. It is only ever used as an install.Tracer.
type chartEntry struct {
	install.Content
	chart *chart
}

// Place implements install.Tracer.
func (e *chartEntry) Place(_ *object.Object, path field.Path) (install.Place, bool) {
	return e.chart.place(path)
}

// Rewrites implements install.Tracer.
func (e *chartEntry) Rewrites(edits []object.Edit) ([]install.Rewrite, error) {
	var way install.Rewrite
	for _, edit := range edits {
		place, found := e.chart.place(edit.Path)
		if !found {
			return nil, errNoFile
		}
		textEdit, err := place.Edit(edit.Edit)
		if err != nil {
			return nil, err
		}
		way.Edits = append(way.Edits, textEdit)
	}
	return []install.Rewrite{way}, nil
}

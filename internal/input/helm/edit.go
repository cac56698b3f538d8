package helm

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// Apply implements install.Content. It finds values that make the chart render the edits.
func (r *Release) Apply(edits []object.Edit) (install.Applied, error) {
	changes, replacements, err := r.tracer().translate(edits)
	if err != nil {
		return install.Applied{}, err
	}
	next := &Release{chart: r.chart, original: r.original, added: r.added, changes: slices.Concat(r.changes, changes)}
	for _, change := range changes {
		if r.chart.isSetByFlag(change.key) {
			return install.Applied{}, change.setByFlag()
		}
		next.added = change.over(next.added)
	}
	next.current, err = r.chart.render(variation{values: next.added})
	if err != nil {
		return install.Applied{}, err
	}
	if err := next.current.brokenSince(r.current); err != nil {
		return install.Applied{}, err
	}
	return install.Applied{Content: next, Replacements: replacements}, nil
}

func (c valueChange) setByFlag() error {
	return fmt.Errorf("%s comes from --set, which no values file overrides; set it to %v", c.key, c.value)
}

// Change implements install.Content.
func (r *Release) Change(valuesFile string) (*install.Change, error) {
	before, inUse, err := r.readValuesFile(valuesFile)
	if err != nil {
		return nil, err
	}
	var edits []field.Edit
	for _, change := range r.changes {
		edits = append(edits, field.Set(change.key, change.value))
	}
	after, err := install.EditLastDocument(before.UTF8, edits)
	if err == nil {
		_, err = before.Encode(after)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; pass --values-out to put the values in another file", valuesFile, err)
	}
	if bytes.Equal(before.UTF8, after) {
		return nil, nil
	}
	return &install.Change{
		Path:           valuesFile,
		Before:         before,
		After:          after,
		Steers:         r.chart.path(),
		RenderedBefore: install.Join(r.original.objects),
		RenderedAfter:  install.Join(r.current.objects),
		Unused:         !inUse,
	}, nil
}

// WrapperValues returns the values.yaml of a chart that wraps downloaded ones, and is given no other file.
// Such a chart is installed with that file alone, so its fixes belong there. For any other chart it is empty.
func (r *Release) WrapperValues() string {
	c := r.chart
	chartFile, _ := c.entry(ChartFile)
	if len(c.install.Values) > 0 || !chartFile.isEditable() || !c.hasDownloads() {
		return ""
	}
	return filepath.Join(c.path(), valuesFile)
}

func (c *chart) hasDownloads() bool {
	return slices.ContainsFunc(c.entries, func(entry chartEntry) bool { return entry.fetched })
}

// readValuesFile prefers the text that the chart was rendered with.
func (r *Release) readValuesFile(path string) (text decode.Text, inUse bool, err error) {
	for _, layer := range r.chart.install.Values {
		if layer.Path == path {
			return layer.Text, true, nil
		}
	}
	text, err = files.ReadIfThere(path)
	return text, path == r.WrapperValues(), err
}

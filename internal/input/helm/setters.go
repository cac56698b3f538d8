package helm

import (
	"encoding/json"
	"path"
	"slices"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// belowUser is the rank of a chart's own values.
const belowUser = -1

// rankedLayer is a layer with its index among the user's values.
type rankedLayer struct {
	install.Layer
	rank int
	// values are the layer's own, from the top chart's root.
	values field.Tree
}

func rankLayer(layer install.Layer, rank int) rankedLayer {
	parsed, _ := applyLayer(values{}, layer) // the chart was rendered with it
	data, _ := json.Marshal(parsed)
	tree, _ := field.Decode(data)
	for _, key := range slices.Backward(layer.Under) {
		tree = map[string]field.Tree{key: tree}
	}
	return rankedLayer{Layer: layer, rank: rank, values: tree}
}

// layers returns the user's values and the charts' own, the strongest first.
func (t *tracer) layers() []rankedLayer {
	if t.ranked != nil {
		return t.ranked
	}
	for rank, layer := range slices.Backward(t.chart.install.Values) {
		t.ranked = append(t.ranked, rankLayer(layer, rank))
	}
	// A parent beats its subcharts, but of the files that replace values.yaml a later one wins.
	defaults := slices.Clone(t.current.defaults)
	slices.Reverse(defaults[:len(t.chart.ownDefaults)])
	for _, layer := range defaults {
		t.ranked = append(t.ranked, rankLayer(layer, belowUser))
	}
	return t.ranked
}

// decides reports whether the layer has the key, or replaces all that holds it.
func (l rankedLayer) decides(key field.Path) bool {
	if l.Key != "" {
		// a[1].b=x leaves the other items of the list as they are.
		value, found := field.Get(l.values, key)
		_, isItem := field.ListIndex(key[len(key)-1])
		return found && (value != nil || !isItem)
	}
	for depth := 1; depth <= len(key); depth++ {
		value, found := field.Get(l.values, key[:depth])
		if _, isMapping := value.(map[string]field.Tree); !isMapping {
			return found
		}
	}
	return true
}

// isEditable is false for a Secret, since a fix would print its lines.
func (l rankedLayer) isEditable() bool {
	if l.Fetched || l.Secret || l.Unknown != "" {
		return false
	}
	return l.Path != "" || l.Field != nil
}

// isAbsent is true of a field that the object lacks, which is there only to take new values.
func (l rankedLayer) isAbsent() bool { return l.Field != nil && l.Field.Value() == nil }

func (t *tracer) setterOf(key field.Path) (rankedLayer, bool) {
	for _, layer := range t.layers() {
		if layer.decides(key) {
			return layer, true
		}
	}
	return rankedLayer{}, false
}

// homesOf returns the layers in which a new value for the key would take effect, the most fitting first:
// where it is set, the strongest layer that the user has written, a wrapper's values.yaml, and the strongest of all.
// A subchart's own values are left alone, since they are mostly a copy.
func (t *tracer) homesOf(key field.Path) []rankedLayer {
	var setter, written, absent, wrapper []rankedLayer
	for _, layer := range t.layers() {
		isSetter := layer.decides(key)
		switch {
		case !layer.isEditable() || len(layer.Under) > 0:
		case isSetter:
			setter = append(setter, layer)
		case layer.Key != "":
		case layer.rank == belowUser:
			wrapper = append(wrapper, layer)
		case layer.isAbsent():
			absent = append(absent, layer)
		default:
			written = append(written, layer)
		}
		if isSetter {
			break
		}
	}
	if !t.isOfSubchart(key) {
		wrapper = nil
	}
	return slices.Concat(setter, first(written), first(wrapper), first(absent))
}

func first(layers []rankedLayer) []rankedLayer { return layers[:min(len(layers), 1)] }

func (t *tracer) isOfSubchart(key field.Path) bool {
	for _, keys := range t.current.under {
		for _, under := range keys {
			if len(under) > 0 && slices.Contains([]string{under[0], "global"}, key[0]) {
				return true
			}
		}
	}
	return false
}

// isDownloaded reports whether a key belongs to a chart that is not among the user's files.
func (t *tracer) isDownloaded(key field.Path) bool {
	for _, entry := range t.chart.entries {
		if !entry.fetched || path.Base(entry.name) != ChartFile {
			continue
		}
		if slices.ContainsFunc(t.current.under[entry.shownFolder()], key.HasPrefix) {
			return true
		}
	}
	return false
}

// valuePlace is where the user's files set a value, or else where it would be added.
func (t *tracer) valuePlace(key field.Path) (install.Place, bool) {
	for _, layer := range t.homesOf(key) {
		if place, found := placeIn(layer.Layer, key); found {
			return place, true
		}
	}
	return install.Place{}, false
}

// placeIn returns the place of a key in a layer, which need not have it.
func placeIn(layer install.Layer, key field.Path) (install.Place, bool) {
	key = key[len(layer.Under):]
	switch {
	case layer.Key != "" && layer.Path != "":
		return install.Place{Doc: fileOf(layer), Whole: true}, !layer.Fetched
	case layer.Field == nil:
		return install.Place{Doc: install.DocumentWith(fileOf(layer), key), Path: key}, layer.Path != "" && !layer.Fetched
	case layer.Key != "":
		return layer.Field.Place()
	case holdsText(layer):
		return layer.Field.PlaceInside(key)
	}
	return layer.Field.To(key...).Place()
}

func fileOf(layer install.Layer) object.Origin {
	return object.Origin{File: layer.Path, Text: layer.Text.UTF8, Line: 1}
}

func holdsText(layer install.Layer) bool {
	_, isText := layer.Field.Value().(string)
	return isText || layer.AsText
}

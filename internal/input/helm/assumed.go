package helm

import (
	"fmt"
	"reflect"
	"slices"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// maxAssumedTrials bounds the renderings for assumed values. More values than that share them.
const maxAssumedTrials = 16

func (c *chart) hasAssumptions() bool {
	return slices.ContainsFunc(c.install.Values, func(layer install.Layer) bool { return len(layer.Assumed) > 0 })
}

// assumedTrials gives each assumed value another, unless a stronger layer has replaced it.
func (t *tracer) assumedTrials() []trial {
	var trials []trial
	count := 0
	for rank, layer := range t.chart.install.Values {
		for _, assumed := range layer.Assumed {
			for _, edit := range otherThan(t.chart.given, assumed.Path) {
				if setter, found := t.setterOf(edit.Path); found && setter.rank > rank {
					continue
				}
				if count < maxAssumedTrials {
					trials = append(trials, trial{source: assumed.Source})
				}
				shared := &trials[count%maxAssumedTrials]
				shared.edits = append(shared.edits, edit)
				count++
			}
		}
	}
	return trials
}

// otherThan changes each scalar at or below a key. A digit in front keeps a quantity or a name valid.
func otherThan(values field.Tree, key field.Path) []field.Edit {
	var edits []field.Edit
	walk(values, nil, func(path field.Path, value field.Tree) {
		if !path.HasPrefix(key) || !isScalar(value) {
			return
		}
		var other field.Tree
		switch value := value.(type) {
		case bool:
			other = !value
		case string:
			other = "2" + value
		default:
			other = 2
			if fmt.Sprint(value) == "2" {
				other = 1
			}
		}
		edits = append(edits, field.Set(path, other))
	})
	if len(edits) == 0 && len(key) > 0 {
		return []field.Edit{field.Set(key, "2")}
	}
	return edits
}

// variesWithAssumed names the source that may override a value on which the fields, or the object itself, depend.
func (u *uncertainty) variesWithAssumed(o *object.Object, paths []field.Path) string {
	own := u.own(o)
	for _, v := range u.assumedVariants() {
		other, differs := v.changed[own]
		if !differs {
			continue
		}
		if other == nil || differWithin(own, other, paths) {
			return v.source
		}
	}
	return ""
}

// differWithin compares the given fields, and below them only what the rules read.
func differWithin(usual, other *object.Object, paths []field.Path) bool {
	before, _ := fieldOf(usual, nil)
	after, _ := fieldOf(other, nil)
	return slices.ContainsFunc(slices.Concat(leavesOf(before), leavesOf(after)), func(leaf field.Path) bool {
		a, _ := field.Get(before, leaf)
		b, _ := field.Get(after, leaf)
		return slices.ContainsFunc(paths, leaf.HasPrefix) && decode.IsJudged(usual, leaf) && !reflect.DeepEqual(a, b)
	})
}

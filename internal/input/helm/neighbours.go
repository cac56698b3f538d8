package helm

import (
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/lists"
)

// editsBesideNeighbours finds the value for an absent field that no values file and no .Values names.
// A library chart takes it from the mapping which has the values of the fields around it.
func (t *tracer) editsBesideNeighbours(edit object.Edit, o *object.Object) []field.Edit {
	const maxNeighbours = 4
	if _, present := fieldOf(o, edit.Path); present || edit.Op == field.OpDelete || len(edit.Path) == 0 {
		return nil
	}
	parent := edit.Path[:len(edit.Path)-1]
	name := edit.Path[len(parent)]
	// Charts mostly call a storageClassName storageClass.
	names := lists.Distinct([]string{strings.TrimSuffix(name, "Name"), name})
	names = slices.DeleteFunc(names, func(name string) bool { return !t.chart.mentions("." + name) })
	around, _ := fieldOf(o, parent)
	leaves := leavesOf(around)
	if len(names) == 0 || len(leaves) > maxTracedLeaves {
		return nil
	}
	var attempts []field.Edit
	for _, leaf := range leaves[:min(len(leaves), maxNeighbours)] {
		key, found := t.source(o, parent.To(leaf...))
		if !found {
			continue
		}
		for _, name := range names {
			attempts = append(attempts, field.Edit{Op: edit.Op, Path: key[:len(key)-1].To(name), Value: edit.Value})
		}
	}
	return attempts
}

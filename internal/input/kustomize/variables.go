package kustomize

import (
	"fmt"
	"reflect"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// withVariables returns an edit for the object as it was before Finish. What a variable gave is never written out,
// since it may differ on another cluster, or be a Secret's.
func (h *history) withVariables(edit object.Edit) (field.Edit, error) {
	before := edit.Edit
	before.Path = h.beforeFinish(edit.Object, edit.Path)
	written, _ := field.Get(h.built, before.Path)
	if edit.Op == field.OpDelete && len(before.Path) == len(edit.Path) {
		return before, nil
	}
	finished, _ := field.Get(treeOfObject(edit.Object), edit.Path)
	// What Finish has left, such as the kubelet's $(NAME), is plain text.
	if variable := variableIn(written); variable != "" && !reflect.DeepEqual(written, finished) {
		return before, takesVariable(variable)
	}
	if edit.Op != field.OpSet {
		return before, nil
	}
	value, err := field.Decode(edit.Value)
	if err != nil {
		return before, err
	}
	restored, err := restoreVariables(written, finished, value)
	if err != nil || reflect.DeepEqual(restored, value) {
		return before, err
	}
	return field.Set(before.Path, restored), nil
}

func takesVariable(variable string) error {
	return fmt.Errorf("it comes from %s; change that variable", variable)
}

// restoreVariables puts what was written back into each part of a new value that is as Finish made it.
func restoreVariables(written, finished, value field.Tree) (field.Tree, error) {
	if written == nil || reflect.DeepEqual(written, finished) {
		return value, nil
	}
	if reflect.DeepEqual(finished, value) {
		return written, nil
	}
	if variable := variableIn(written); variable != "" {
		return nil, takesVariable(variable)
	}
	restore := func(step string, member field.Tree) (field.Tree, error) {
		inFinished, _ := translate(value, finished, field.Path{step}, inVersion)
		inWritten, _ := translate(finished, written, inFinished, inVersion)
		writtenMember, _ := field.Get(written, inWritten)
		finishedMember, _ := field.Get(finished, inFinished)
		return restoreVariables(writtenMember, finishedMember, member)
	}
	return mapMembers(value, restore)
}

// mapMembers returns a copy of a mapping or a list with each member replaced. A scalar stays.
func mapMembers(value field.Tree, replace func(step string, member field.Tree) (field.Tree, error)) (field.Tree, error) {
	switch node := value.(type) {
	case map[string]field.Tree:
		mapping := map[string]field.Tree{}
		for key, member := range node {
			replaced, err := replace(key, member)
			if err != nil {
				return nil, err
			}
			mapping[key] = replaced
		}
		return mapping, nil
	case []field.Tree:
		list := []field.Tree{}
		for i, member := range node {
			replaced, err := replace(fmt.Sprint(i), member)
			if err != nil {
				return nil, err
			}
			list = append(list, replaced)
		}
		return list, nil
	}
	return value, nil
}

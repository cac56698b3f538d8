package kustomize

import (
	"strings"

	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/model/field"
)

// jsonOperation is one step of an RFC 6902 patch.
type jsonOperation struct {
	Op    string     `json:"op"`
	Path  string     `json:"path"`
	Value field.Tree `json:"value,omitempty"`
}

func jsonPatch(tree field.Tree, edits []field.Edit) (string, error) {
	operations, err := jsonOperations(tree, edits)
	if err != nil {
		return "", err
	}
	text, err := yaml.Marshal(operations)
	return string(text), err
}

func jsonOperations(tree field.Tree, edits []field.Edit) ([]jsonOperation, error) {
	var operations []jsonOperation
	for _, edit := range field.Ordered(edits) {
		// RFC 6902 refuses to remove what is not there.
		if _, found := field.Get(tree, edit.Path); !found && edit.Op == field.OpDelete {
			continue
		}
		edited, err := edit.On(tree)
		if err != nil {
			return nil, err
		}
		operations = append(operations, operationOf(edit, tree, edited))
		tree = edited
	}
	return operations, nil
}

func operationOf(edit field.Edit, before, after field.Tree) jsonOperation {
	if edit.Op == field.OpDelete {
		return jsonOperation{Op: "remove", Path: pointerOf(edit.Path)}
	}
	// RFC 6902 does not create missing parents, so the first missing one is added whole.
	for i := range edit.Path {
		parent := edit.Path[:i+1]
		if existing, _ := field.Get(before, parent); existing == nil {
			value, _ := field.Get(after, parent)
			return jsonOperation{Op: "add", Path: pointerOf(parent), Value: value}
		}
	}
	if edit.Op == field.OpAppend {
		return jsonOperation{Op: "add", Path: pointerOf(edit.Path.To("-")), Value: edit.Value}
	}
	return jsonOperation{Op: "replace", Path: pointerOf(edit.Path), Value: edit.Value}
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

func pointerOf(path field.Path) string {
	var pointer strings.Builder
	for _, step := range path {
		pointer.WriteString("/" + pointerEscaper.Replace(step))
	}
	return pointer.String()
}

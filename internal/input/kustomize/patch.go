package kustomize

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// Apply implements install.Content. Each edited object gets a patch.
func (k *Kustomization) Apply(edits []object.Edit) (install.Applied, error) {
	own, err := parse(k.file, k.text.UTF8)
	if err != nil {
		return install.Applied{}, err
	}
	var objects []*object.Object
	byObject := map[*object.Object][]field.Edit{}
	for _, edit := range edits {
		if byObject[edit.Object] == nil {
			objects = append(objects, edit.Object)
		}
		byObject[edit.Object] = append(byObject[edit.Object], edit.Edit)
	}
	next := *k
	next.patches = slices.Clone(k.patches)
	for _, o := range objects {
		patch, err := jsonPatch(o, byObject[o])
		if err != nil {
			return install.Applied{}, err
		}
		next.patches = append(next.patches, types.Patch{Patch: patch, Target: k.selectorOf(o, own)})
	}
	if _, err := next.patchedText(); err != nil {
		return install.Applied{}, err
	}
	p, err := planFolder(k.plan.install, k.plan.spec.Options, next.patches)
	if err != nil {
		return install.Applied{}, err
	}
	next.content, err = newContent(p)
	if err != nil {
		return install.Applied{}, err
	}
	if len(next.objects) < len(k.objects) && len(next.gaps) > 0 {
		return install.Applied{}, next.gaps[0].Err()
	}
	return install.Applied{Content: &next}, nil
}

func (k *Kustomization) selectorOf(o *object.Object, own *types.Kustomization) *types.Selector {
	// Patches are applied before this kustomization's own renaming.
	name := strings.TrimPrefix(o.Name, own.NamePrefix)
	name = strings.TrimSuffix(name, own.NameSuffix)
	selector := &types.Selector{}
	selector.Kind = o.Kind
	selector.Name = regexp.QuoteMeta(name)
	for _, other := range k.original {
		if other.Kind == o.Kind && other.Name == o.Name && other.Namespace != o.Namespace {
			selector.Namespace = o.Namespace
		}
	}
	return selector
}

// jsonOperation is one step of an RFC 6902 patch.
type jsonOperation struct {
	Op    string     `json:"op"`
	Path  string     `json:"path"`
	Value field.Tree `json:"value,omitempty"`
}

func jsonPatch(o *object.Object, edits []field.Edit) (string, error) {
	data, err := o.JSON()
	if err != nil {
		return "", err
	}
	tree, err := field.Decode(data)
	if err != nil {
		return "", err
	}
	var operations []jsonOperation
	for _, edit := range field.Ordered(edits) {
		edited, err := edit.On(tree)
		if err != nil {
			return "", err
		}
		operations = append(operations, operationOf(edit, tree, edited))
		tree = edited
	}
	text, err := yaml.Marshal(operations)
	return string(text), err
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

// Change implements install.Content.
func (k *Kustomization) Change(string) (*install.Change, error) {
	if len(k.patches) == 0 {
		return nil, nil
	}
	after, err := k.patchedText()
	if err != nil {
		return nil, err
	}
	return &install.Change{
		Path:           k.file,
		Before:         k.text,
		After:          after,
		Steers:         k.plan.install.Source.Path,
		RenderedBefore: install.Join(k.original),
		RenderedAfter:  install.Join(k.objects),
	}, nil
}

// patchedText is the kustomization file with the new patches. It fails if the file could not be saved so.
func (k *Kustomization) patchedText() ([]byte, error) {
	// types.Patch would put the target last, below the patch's many lines.
	type entry struct {
		Target *types.Selector `json:"target"`
		Patch  string          `json:"patch"`
	}
	var edits []field.Edit
	for _, patch := range k.patches {
		edits = append(edits, field.Append(field.Path{"patches"}, entry{Target: patch.Target, Patch: patch.Patch}))
	}
	text, err := install.EditLastDocument(k.text.UTF8, edits)
	if err != nil {
		return nil, object.FileError(k.file, err)
	}
	if _, err := k.text.Encode(text); err != nil {
		return nil, object.FileError(k.file, err)
	}
	return text, nil
}

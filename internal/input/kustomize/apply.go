package kustomize

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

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
		patch, err := jsonPatch(treeOfObject(o), byObject[o])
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
	if hasTwin(o, k.original) {
		selector.Namespace = o.Namespace
	}
	return selector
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
	var edits []field.Edit
	for _, patch := range k.patches {
		edits = append(edits, field.Append(field.Path{"patches"}, patchEntry{Target: patch.Target, Patch: patch.Patch}))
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

// NeedsRewrite implements install.Mixed. A chart's object is changed through its values.
func (k *Kustomization) NeedsRewrite(o *object.Object) bool {
	b := k.builtOf(o)
	return b != nil && b.input != nil
}

package argocd

import (
	"errors"
	"fmt"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// fixedObjects is the part of install.Content that is the same for all content that needs no renderer.
// It is changed only through install.Tracer.
type fixedObjects struct {
	objects []*object.Object
}

// Objects implements install.Content.
func (f *fixedObjects) Objects() []*object.Object { return f.objects }

// Serving implements install.Content.
func (f *fixedObjects) Serving([]string) ([]*object.Object, error) { return f.objects, nil }

// Apply implements install.Content.
func (f *fixedObjects) Apply([]object.Edit) (install.Applied, error) {
	return install.Applied{}, errors.New("it is changed only through the files that it comes from")
}

// Change implements install.Content.
func (f *fixedObjects) Change(string) (*install.Change, error) { return nil, nil }

// locate returns the place of each query in the user's files.
func locate(in *install.Install, queries []install.Query) []install.Location {
	locations := make([]install.Location, len(queries))
	for i, query := range queries {
		locations[i].File = query.Object.Origin.File
		if place, found := (install.Field{Install: in, Object: query.Object, Path: query.Field}).Place(); found {
			locations[i] = place.Location()
		}
	}
	return locations
}

// manifests is objects that stand in files as they are applied.
type manifests struct {
	fixedObjects
	install *install.Install
	fetched bool
}

// Locate implements install.Content.
func (m *manifests) Locate(queries []install.Query) []install.Location {
	if m.fetched {
		return locate(m.install, queries)
	}
	return install.LocateInText(queries)
}

// Place implements install.Tracer.
func (m *manifests) Place(o *object.Object, path field.Path) (install.Place, bool) {
	if m.fetched {
		return install.Place{}, false
	}
	return install.Place{Doc: o.Origin, Path: path}, true
}

// Rewrites implements install.Tracer.
func (m *manifests) Rewrites(edits []object.Edit) ([]install.Rewrite, error) {
	var rewrite install.Rewrite
	for _, edit := range edits {
		place, found := m.Place(edit.Object, edit.Path)
		if !found {
			return nil, fmt.Errorf("%s is not in this repository", edit.Object.Origin.File)
		}
		textEdit, err := place.Edit(edit.Edit)
		if err != nil {
			return nil, err
		}
		rewrite.Edits = append(rewrite.Edits, textEdit)
	}
	return []install.Rewrite{rewrite}, nil
}

// readDataFile reads the first document of a YAML or JSON file that holds settings, not objects.
// The result is a field, so that findings and fixes can reach the file.
func readDataFile(scope *gitops.Scope, files tree.Tree, name string) (holder, error) {
	text, err := readText(files, name)
	if err != nil {
		return holder{}, err
	}
	file := files.File(name)
	documents := decode.Split(object.Origin{File: file.Path, Text: text.UTF8})
	if len(documents) == 0 {
		return holder{}, nil
	}
	data, err := decode.JSON(documents[0])
	if err != nil {
		return holder{}, err
	}
	in := &install.Install{
		Source: install.Source{Kind: install.File, Path: file.Path},
		Parent: scope.Owner.Install,
		Owner:  &scope.Owner,
	}
	in.Content = &manifests{install: in, fetched: file.Fetched}
	return newHolder(install.Field{Install: in, Object: &object.Object{Origin: documents[0]}}, data), nil
}

package kustomize

import (
	"strings"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// Locate implements install.Content. A field is found in its source file, unless a patch has changed it since.
func (c *content) Locate(queries []install.Query) []install.Location {
	sources := map[string][]*object.Object{}
	locators := map[*object.Object]func(field.Path) yamledit.Spot{}
	locations := install.LocateInText(queries)
	for i, query := range queries {
		built := locations[i]
		if _, read := sources[built.File]; !read {
			sources[built.File] = objectsIn(built.File)
		}
		base := baseOf(query.Object, sources[built.File])
		if base == nil {
			continue
		}
		if locators[base] == nil {
			locators[base] = decode.Locator(base.Origin)
		}
		spot := locators[base](query.Field)
		if spot.Exact == built.Exact && spot.Value == built.Value {
			locations[i] = install.Location{File: built.File, Spot: spot}
		}
		if base.Name != query.Object.Name {
			locations[i].BaseName = base.Name
		}
	}
	return locations
}

func objectsIn(file string) []*object.Object {
	text, err := decode.ReadFile(file)
	if err != nil {
		return nil // the finding then stays in the built text
	}
	return decode.Files([]object.Origin{{File: file, Text: text.UTF8}}, "")[0].Objects
}

// baseOf finds an object among those of its source file. Kustomize adds prefixes and suffixes, so the longest name within its own wins.
func baseOf(built *object.Object, candidates []*object.Object) *object.Object {
	var base *object.Object
	for _, o := range candidates {
		if o.Ref == built.Ref {
			return o
		}
		if o.GroupKind() != built.GroupKind() || !strings.Contains(built.Name, o.Name) {
			continue
		}
		if base == nil || len(o.Name) > len(base.Name) {
			base = o
		}
	}
	return base
}

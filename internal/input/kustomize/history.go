package kustomize

import (
	"errors"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

type operation interface{}

type history struct{}

func (p *plan) addGenerators(*layer)   {}
func (p *plan) addTransformers(*layer) {}

// Place implements install.Tracer.
func (c *content) Place(o *object.Object, path field.Path) (install.Place, bool) {
	base := baseOf(o, objectsIn(o.Origin.File))
	if base == nil {
		return install.Place{}, false
	}
	return install.Place{Doc: base.Origin, Path: path}, true
}

var errUnchangeable = errors.New("it cannot be changed")

// Rewrites implements install.Tracer.
func (c *content) Rewrites([]object.Edit) ([]install.Rewrite, error) { return nil, errUnchangeable }

// Apply implements install.Content.
func (c *content) Apply([]object.Edit) (install.Applied, error) {
	return install.Applied{}, errUnchangeable
}

// Change implements install.Content.
func (c *content) Change(string) (*install.Change, error) { return nil, nil }

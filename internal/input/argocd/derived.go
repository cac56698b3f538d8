package argocd

import (
	"errors"
	"slices"

	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// derived is objects that Argo CD makes from the fields of another: a Namespace, or generated Applications.
type derived struct {
	fixedObjects
	install *install.Install
	recipes map[*object.Object]recipe
}

// recipe is what one derived object was made from.
type recipe interface {
	originOf(path field.Path) origin
}

// origin is the field that decides a field of a derived object.
type origin struct {
	install.Field
	// isText means that the field is YAML as text, in which inside is the key.
	isText bool
	inside field.Path
	// isParameter means that the field's value is printed into a string.
	isParameter bool
	readOnly    string
}

func newDerived(in *install.Install) *derived {
	content := &derived{install: in, recipes: map[*object.Object]recipe{}}
	in.Content = content
	return content
}

// decode reads an object that is yet to be added, from JSON.
func (d *derived) decode(data []byte) (*object.Object, error) {
	text, err := yaml.JSONToYAML(data)
	if err != nil {
		return nil, err
	}
	doc := object.Origin{File: d.install.Source.Path, Install: d.install.ID, Rendered: true, Text: text}
	objects, err := decode.Objects(doc, d.install.Namespace)
	if located, ok := errors.AsType[*object.Error](err); ok {
		return nil, errors.New(located.Cause) // its line is in no file
	}
	if err != nil {
		return nil, err
	}
	return objects[0], nil
}

func (d *derived) add(o *object.Object, from recipe) {
	d.objects = append(d.objects, o)
	d.recipes[o] = from
}

// Locate implements install.Content.
func (d *derived) Locate(queries []install.Query) []install.Location {
	return locate(d.install, queries)
}

// Place implements install.Tracer.
func (d *derived) Place(o *object.Object, path field.Path) (install.Place, bool) {
	from := d.recipes[o].originOf(path)
	place, found := from.Place()
	if !found {
		return install.Place{}, false
	}
	if from.isText {
		place = placeInTemplateText(place, from.inside)
	}
	if place.ReadOnly == "" {
		place.ReadOnly = from.readOnly
	}
	return place, true
}

// Rewrites implements install.Tracer.
func (d *derived) Rewrites(edits []object.Edit) ([]install.Rewrite, error) {
	var targets []install.Field
	byObject := map[*object.Object][]field.Edit{}
	for _, edit := range edits {
		from := d.recipes[edit.Object].originOf(edit.Path)
		if err := from.checkEdit(edit.Edit); err != nil {
			return nil, err
		}
		if byObject[from.Object] == nil {
			targets = append(targets, install.Field{Install: from.Install, Object: from.Object})
		}
		edit.Path = from.Path
		byObject[from.Object] = append(byObject[from.Object], edit.Edit)
	}
	ways := []install.Rewrite{{}}
	for _, target := range targets {
		more, err := target.Rewrites(byObject[target.Object])
		if err != nil {
			return nil, err
		}
		ways = combineRewrites(ways, more)
	}
	return ways, nil
}

func (o origin) checkEdit(edit field.Edit) error {
	if o.readOnly != "" {
		return errors.New(o.readOnly)
	}
	setsString := edit.Op == field.OpSet && len(edit.Value) > 0 && edit.Value[0] == '"'
	if o.isParameter && !setsString {
		return errors.New("a generator's parameter gives it, and can give only a string")
	}
	return nil
}

// combineRewrites returns each way to make both sets of edits.
func combineRewrites(first, second []install.Rewrite) []install.Rewrite {
	var both []install.Rewrite
	for _, a := range first {
		for _, b := range second {
			both = append(both, install.Rewrite{
				Edits:        slices.Concat(a.Edits, b.Edits),
				Replacements: slices.Concat(a.Replacements, b.Replacements),
			})
		}
	}
	return both
}

package install

import (
	"cmp"
	"errors"
	"fmt"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// Field is a field of an object that some install applies, such as the values of a HelmRelease.
// With no path it is the whole object.
type Field struct {
	Install *Install
	Object  *object.Object
	Path    field.Path
}

// To returns a field below this one.
func (f Field) To(keys ...string) Field {
	f.Path = f.Path.To(keys...)
	return f
}

// Namespace is the one in which the object is applied. It is empty if neither the object nor its install says.
func (f Field) Namespace() string { return cmp.Or(f.Object.Namespace, f.Install.Namespace) }

// Value is nil if the object lacks the field.
func (f Field) Value() field.Tree {
	data, _ := f.Object.JSON() // it was decoded before
	tree, _ := field.Decode(data)
	value, _ := field.Get(tree, f.Path)
	return value
}

// Place returns where the user's files decide the field. For a fetched object, that is the object which installs it.
func (f Field) Place() (Place, bool) {
	if place, found := f.Install.Content.Place(f.Object, f.Path); found {
		return place, true
	}
	if f.Install.Owner == nil {
		return Place{}, false
	}
	place, found := f.Install.Owner.To("spec").Place()
	place.ReadOnly = f.Object.Origin.File + " is not in this repository"
	return place, found
}

// PlaceInside is Place for a key of the YAML that a text field holds.
// Where that text is not written as plain lines, the place is the text field's own.
func (f Field) PlaceInside(path field.Path) (Place, bool) {
	place, found := f.Place()
	if !found {
		return Place{}, false
	}
	inside, isPlain := place.Inside()
	if !isPlain {
		place.ReadOnly = "it is in quoted text"
		return place, true
	}
	return Place{Doc: DocumentWith(inside, path), Path: path, ReadOnly: place.ReadOnly}, true
}

// DocumentWith picks the last document that has the field, or else the last of all.
func DocumentWith(text object.Origin, path field.Path) object.Origin {
	documents := decode.Split(text)
	if len(documents) == 0 {
		return text
	}
	chosen := documents[len(documents)-1]
	for _, doc := range documents {
		if decode.Locate(doc, path).Exact {
			chosen = doc
		}
	}
	return chosen
}

// Rewrites returns the ways to make edits whose paths start at the field.
func (f Field) Rewrites(edits []field.Edit) ([]Rewrite, error) {
	var objectEdits []object.Edit
	for _, edit := range edits {
		edit.Path = f.Path.To(edit.Path...)
		objectEdits = append(objectEdits, object.Edit{Object: f.Object, Edit: edit})
	}
	return f.Install.Content.Rewrites(objectEdits)
}

// RewritesInside is Rewrites for the YAML that a text field holds.
func (f Field) RewritesInside(edits []field.Edit) ([]Rewrite, error) {
	var inPlace Rewrite
	for _, edit := range edits {
		place, found := f.PlaceInside(edit.Path)
		if !found {
			return nil, fmt.Errorf("%s is in no file", f.Object.Ref)
		}
		textEdit, err := place.Edit(edit)
		if err != nil {
			return f.replaceText(edits, err)
		}
		inPlace.Edits = append(inPlace.Edits, textEdit)
	}
	return []Rewrite{inPlace}, nil
}

// replaceText sets the whole text anew. That is for quoted text; any other reason not to edit it in place stands.
func (f Field) replaceText(edits []field.Edit, reason error) ([]Rewrite, error) {
	place, _ := f.Place()
	text, _ := f.Value().(string)
	if _, isPlain := place.Inside(); isPlain || place.Spot().Value != text {
		return nil, reason
	}
	edited, err := yamledit.Apply([]byte(text), edits)
	if err != nil {
		return nil, errors.Join(reason, err)
	}
	return f.Rewrites([]field.Edit{field.Set(nil, string(edited))})
}

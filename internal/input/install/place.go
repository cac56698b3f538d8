package install

import (
	"errors"
	"fmt"
	"slices"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/placeholder"
)

// Tracer leads from an object back to the user's files, through any number of tools.
// It is how a finding in a HelmRelease's chart gets to the overlay's patch that set the value.
type Tracer interface {
	// Place returns where the user's files decide a field. If none gives it, that is where it would be added.
	// It returns false if the object comes from no file of the user's.
	Place(o *object.Object, path field.Path) (Place, bool)

	// Rewrites returns the ways to make the edits in the user's files, the most direct first.
	// fix takes the first that cures the finding and changes no other install, so the last should be the narrowest.
	Rewrites(edits []object.Edit) ([]Rewrite, error)
}

// Mixed is content of the user's own inputs that Apply can change only in part, as a kustomization with helmCharts is.
type Mixed interface {
	// NeedsRewrite reports whether an object is changed through Rewrites.
	NeedsRewrite(o *object.Object) bool
}

// Place is a field in one of the user's files. It is never in the cache.
type Place struct {
	// Doc is a YAML document of the file, or one that a block scalar of it holds.
	Doc  object.Origin
	Path field.Path
	// Whole means that Doc is itself the text of the field, as a configMapGenerator's file is.
	Whole bool
	// ReadOnly, if set, says why an edit here would not do what it seems to.
	ReadOnly string
}

// Spot is the place's line, or that of its nearest parent.
func (p Place) Spot() yamledit.Spot { return decode.Locate(p.Doc, p.Path) }

// Location is the place as a report shows it.
func (p Place) Location() Location { return Location{File: p.Doc.File, Spot: p.Spot()} }

// Inside returns the YAML that a text field holds, as a part of the file. It returns false for quoted or folded text.
func (p Place) Inside() (object.Origin, bool) {
	if p.Whole {
		return p.Doc, true
	}
	doc, err := yamledit.Parse(p.Doc.Text)
	if err != nil {
		return object.Origin{}, false
	}
	block, found := doc.Literal(p.Doc.Prefix.To(p.Path...))
	if !found {
		return object.Origin{}, false
	}
	inside := p.Doc.Slice(block.Start, block.End, p.Doc.Line+block.Line-1)
	inside.Prefix = nil
	return inside, true
}

// Edit turns an edit of the field into one of the file. The edit's own path is ignored.
func (p Place) Edit(edit field.Edit) (TextEdit, error) {
	if p.ReadOnly != "" {
		return TextEdit{}, errors.New(p.ReadOnly)
	}
	if p.Whole {
		return TextEdit{}, fmt.Errorf("it would replace all of %s", p.Doc.File)
	}
	// The variable may have another value elsewhere, which the edit would override.
	if variables := placeholder.Find(p.Spot().Value); len(variables) > 0 {
		return TextEdit{}, fmt.Errorf("%s takes it from %s; change that variable", p.Doc.File, variables[0])
	}
	edit.Path = p.Path
	return TextEdit{Doc: p.Doc, Edit: edit}, nil
}

// Rewrite is one way to make some edits in the user's files.
type Rewrite struct {
	Edits []TextEdit
	// Replacements are as in Applied.
	Replacements []string
}

// Combined pairs the ways to make two sets of edits, in order. The shorter list repeats its last.
func Combined(first, second []Rewrite) []Rewrite {
	if len(first) == 0 {
		return second
	}
	var ways []Rewrite
	for i := range max(len(first), len(second)) {
		a := first[min(i, len(first)-1)]
		b := second[min(i, len(second)-1)]
		ways = append(ways, Rewrite{
			Edits:        slices.Concat(a.Edits, b.Edits),
			Replacements: slices.Concat(a.Replacements, b.Replacements),
		})
	}
	return ways
}

// TextEdit is an edit of one document of a file. Its path starts at the document's Prefix.
type TextEdit struct {
	Doc object.Origin
	field.Edit
}

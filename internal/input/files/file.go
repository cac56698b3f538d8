package files

import (
	"bytes"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// File is a plain manifest file. It is edited in place.
type File struct {
	install  *install.Install
	original decode.Text
	// text is the original with the edits so far.
	text    []byte
	objects []*object.Object
}

// Objects implements install.Content.
func (f *File) Objects() []*object.Object { return f.objects }

// Serving implements install.Content. A plain file is the same on every cluster.
func (f *File) Serving([]string) ([]*object.Object, error) { return f.objects, nil }

// Locate implements install.Content.
func (f *File) Locate(queries []install.Query) []install.Location {
	return install.LocateInText(queries)
}

// Bytes returns the content, with any edits, in the encoding of the original.
func (f *File) Bytes() ([]byte, error) { return f.original.Encode(f.text) }

// Apply implements install.Content. It changes only the documents that an edit names.
func (f *File) Apply(edits []object.Edit) (install.Applied, error) {
	var textEdits []install.TextEdit
	for _, edit := range edits {
		textEdits = append(textEdits, install.TextEdit{Doc: edit.Object.Origin, Edit: edit.Edit})
	}
	text, err := install.EditText(f.text, textEdits)
	if err != nil {
		return install.Applied{}, err
	}
	if _, err := f.original.Encode(text); err != nil {
		return install.Applied{}, object.FileError(f.install.Source.Path, err)
	}
	decoded := decode.Files([]object.Origin{originOf(f.install, text)}, f.install.Namespace)[0]
	// The file may have had broken documents before, which stay as they are.
	if len(decoded.Objects) < len(f.objects) {
		return install.Applied{}, decoded.Err()
	}
	next := &File{install: f.install, original: f.original, text: text, objects: decoded.Objects}
	return install.Applied{Content: next}, nil
}

// Place implements install.Tracer.
func (f *File) Place(o *object.Object, path field.Path) (install.Place, bool) {
	place := install.Place{Doc: o.Origin, Path: path}
	if o.Origin.File == decode.Stdin {
		place.ReadOnly = "the standard input cannot be read again with the change"
	}
	return place, true
}

// Rewrites implements install.Tracer.
func (f *File) Rewrites(edits []object.Edit) ([]install.Rewrite, error) {
	var rewrite install.Rewrite
	for _, edit := range edits {
		place, _ := f.Place(edit.Object, edit.Path)
		textEdit, err := place.Edit(edit.Edit)
		if err != nil {
			return nil, err
		}
		rewrite.Edits = append(rewrite.Edits, textEdit)
	}
	return []install.Rewrite{rewrite}, nil
}

// Change implements install.Content.
func (f *File) Change(string) (*install.Change, error) {
	if bytes.Equal(f.original.UTF8, f.text) {
		return nil, nil
	}
	return &install.Change{Path: f.install.Source.Path, Before: f.original, After: f.text}, nil
}

func originOf(in *install.Install, text []byte) object.Origin {
	return object.Origin{File: in.Source.Path, Install: in.ID, Text: text}
}

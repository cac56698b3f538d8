package install

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/parallel"
	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// LocateInText finds each field in the text that its object was decoded from.
func LocateInText(queries []Query) []Location {
	// One object's queries come together, so its text is parsed once.
	var groups [][]Query
	for i, query := range queries {
		if i == 0 || query.Object != queries[i-1].Object {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], query)
	}
	return slices.Concat(parallel.Map(groups, locateInObject)...)
}

func locateInObject(queries []Query) []Location {
	origin := queries[0].Object.Origin
	locations := slices.Repeat([]Location{{File: origin.File}}, len(queries))
	// An object from an API server has no text that the user could open.
	if origin.InCluster && origin.Rendered {
		return locations
	}
	locate := decode.Locator(origin)
	for i, query := range queries {
		locations[i].Spot = locate(query.Field)
		locations[i].Rendered = origin.Rendered
	}
	return locations
}

// Join prints rendered objects as one YAML stream, for a diff.
func Join(objects []*object.Object) []byte {
	var text []byte
	for _, o := range objects {
		// The items of a List share its text, which is printed for the first.
		prefix := o.Origin.Prefix
		if len(prefix) == 0 || prefix[len(prefix)-1] == "0" {
			text = fmt.Appendf(text, "--- # %s\n%s\n", o.Origin.File, bytes.TrimSpace(o.Origin.Text))
		}
	}
	return text
}

// EditLastDocument edits the document of a file that overrides the others.
func EditLastDocument(text []byte, edits []field.Edit) ([]byte, error) {
	last := object.Origin{Text: text}
	if documents := decode.Split(last); len(documents) > 0 {
		last = documents[len(documents)-1]
	}
	edited, err := yamledit.Apply(last.Text, edits)
	if err != nil {
		return nil, err
	}
	return slices.Concat(text[:last.Offset], edited, text[last.Offset+len(last.Text):]), nil
}

// EditText changes only the documents that an edit names.
func EditText(text []byte, edits []TextEdit) ([]byte, error) {
	documents := map[int][]byte{}
	byOffset := map[int][]field.Edit{}
	for _, edit := range edits {
		documents[edit.Doc.Offset] = edit.Doc.Text
		edit.Path = edit.Doc.Prefix.To(edit.Path...)
		byOffset[edit.Doc.Offset] = append(byOffset[edit.Doc.Offset], edit.Edit)
	}
	var edited []byte
	copied := 0
	for _, offset := range slices.Sorted(maps.Keys(byOffset)) {
		document := documents[offset]
		if offset < copied || offset > len(text) || !bytes.HasPrefix(text[offset:], document) {
			return nil, errors.New("another change has moved the text")
		}
		changed, err := yamledit.Apply(document, byOffset[offset])
		if err != nil {
			return nil, err
		}
		edited = append(edited, text[copied:offset]...)
		edited = append(edited, changed...)
		copied = offset + len(document)
	}
	return append(edited, text[copied:]...), nil
}

package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// maxExpansion bounds what aliases may add to a document. The YAML reader's own guard counts nodes, not bytes.
const maxExpansion = 16 << 20

const aliasBomb = "its aliases expand to far more than the document holds"

// Locate finds one of the object's fields. The line counts from the start of the file.
func Locate(o object.Origin, at field.Path) yamledit.Spot {
	return Locator(o)(at)
}

// Locator parses once, for many fields.
func Locator(o object.Origin) func(at field.Path) yamledit.Spot {
	doc, err := yamledit.Parse(o.Text)
	return func(at field.Path) yamledit.Spot {
		if err != nil {
			// The two YAML readers differ on a few oddities; the document's start is still true.
			return yamledit.Spot{Line: o.Line, Column: 1}
		}
		spot := doc.Locate(o.Prefix.To(at...))
		spot.Line += o.Line - 1
		return spot
	}
}

// JSON converts a document, with a guard against aliases and an error that names the line.
func JSON(o object.Origin) ([]byte, error) {
	p, err := readPiece(o)
	return p.data, err
}

// Document decodes a whole document, and ignores the keys that T lacks.
func Document[T any](doc object.Origin) (*T, error) {
	data, err := JSON(doc)
	if err != nil {
		return nil, err
	}
	body := new(T)
	if err := decodeInto(data, body); err != nil {
		return nil, fmt.Errorf("%s: %w", doc.File, err)
	}
	return body, nil
}

// Value decodes JSON as the API server does, and words a wrong type in YAML's terms.
func Value[T any](data []byte) (T, error) {
	var value T
	if decodeInto(data, &value) == nil {
		return value, nil
	}
	// Only the standard decoder's error has the field.
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(data, new(T)))
	if !ok || wrong.Field == "" {
		return value, fmt.Errorf("it must be %s", describeGoType(reflect.TypeFor[T]()))
	}
	return value, fmt.Errorf("%s must be %s", wrong.Field, describeGoType(wrong.Type))
}

// Body is Value for a whole object.
func Body[T any](o *object.Object) (T, error) {
	data, _ := o.JSON() // it was decoded before
	return Value[T](data)
}

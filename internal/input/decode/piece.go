package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	yamlv2 "go.yaml.in/yaml/v2"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/custom"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// piece is a document, or an item of a list in one, as JSON.
type piece struct {
	origin object.Origin
	data   []byte
	// mayRepeat is set once a repeated key has been seen in the piece or around it.
	mayRepeat bool
	// verbatim means that data is the file's own JSON, in which a key may still be repeated.
	verbatim bool
	// layout is set when data is a pod that was put together from the fields of a custom resource.
	layout *custom.Layout
	// parse finds lines. It runs at most once for all pieces of a document, and never for a clean one.
	parse func() (*yamledit.Document, error)
}

func newPiece(doc object.Origin, data []byte) piece {
	return piece{
		origin: doc,
		data:   data,
		parse:  sync.OnceValues(func() (*yamledit.Document, error) { return yamledit.Parse(doc.Text) }),
	}
}

// readPiece converts a document. Only one with a repeated key, or an overridden merge, is converted twice.
func readPiece(doc object.Origin) (piece, error) {
	if isAliasBomb(doc.Text) {
		return piece{}, errorAt(doc, doc.Line, "invalid YAML: "+aliasBomb)
	}
	p := newPiece(doc, nil)
	p.verbatim = true
	data, err := doc.Convert(func(text []byte) ([]byte, error) {
		p.verbatim = false
		data, err := yaml.YAMLToJSONStrict(text)
		if _, repeats := errors.AsType[*yamlv2.TypeError](err); !repeats {
			return data, err
		}
		p.mayRepeat = true
		return yaml.YAMLToJSON(text)
	})
	if err != nil {
		return piece{}, syntaxError(doc, err)
	}
	p.data = data
	return p, nil
}

func isAliasBomb(text []byte) bool {
	if !MayHaveAnchors(text) || object.IsJSON(bytes.TrimSpace(text)) {
		return false
	}
	return yamledit.ExpandsBeyond(text, 8*len(text)+maxExpansion)
}

// below returns the piece for a field or an item, whose JSON the caller has.
func (p piece) below(path field.Path, data []byte) piece {
	p.origin.Prefix = p.origin.Prefix.To(path...)
	p.data = data
	return p
}

// written returns the place in the document of a field of the data.
func (p piece) written(at field.Path) field.Path {
	if p.layout == nil {
		return at
	}
	return p.layout.Source(at).Field
}

// line counts from the start of the file.
func (p piece) line(at field.Path) int {
	doc, err := p.parse()
	if err != nil {
		return p.origin.Line
	}
	return p.origin.Line + doc.Line(p.origin.Prefix.To(p.written(at)...)) - 1
}

func (p piece) errorf(at field.Path, format string, args ...any) error {
	return errorAt(p.origin, p.line(at), fmt.Sprintf(format, args...))
}

// unmarshal matches keys by case, as the API server does, and returns the fields that the options refuse.
// If it meets a repeated key, it changes the piece so that the last one wins, as in kubectl, and starts again.
func unmarshal[T any](p *piece, empty func() T, options ...kjson.StrictOption) (T, []field.Path, error) {
	into := empty()
	if p.verbatim {
		options = append(options, kjson.DisallowDuplicateFields)
	}
	if len(options) == 0 {
		return into, nil, kjson.UnmarshalCaseSensitivePreserveInts(p.data, into)
	}
	refused, err := kjson.UnmarshalStrict(p.data, into, options...)
	if err != nil {
		return into, nil, err
	}
	if !p.verbatim || !hasDuplicate(refused) {
		return into, pathsOf(refused), nil
	}
	if err := p.dropRepeatedKeys(); err != nil {
		return into, nil, err
	}
	return unmarshal(p, empty, options[:len(options)-1]...)
}

func hasDuplicate(refused []error) bool {
	for _, err := range refused {
		if strings.HasPrefix(err.Error(), "duplicate field") {
			return true
		}
	}
	return false
}

// pathsOf returns no empty path, which is what a key such as "" would give.
func pathsOf(refused []error) []field.Path {
	var paths []field.Path
	for _, err := range refused {
		at, ok := errors.AsType[kjson.FieldError](err)
		if !ok {
			continue
		}
		path := field.ParsePath(at.FieldPath())
		if len(path) == 0 {
			path = field.Path{at.FieldPath()}
		}
		paths = append(paths, path)
	}
	return paths
}

func (p *piece) dropRepeatedKeys() error {
	tree, err := field.Decode(p.data)
	if err != nil {
		return err
	}
	p.mayRepeat = true
	p.verbatim = false
	p.data, err = json.Marshal(tree)
	return err
}

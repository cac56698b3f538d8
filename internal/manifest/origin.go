package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/yamledit"
)

// maxExpansion bounds what aliases may add to a document. The YAML reader's own guard counts nodes, not bytes.
const maxExpansion = 16 << 20

const aliasBomb = "its aliases expand to far more than the document holds"

// Origin is the piece of text that an object was read from.
type Origin struct {
	// File is the path that the user would open. For rendered text it is the template or the base.
	File string
	// Install tells apart the things that are installed as one: a chart, a kustomization or a file.
	Install string
	// Rendered means that Text is the output of Helm or Kustomize, so Line does not point into File.
	Rendered bool
	// InCluster marks an object that describes the target rather than an input.
	InCluster bool
	// Text starts at byte Offset and on line Line of the decoded file.
	Text         []byte
	Offset, Line int
	// Prefix leads from the root of Text to the object.
	Prefix yamledit.Path
}

// Locate finds one of the object's fields. The line counts from the start of the file.
func (o Origin) Locate(field yamledit.Path) yamledit.Spot { return o.Locator()(field) }

// Locator parses once, for many fields.
func (o Origin) Locator() func(field yamledit.Path) yamledit.Spot {
	doc, err := yamledit.Parse(o.Text)
	return func(field yamledit.Path) yamledit.Spot {
		if err != nil {
			// The two YAML readers differ on a few oddities; the document's start is still true.
			return yamledit.Spot{Line: o.Line, Column: 1}
		}
		spot := doc.Locate(o.Prefix.To(field...))
		spot.Line += o.Line - 1
		return spot
	}
}

func (o Origin) json() ([]byte, error) {
	data := bytes.TrimSpace(o.Text)
	if !isJSON(data) {
		if MayHaveAnchors(o.Text) && yamledit.ExpandsBeyond(o.Text, 8*len(o.Text)+maxExpansion) {
			return nil, o.errorAt(o.Line, "invalid YAML: "+aliasBomb)
		}
		var err error
		if data, err = yaml.YAMLToJSON(o.Text); err != nil {
			return nil, o.syntaxError(err)
		}
	}
	for _, step := range o.Prefix {
		var err error
		if data, err = member(data, step); err != nil {
			return nil, fmt.Errorf("%s: %w", o.File, err)
		}
	}
	return data, nil
}

func isJSON(text []byte) bool {
	return len(text) > 0 && text[0] == '{' && json.Valid(text)
}

func member(data []byte, step string) ([]byte, error) {
	if i, err := strconv.Atoi(step); err == nil {
		var items []json.RawMessage
		if err := json.Unmarshal(data, &items); err != nil || i >= len(items) {
			return nil, fmt.Errorf("no list item %d", i)
		}
		return items[i], nil
	}
	var fields map[string]json.RawMessage
	err := json.Unmarshal(data, &fields)
	return fields[step], err
}

// slice narrows the origin to Text[start:end], which begins on the given line of the file.
func (o Origin) slice(start, end, line int) Origin {
	o.Text, o.Offset, o.Line = o.Text[start:end], o.Offset+start, line
	return o
}

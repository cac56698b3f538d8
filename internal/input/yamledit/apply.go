package yamledit

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nodefit.dev/nodefit/internal/model/field"
)

// ErrShared is returned for a field that YAML shares with another place.
var ErrShared = errors.New("it is in a YAML alias or anchor, so other places would change too")

// Apply changes one document, touching only the text that must change.
// Each result is read back, and refused unless it means exactly what the edit says.
func Apply(text []byte, edits []field.Edit) ([]byte, error) {
	for _, edit := range field.Ordered(edits) {
		changed, err := applyOne(text, edit)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", edit.Path, err)
		}
		text = changed
	}
	return text, nil
}

func applyOne(text []byte, edit field.Edit) ([]byte, error) {
	before, err := meaning(text)
	if err != nil {
		return nil, err
	}
	want, err := edit.On(before)
	if err != nil {
		return nil, err
	}
	if reflect.DeepEqual(before, want) {
		return text, nil
	}

	doc, err := Parse(text)
	if err != nil {
		return nil, err
	}
	e := editor{Document: doc, layout: doc.layout()}
	place, err := e.findTarget(edit)
	if err != nil {
		return nil, err
	}
	candidates, err := e.candidates(edit, place)
	if err != nil {
		return nil, err
	}
	// A block scalar at the end of the text needs a line end, which the file may lack.
	for _, candidate := range slices.Clone(candidates) {
		if !strings.HasSuffix(candidate, "\n") {
			candidates = append(candidates, candidate+e.newline)
		}
	}
	for _, candidate := range candidates {
		got, err := meaning([]byte(candidate))
		if err == nil && reflect.DeepEqual(got, want) {
			return []byte(candidate), nil
		}
	}
	if place.anchored {
		return nil, ErrShared
	}
	return nil, errors.New("it is written in a form that cannot be changed in place")
}

// editor writes changed copies of a document, in the document's own layout.
type editor struct {
	*Document
	layout
}

// target is the deepest entry on an edit's path that the document has.
type target struct {
	entry
	// parent holds the entry. It is nil at the root.
	parent *yaml.Node
	// missing is the rest of the path.
	missing field.Path
	// anchored is set when the path passes an anchor, which is then the likely reason for a failed edit.
	anchored bool
}

func (e editor) findTarget(edit field.Edit) (target, error) {
	place := target{entry: entry{value: e.root}, missing: edit.Path}
	if e.root == nil {
		return place, nil
	}
	deletes := edit.Op == field.OpDelete
	for _, step := range edit.Path {
		if place.value.Kind == yaml.AliasNode {
			return target{}, ErrShared
		}
		next, found := child(place.value, step)
		if !found {
			break
		}
		if next.shared {
			return target{}, ErrShared
		}
		// Deleting an alias leaves its anchor as it is.
		if next.value.Kind == yaml.AliasNode && !deletes {
			return target{}, ErrShared
		}
		if next.value.Anchor != "" {
			place.anchored = true
		}
		if deletes && e.mayHoldAnchor(next) {
			place.anchored = true
		}
		place.parent = place.value
		place.entry = next
		place.missing = place.missing[1:]
	}
	return place, nil
}

func (e editor) mayHoldAnchor(at entry) bool {
	start := e.start(at.value)
	end := max(start, e.end(at))
	return strings.Contains(e.text[start:end], "&")
}

// candidates returns the ways to make the edit, the least intrusive first.
func (e editor) candidates(edit field.Edit, place target) ([]string, error) {
	if edit.Op == field.OpDelete {
		if place.parent == nil {
			return nil, nil
		}
		return e.remove(place.parent, place.entry), nil
	}

	value, err := nodeOf(edit.Value)
	if err != nil {
		return nil, err
	}
	if edit.Op == field.OpAppend {
		value = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}
	}
	for _, key := range slices.Backward(place.missing) {
		value = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{keyNode(key), value}}
	}

	if e.root == nil {
		return []string{e.fill(value)}, nil
	}
	addsEntry := len(place.missing) > 0 || edit.Op == field.OpAppend
	if addsEntry && len(place.value.Content) > 0 {
		return []string{e.add(place.value, entriesOf(value)[0])}, nil
	}
	return e.replace(place.parent, place.entry, value), nil
}

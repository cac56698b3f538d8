package custom

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/placeholder"
)

// reader looks up an entry's paths in one resource, and notes what it meets on the way.
type reader struct {
	tree field.Tree
	root field.Path
	// reads are the values that were used, which is what a snapshot must keep.
	reads []read
	*Reading
}

// read is one use of a value of the resource.
type read struct {
	source field.Path
	into   destination
	// target is the value's place in the pod template or the claim.
	target field.Path
	// compared is set when only these values, and whether there is any, make a difference.
	compared []string
}

// destination is what a value went into.
type destination int

const (
	intoNothing destination = iota
	intoPod
	intoClaim
)

// resolve turns a path of the entry into one of the resource.
func (r *reader) resolve(at field.Path, path string) field.Path {
	if rest, found := strings.CutPrefix(path, fromTop); found {
		return parseSteps(rest)
	}
	if rest, found := strings.CutPrefix(path, fromRoot); found {
		return r.root.To(parseSteps(rest)...)
	}
	return at.To(parseSteps(path)...)
}

// get returns nil for a field that is missing, null or the empty string, all of which operators take as unset.
func (r *reader) get(path field.Path) field.Tree {
	tree := r.tree
	for i, step := range path {
		next, found := field.Get(tree, field.Path{step})
		if !found {
			r.noteVariables(path[:i], tree)
			r.noteMiscased(path[:i], tree, step)
			return nil
		}
		tree = next
	}
	if tree == "" {
		return nil
	}
	return tree
}

// noteVariables reports whether the value holds a placeholder.
func (r *reader) noteVariables(path field.Path, value field.Tree) bool {
	text, _ := value.(string)
	found := placeholder.Find(text)
	for _, variable := range found {
		r.Variables = append(r.Variables, object.Variable{Field: path, Text: variable})
	}
	return len(found) > 0
}

func (r *reader) noteMiscased(path field.Path, parent field.Tree, key string) {
	members, _ := parent.(map[string]field.Tree)
	for written := range members {
		if strings.EqualFold(written, key) {
			r.Miscased = append(r.Miscased, object.MiscasedField{Field: path.To(written), Spelling: key})
		}
	}
}

func (r *reader) fail(path field.Path, cause string) {
	if r.Fault == nil {
		r.Fault = &Fault{Field: path, Cause: cause}
	}
}

// places returns the paths at which there is a value, with each [] replaced by an index.
func (r *reader) places(path field.Path) []field.Path {
	i := slices.Index(path, everyItem)
	if i < 0 {
		return r.placeOfMapping(path)
	}
	list := path[:i]
	value := r.get(list)
	items, isList := value.([]field.Tree)
	if !isList && value != nil && !r.noteVariables(list, value) {
		r.fail(list, "must be a list")
	}
	var places []field.Path
	for index := range items {
		places = append(places, r.places(list.Index(index).To(path[i+1:]...))...)
	}
	return places
}

func (r *reader) placeOfMapping(path field.Path) []field.Path {
	if !r.isMapping(path, r.get(path)) {
		return nil
	}
	r.reads = append(r.reads, read{source: path})
	return []field.Path{path}
}

// isMapping notes a fault if the value is set, and is neither a mapping nor a placeholder for one.
func (r *reader) isMapping(path field.Path, value field.Tree) bool {
	if _, isMapping := value.(map[string]field.Tree); isMapping {
		return true
	}
	if value != nil && !r.noteVariables(path, value) {
		r.fail(path, "must be a mapping")
	}
	return false
}

// holds is false for a condition that rests on a placeholder, since it may be either.
func (r *reader) holds(condition facts.Condition, at field.Path) bool {
	for _, path := range slices.Sorted(maps.Keys(condition.When)) {
		matches, known := r.compare(r.resolve(at, path), condition.When[path])
		if !known || !matches {
			return false
		}
	}
	for _, path := range slices.Sorted(maps.Keys(condition.Unless)) {
		matches, known := r.compare(r.resolve(at, path), condition.Unless[path])
		if !known || matches {
			return false
		}
	}
	return true
}

// The values of a condition that stand for no particular one.
const (
	unset    = ""
	anyValue = "*"
)

func (r *reader) compare(path field.Path, values []string) (matches, known bool) {
	value := r.get(path)
	if value == nil {
		return slices.Contains(values, unset), true
	}
	r.reads = append(r.reads, read{source: path, compared: values})
	if slices.Contains(values, anyValue) {
		return true, true
	}
	if r.noteVariables(path, value) {
		return false, false
	}
	switch value.(type) {
	case string, bool, json.Number:
		return slices.Contains(values, fmt.Sprint(value)), true
	default:
		return false, true
	}
}

// isSet reports whether there is a value, of which nothing else matters.
func (r *reader) isSet(path field.Path) bool {
	matches, _ := r.compare(path, []string{anyValue})
	return matches
}

// name returns a string that names something, or "".
func (r *reader) name(path field.Path) string {
	text, isText := r.get(path).(string)
	if isText {
		r.reads = append(r.reads, read{source: path})
	}
	return text
}

// replicas multiplies the counts at the paths.
func (r *reader) replicas(paths []string, at field.Path) int {
	product := int64(1)
	for _, path := range paths {
		path, lessOne := strings.CutSuffix(path, " - 1")
		count := r.count(r.resolve(at, path))
		if lessOne {
			count--
		}
		product = min(product*max(count, 0), math.MaxInt32)
	}
	return int(product)
}

// count is 1 where the number is not set or not known.
func (r *reader) count(path field.Path) int64 {
	value := r.get(path)
	if value == nil || r.noteVariables(path, value) {
		return 1
	}
	number, _ := value.(json.Number)
	count, err := number.Int64()
	if err != nil || count > math.MaxInt32 {
		r.fail(path, "must be a whole number")
		return 1
	}
	r.reads = append(r.reads, read{source: path})
	return count
}

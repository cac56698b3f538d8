package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"nodefit.dev/nodefit/internal/model/field"
)

// maxErrorDepth is deeper than any field of a kind, and bounds the search in a hostile document.
const maxErrorDepth = 64

// valueError names the field that made decode fail. The decoder gives no list indexes, and no
// field at all for types such as Quantity, so the field is found by decoding ever smaller parts.
func valueError(p piece, decode func([]byte) error) error {
	var at field.Path
	value := p.data
	// The JSON around value, with every other member left out.
	var before, after string
	decodeInPlace := func(value []byte) error { return decode([]byte(before + string(value) + after)) }
	for len(at) < maxErrorDepth {
		failing, found := firstFailing(value, decodeInPlace)
		if !found {
			break
		}
		at = append(at, failing.step)
		value = failing.value
		before += failing.before
		after = failing.after + after
	}
	cause := describe(decodeInPlace(value), value)
	if len(at) > 0 {
		cause = p.written(at).String() + ": " + cause
	}
	return p.errorf(at, "%s", cause)
}

// firstFailing returns the first member that does not decode alone. It finds none if the collection itself is wrong.
func firstFailing(collection []byte, decode func([]byte) error) (member, bool) {
	members, empty := membersOf(collection)
	if empty == nil || decode(empty) != nil {
		return member{}, false
	}
	for _, m := range members {
		if decode([]byte(m.before+string(m.value)+m.after)) != nil {
			return m, true
		}
	}
	return member{}, false
}

// member is one field of a JSON object, or one item of an array.
type member struct {
	step  string
	value json.RawMessage
	// before and after make a collection that holds only this member.
	before, after string
}

// membersOf also returns an empty collection of the same sort, or nil for a scalar.
func membersOf(data []byte) (members []member, empty []byte) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err == nil {
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			quoted, _ := json.Marshal(key) // a string always encodes
			before := "{" + string(quoted) + ":"
			members = append(members, member{step: key, value: fields[key], before: before, after: "}"})
		}
		return members, []byte("{}")
	}
	var items []json.RawMessage
	if err := json.Unmarshal(data, &items); err == nil {
		for i, item := range items {
			members = append(members, member{step: strconv.Itoa(i), value: item, before: "[", after: "]"})
		}
		return members, []byte("[]")
	}
	return nil, nil
}

// describe words the decoder's error about one value for someone who writes YAML.
func describe(err error, value []byte) string {
	if isQuantityError(err) {
		return describeQuantity(value)
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return fmt.Sprint(err)
	}
	// Value is a JSON type, and for a number that does not fit, the number as well.
	jsonType, found, hasNumber := strings.Cut(mismatch.Value, " ")
	if !hasNumber {
		found = describeJSONType(jsonType)
	}
	message := fmt.Sprintf("must be %s, not %s", describeGoType(mismatch.Type), found)
	lacksQuotes := jsonType == "number" || jsonType == "bool"
	if mismatch.Type.Kind() == reflect.String && lacksQuotes {
		message += "; put it in quotes"
	}
	return message
}

func describeJSONType(name string) string {
	switch name {
	case "array":
		return "a list"
	case "object":
		return "a mapping"
	case "bool":
		return "true or false"
	}
	return "a " + name
}

func describeGoType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a mapping"
	}
	return "a whole number"
}

package decode

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/text/suggest"
)

// keysAt lists the JSON keys of the struct that path leads to.
func keysAt(t reflect.Type, path field.Path) []string {
	t = withoutPointer(t)
	for _, step := range path {
		t = memberType(t, step)
	}
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	return slices.Clone(fieldsOf(t).keys)
}

// CheckPodField refuses a path that a pod template does not have.
func CheckPodField(path field.Path) error {
	return checkField(reflect.TypeFor[corev1.PodTemplateSpec](), path)
}

// CheckClaimField refuses a path that a PersistentVolumeClaim does not have.
func CheckClaimField(path field.Path) error {
	return checkField(reflect.TypeFor[corev1.PersistentVolumeClaim](), path)
}

func checkField(root reflect.Type, path field.Path) error {
	t := root
	for i, step := range path {
		_, isIndex := field.ListIndex(step)
		isList := t.Kind() == reflect.Slice
		t = memberType(t, step)
		if t == nil || isIndex != isList {
			return fmt.Errorf("a %s has no field %s%s", root.Name(), path[:i+1], suggest.Hint(step, keysAt(root, path[:i])))
		}
	}
	return nil
}

// memberType is the type of a field, a map's value or a list's item. It is nil where t is nil or has no such member.
func memberType(t reflect.Type, step string) reflect.Type {
	if t == nil {
		return nil
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Map:
		return withoutPointer(t.Elem())
	case reflect.Struct:
		return fieldsOf(t).types[step]
	}
	return nil
}

func withoutPointer(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// jsonFields are the fields of a struct, with those that it embeds.
type jsonFields struct {
	keys  []string
	types map[string]reflect.Type
}

var fieldCache sync.Map // from reflect.Type to jsonFields

func fieldsOf(t reflect.Type) jsonFields {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.(jsonFields)
	}
	fields := jsonFields{types: map[string]reflect.Type{}}
	for member := range t.Fields() {
		key, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		inner := withoutPointer(member.Type)
		switch {
		case key == "" && member.Anonymous && inner.Kind() == reflect.Struct:
			embedded := fieldsOf(inner)
			fields.keys = append(fields.keys, embedded.keys...)
			maps.Copy(fields.types, embedded.types)
		case key != "" && key != "-":
			fields.keys = append(fields.keys, key)
			fields.types[key] = inner
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

package custom

import (
	"slices"

	"nodefit.dev/nodefit/internal/model/field"
)

// Layout leads from the fields of a Template back to those of its resource.
type Layout struct {
	// anchor is where the resource speaks of the pod as a whole.
	anchor field.Path
	// values has a link for each value that went into the template. A later one hides those before it.
	values []link
	// slots has a link for each field that the entry names, whether or not it is set.
	slots []link
}

// link ties a field of the template, and all below it, to one of the resource.
type link struct {
	template field.Path
	Source
}

// Source is the field of a resource behind a field of its pod.
type Source struct {
	Field field.Path
	// Supplied means that no field holds the value, or could. Field is then only the place to report it.
	Supplied bool
	// Switch means that Field decides whether the operator supplies the value.
	Switch bool
	// Shared means that other pods of the resource may read the same field.
	Shared bool
}

func (s Source) below(steps ...string) Source {
	if !s.Supplied {
		s.Field = s.Field.To(steps...)
	}
	return s
}

func (l link) sourceOf(path field.Path) Source {
	return l.below(path[len(l.template):]...)
}

// Source returns where a field of the template is written, or would have to be.
func (l *Layout) Source(path field.Path) Source {
	value := link{Source: Source{Field: l.anchor, Supplied: true}}
	for _, candidate := range slices.Backward(l.values) {
		if path.HasPrefix(candidate.template) {
			value = candidate
			break
		}
	}
	if !value.Supplied {
		return value.sourceOf(path)
	}
	// The resource may have fields for parts of what the operator supplies. The nearest one counts.
	nearest := value
	for _, slot := range l.slots {
		if path.HasPrefix(slot.template) && len(slot.template) >= len(nearest.template) {
			nearest = slot
		}
	}
	return nearest.sourceOf(path)
}

// Sources returns every field of the resource that has a part in a field of the template.
func (l *Layout) Sources(path field.Path) []field.Path {
	var fields []field.Path
	if source := l.Source(path); !source.Supplied {
		fields = append(fields, source.Field)
	}
	for _, value := range l.values {
		if value.template.HasPrefix(path) && !value.Supplied {
			fields = append(fields, value.Field)
		}
	}
	return fields
}

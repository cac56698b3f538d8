package install

import (
	"slices"

	"nodefit.dev/nodefit/internal/model/object"
)

// Drop takes out of an install the objects that its controller does not apply, such as test hooks.
func (i *Install) Drop(isDropped func(*object.Object) bool) {
	if i.Content == nil {
		return
	}
	i.Content = filter(i.Content, isDropped)
}

func filter(content Content, isDropped func(*object.Object) bool) Content {
	objects := slices.DeleteFunc(slices.Clone(content.Objects()), isDropped)
	return &filtered{Content: content, objects: objects, isDropped: isDropped}
}

// filtered is content less some of its objects.
type filtered struct {
	Content
	objects   []*object.Object
	isDropped func(*object.Object) bool
}

// Objects implements Content.
func (f *filtered) Objects() []*object.Object { return f.objects }

// Serving implements Content.
func (f *filtered) Serving(apiVersions []string) ([]*object.Object, error) {
	objects, err := f.Content.Serving(apiVersions)
	return slices.DeleteFunc(slices.Clone(objects), f.isDropped), err
}

// Apply implements Content.
func (f *filtered) Apply(edits []object.Edit) (Applied, error) {
	applied, err := f.Content.Apply(edits)
	if err != nil {
		return Applied{}, err
	}
	applied.Content = filter(applied.Content, f.isDropped)
	return applied, nil
}

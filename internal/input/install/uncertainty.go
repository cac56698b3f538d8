package install

import (
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// Assumption is a field that has its value from Git, although a source out of sight may override that.
type Assumption struct {
	Path field.Path
	// Source is as in "Secret shop/db".
	Source string
}

// Uncertainty tells what unknown values may do to an install's objects.
// Each method names such values, as in "Secret shop/db", or returns nothing if there are none.
type Uncertainty interface {
	// Overrides names a source of which not even the keys are known, unless later values have set the field.
	Overrides(o *object.Object, path field.Path) string

	// Varies names a single unknown value with which a field, or the object itself, comes out differently.
	// So does one that a template turns into any other field which the rules read, as a switch or a number.
	Varies(o *object.Object, paths ...field.Path) string
}

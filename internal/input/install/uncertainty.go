package install

import (
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// Uncertainty tells what unknown values may do to an install's objects.
// Each method names such values, as in "Secret shop/db", or returns nothing if there are none.
type Uncertainty interface {
	// Overrides names a source of which not even the keys are known, unless later values have set the field.
	Overrides(o *object.Object, path field.Path) string

	// Varies names a single unknown value with which a field, or the object itself, comes out differently.
	// So does one that a template turns into any other field which the rules read, as a switch or a number.
	Varies(o *object.Object, paths ...field.Path) string
}

package helm

import (
	"errors"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
)

// Spec is a release that an object or a kustomization describes.
// Its name, namespace and values are the install's Release, Namespace and Values.
type Spec struct {
	// The chart is the folder or archive at Name in Tree, or else Archive, or else the archive in Packed.
	Tree    tree.Tree
	Name    string
	Archive cache.Item
	Packed  []byte
	// BuildMetadata is added to the chart's version after a +.
	BuildMetadata string
	// Defaults, if not nil, replace the chart's values.yaml. A later one wins.
	// They are names in Tree, or in the archive.
	Defaults              []string
	IgnoreMissingDefaults bool
	// IncludeCRDs adds the objects of the crds/ folders to the output.
	IncludeCRDs bool
	// Options has no values of its own.
	Options Options
}

// LoadSpec fills in the content and gaps of such a release, and the install's Source.Path.
// The content is an install.Tracer, and has the hooks too. It may be called from many goroutines.
func LoadSpec(in *install.Install, _ Spec) {
	in.Fail(gap.NotFollowed, errors.New("nodefit does not read this chart"), "")
}

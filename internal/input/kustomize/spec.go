package kustomize

import (
	"errors"

	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
)

// Spec is a folder that a controller builds, with the changes that an object asks for.
type Spec struct {
	Tree tree.Tree
	Dir  string
	// Generated stands in for the kustomization file of a folder that has none.
	Generated *types.Kustomization
	// Edit changes the folder's kustomization in memory, after Patches were appended to its own. It may be nil.
	Edit func(*types.Kustomization) error
	// Patches is the owner's list of {patch, target}, which need not exist. Fixes may add to it.
	Patches install.Field
	// Unrestricted lets a kustomization load files from anywhere in the tree.
	Unrestricted bool
	// Finish changes the YAML of each built object before it is decoded, or drops it with nil. It may be nil.
	Finish func(yaml []byte) ([]byte, error)
	// RefusesCharts makes helmCharts an error, as it is in Flux.
	RefusesCharts bool
	Options
}

// Options are the user's settings for any build.
type Options struct {
	// AllowRemote lets Kustomize itself fetch what a kustomization names.
	AllowRemote bool
	// Helm is for helmCharts. Its cache also gives remote bases.
	Helm helm.Options
}

// LoadSpec fills in the content and gaps of such a build. The content is an install.Tracer.
// It may be called from many goroutines.
func LoadSpec(in *install.Install, _ Spec) {
	in.Fail(gap.NotFollowed, errors.New("nodefit does not read this folder"), "")
}

// PostRenderer is one pass of Kustomize over a release's output.
type PostRenderer struct {
	// Patches is the owner's list of {patch, target}, which need not exist. Fixes may add to it.
	Patches install.Field
	// Edit adds to the pass's kustomization, such as images. It may be nil.
	Edit func(*types.Kustomization) error
}

// PostRender replaces a release's content with the output of the passes, and then of finish, which may be nil.
// Findings and fixes still reach the chart's values, unless a patch has set the field.
// With skipHooks, Helm's hooks go through no pass.
func PostRender(in *install.Install, _ []PostRenderer, skipHooks bool, finish func(yaml []byte) ([]byte, error)) {
}

package flux

import (
	"cmp"
	"errors"

	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

type instanceSpec struct {
	Sync *instanceSync `json:"sync"`
}

// instanceSync stands for the source and the Kustomization that flux bootstrap would write.
type instanceSync struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	URL  string `json:"url"`
	Ref  scalar `json:"ref"`
	Path string `json:"path"`
}

// followFluxInstance reads the folder that flux-operator syncs.
func followFluxInstance(scope *gitops.Scope) {
	spec, err := specOf[instanceSpec](scope.Owner.Object)
	if err != nil {
		scope.Fail(gap.Malformed, err, helpRefused)
		return
	}
	const unread = "nodefit does not read the controllers that this FluxInstance installs"
	const help = "build it: flux-operator build instance -f FILE | nodefit check -"
	// A chart that is read on its own must not pass for a cluster's entry point, since a HelmRelease may install it.
	if in := scope.Owner.Install; in.Source.Kind == install.Chart && in.Owner == nil {
		scope.Fail(gap.NotFollowed, errors.New(unread+", or the folder that it syncs"), help)
		return
	}
	scope.Fail(gap.NotFollowed, errors.New(unread), help)
	if spec.Sync == nil {
		return
	}
	dir, err := nameIn("the path", spec.Sync.Path)
	if err != nil {
		scope.Fail(gap.NotRendered, err, helpRefused)
		return
	}
	synced, err := spec.Sync.open(scope, dir)
	if err != nil {
		scope.Fail(gap.NotRendered, err, helpRefused)
		return
	}
	if !wasFoundThrough(scope.Owner.Install, synced.File(dir)) {
		build(scope, kustomizationSpec{}, synced, dir)
	}
}

// wasFoundThrough reports whether an install comes from an input in the folder.
// A FluxInstance is often a chart's, which the very folder that it syncs installs.
func wasFoundThrough(in *install.Install, folder tree.File) bool {
	if in.Owner == nil || folder.Fetched {
		return false
	}
	_, inside := files.Within(files.Identity(in.Root().Source.Path), files.Identity(folder.Path))
	return inside
}

func (s *instanceSync) open(scope *gitops.Scope, dir string) (tree.Tree, error) {
	sources := &sources{scope: scope}
	return sources.openSpec(s.ref(namespaceOf(scope.Owner)), s.spec(), dir)
}

// ref names the source that the operator makes.
func (s *instanceSync) ref(namespace string) object.Ref {
	return reference{Kind: s.Kind, Name: cmp.Or(s.Name, namespace)}.source(namespace)
}

func (s *instanceSync) spec() sourceSpec {
	spec := sourceSpec{URL: s.URL}
	if s.Kind == kindGitRepository {
		spec.Ref.Name = string(s.Ref)
	} else {
		spec.Ref.Tag = s.Ref
	}
	return spec
}

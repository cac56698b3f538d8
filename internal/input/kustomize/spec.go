package kustomize

import (
	"encoding/json"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/object"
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

// LoadSpec fills in the content and gaps of such a build.
// It may be called from many goroutines.
func LoadSpec(in *install.Install, spec Spec) {
	p := newPlan(in, spec, &disk{confined: true, allowRemote: spec.AllowRemote})
	load(p, p.addSpec())
}

func (p *plan) addSpec() error {
	name, err := tree.Join(p.spec.Dir)
	if err != nil {
		return &object.Error{File: p.spec.Dir, Cause: tree.ErrOutside.Error()}
	}
	dir := filepath.Join(p.disk.mount(p.spec.Tree), filepath.FromSlash(name))
	if _, err := p.disk.isDir(dir); err != nil {
		return object.FileError(p.disk.shown(dir).Path, err)
	}
	top := &layer{dir: p.disk.followLinks(dir), name: p.fileIn(dir)}
	top.file = p.disk.shown(filepath.Join(dir, top.name))
	if top.name == "" {
		err = top.generate(p.spec.Generated)
	} else {
		err = p.read(top)
	}
	if err != nil {
		return err
	}
	if err := top.edit(p.spec.Patches, p.spec.Edit); err != nil {
		return err
	}
	return p.addTop(top)
}

// generate gives a layer a kustomization that is in no file.
func (l *layer) generate(k *types.Kustomization) error {
	if k == nil {
		return l.errorf("it has no kustomization file")
	}
	// The plan changes its copy.
	text, err := yaml.Marshal(k)
	if err != nil {
		return err
	}
	l.name = fileNames[0]
	l.written = &types.Kustomization{}
	l.built, err = parse(l.file.Path, text)
	return err
}

// edit makes a controller's changes to a layer.
func (l *layer) edit(patches install.Field, edit func(*types.Kustomization) error) error {
	l.owner = patches
	if patches.Object != nil {
		data, err := json.Marshal(patches.Value())
		if err != nil {
			return err
		}
		var added []types.Patch
		if err := json.Unmarshal(data, &added); err != nil {
			return &object.Error{Cause: patches.Path.String() + " is not a list of patches, each with its text and target"}
		}
		l.ownerPatches = len(added)
		l.built.Patches = append(l.built.Patches, added...)
	}
	if edit == nil {
		return nil
	}
	return edit(l.built)
}

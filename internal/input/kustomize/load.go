package kustomize

import (
	"path/filepath"

	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

// Kustomization is a folder among the user's inputs, with any patches that fixes have added.
// Its bases may be shared, so they never change.
type Kustomization struct {
	*content
	file    string
	text    decode.Text
	patches []types.Patch
	// original is the output before any fix.
	original []*object.Object
}

// Load fills in the content and gaps of a kustomization's install.
func Load(in *install.Install, options Options) {
	file := FileIn(in.Source.Path)
	text, err := in.Drafts.ReadFile(file)
	if err != nil {
		in.Gaps = append(in.Gaps, gap.FromError(gap.Unreadable, file, err, files.HelpMalformed))
		return
	}
	c := load(planFolder(in, options, nil))
	if c != nil {
		in.Content = &Kustomization{content: c, file: file, text: text, original: c.objects}
	}
}

// planFolder plans a build on the real disk, with more patches.
func planFolder(in *install.Install, options Options, patches []types.Patch) (*plan, error) {
	dir := files.Identity(in.Source.Path)
	d := &disk{allowRemote: options.AllowRemote, drafts: in.Drafts, volume: filepath.VolumeName(dir)}
	p := newPlan(in, Spec{Options: options}, d)
	file := FileIn(in.Source.Path)
	top := &layer{dir: dir, name: filepath.Base(file), file: tree.File{Path: file}}
	if err := p.read(top); err != nil {
		return p, err
	}
	top.built.Patches = append(top.built.Patches, patches...)
	return p, p.addTop(top)
}

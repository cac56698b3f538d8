package kustomize

import (
	"path/filepath"
	"strconv"

	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

// PostRenderer is one pass of Kustomize over a release's output.
type PostRenderer struct {
	// Patches is the owner's list of {patch, target}, which need not exist. Fixes may add to it.
	Patches install.Field
	// Edit adds to the pass's kustomization, such as images. It may be nil.
	Edit func(*types.Kustomization) error
}

// PostRender replaces a release's content with the output of the passes, and then of finish, which may be nil.
// Findings and fixes still reach the chart's values, unless a patch has set the field.
// The objects that skips picks go through neither. It may be nil.
func PostRender(in *install.Install, passes []PostRenderer, skips func(*object.Object) bool, finish func(yaml []byte) ([]byte, error)) {
	if in.Content == nil {
		return
	}
	if len(passes) == 0 && finish == nil {
		return
	}
	p := newPlan(in, Spec{Finish: finish}, &disk{confined: true})
	r := &release{source: &source{}, content: in.Content, uncertainty: in.Uncertainty, bypasses: skips, unfinished: skips}
	if len(passes) == 0 {
		r.bypasses = func(*object.Object) bool { return true }
		p.releases = []*release{r}
		load(p, nil)
		return
	}
	load(p, p.addPasses(passes, r))
}

// addPasses makes each pass a kustomization that builds on the one before.
func (p *plan) addPasses(passes []PostRenderer, r *release) error {
	var below *layer
	for i, pass := range passes {
		l := &layer{dir: filepath.Join(string(filepath.Separator), virtual+"-passes", strconv.Itoa(i))}
		if err := l.generate(&types.Kustomization{}); err != nil {
			return err
		}
		if err := l.edit(pass.Patches, pass.Edit); err != nil {
			return err
		}
		p.inMemory[l.dir] = true
		p.noteWarnings(l.built)
		p.enter(l)
		if err := p.checkOtherReferences(l); err != nil {
			return err
		}
		if below == nil {
			r.source = l.newSource(nil)
			p.addRelease(l, r, "the chart's output")
		} else {
			below.parent = l
			l.built.Resources = []string{filepath.Join("..", strconv.Itoa(i-1))}
		}
		p.addTransformers(l)
		if err := l.serve(); err != nil {
			return err
		}
		below = l
	}
	p.top = below
	return nil
}

package fix

import (
	"bytes"
	"fmt"
	"slices"

	"nodefit.dev/nodefit/internal/engine"
	"nodefit.dev/nodefit/internal/input/follow"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/words"
)

// installName stays the same when an install is read again, which its ID does not.
type installName struct {
	input       string
	destination string
	owner       object.Ref
	source      string
}

func nameOf(in *install.Install) installName {
	name := installName{input: in.Root().Source.Path, destination: in.Destination, source: in.Source.Path}
	if in.Owner != nil {
		name.owner = in.Owner.Object.Ref
	}
	return name
}

// curedIn returns the picked findings that a result no longer has.
func (f *fixer) curedIn(after *engine.Result) []*engine.Finding {
	type identity struct {
		engine.Key
		environment string
	}
	remains := map[identity]bool{}
	for _, finding := range after.Findings {
		for _, environment := range finding.Environments {
			remains[identity{Key: finding.Key(), environment: environment}] = true
		}
	}
	return slices.DeleteFunc(f.findings(), func(finding *engine.Finding) bool {
		return remains[identity{Key: finding.Key(), environment: finding.Environments[0]}]
	})
}

// checkOnlyCuredChange refuses an edit of a shared file that reaches an install which did not need it.
func (f *fixer) checkOnlyCuredChange(cured []*engine.Finding, after []*engine.Environment) error {
	mayChange := map[installName]bool{}
	for _, finding := range cured {
		objects := []*object.Object{finding.Object}
		if finding.Fix != nil {
			for _, edit := range finding.Fix.Edits {
				objects = append(objects, edit.Object)
			}
		}
		for _, o := range objects {
			if in := f.installs[o.Origin.Install]; in != nil {
				mayChange[nameOf(in)] = true
			}
		}
	}
	if len(after) != len(f.judgements) {
		return fmt.Errorf("it would make %d environments of %d", len(after), len(f.judgements))
	}
	for i, env := range after {
		if changed, found := firstChanged(f.judgements[i].Environment, env, mayChange); found {
			return fmt.Errorf("it would also change %s in %s, which has no such finding or was not picked", describe(changed), env.Name)
		}
	}
	return nil
}

func firstChanged(before, after *engine.Environment, except map[installName]bool) (*install.Install, bool) {
	old := judgedTexts(before)
	now := judgedTexts(after)
	for _, in := range slices.Concat(before.Installs, after.Installs) {
		name := nameOf(in)
		if !except[name] && !slices.EqualFunc(old[name], now[name], bytes.Equal) {
			return in, true
		}
	}
	return nil, false
}

// judgedTexts returns what must stay the same of each install. For one that could not be read, its owner has to do.
func judgedTexts(env *engine.Environment) map[installName][][]byte {
	texts := map[installName][][]byte{}
	for _, in := range env.Installs {
		name := nameOf(in)
		if in.Content == nil && in.Owner != nil {
			texts[name] = append(texts[name], in.Owner.Object.Origin.Text)
		}
		objects := judgedObjects(in)
		// A shared value reaches a chart's ConfigMaps too. Those of other installs may be where a release's values stand.
		if in.Source.Kind == install.Chart {
			objects = in.Objects()
		}
		for _, o := range objects {
			if !follow.IsOwner(o) {
				texts[name] = append(texts[name], o.Origin.Text)
			}
		}
	}
	return texts
}

// judgedObjects has no Secrets and no ConfigMaps.
func judgedObjects(in *install.Install) []*object.Object {
	return slices.DeleteFunc(slices.Clone(in.Objects()), func(o *object.Object) bool { return o.Body == nil && !o.BringsPods() })
}

func describe(in *install.Install) string {
	if in.Owner == nil {
		return in.Source.Path
	}
	return in.Owner.Object.Long()
}

// draftedChanges returns a change for each drafted file, with what it does to the installs that it was made for.
func (f *fixer) draftedChanges() []Change {
	latest := map[installName]*install.Install{}
	for _, in := range f.installs {
		latest[nameOf(in)] = in
	}
	var changes []Change
	for _, draft := range f.drafts {
		change := install.Change{Path: draft.Path, Before: draft.Before, After: draft.After}
		var names []string
		shown := map[installName]bool{}
		for _, first := range f.steered[draft.Path] {
			name := nameOf(first)
			// The manifests that an object applies as they are need no second diff.
			if shown[name] || latest[name] == nil || first.Source.Kind == install.File {
				continue
			}
			shown[name] = true
			names = append(names, describe(first))
			change.RenderedBefore = append(change.RenderedBefore, install.Join(judgedObjects(first))...)
			change.RenderedAfter = append(change.RenderedAfter, install.Join(judgedObjects(latest[name]))...)
		}
		change.Steers = words.Some(words.Distinct(names), 3, "and")
		changes = append(changes, Change{Change: change})
	}
	return changes
}

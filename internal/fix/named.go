package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/engine"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/rules/rule"
	"nodefit.dev/nodefit/internal/text/lists"
)

// An install that a Flux, Argo CD or k3s object names has no file of its own. Its fixes go into whatever file
// gives the field, which others may read too. So each is checked by reading all inputs again.

// candidate is a finding in such an install, with the ways to fix it that have not failed yet.
type candidate struct {
	*engine.Finding
	ways []install.Rewrite
}

// isNamed reports whether a fix edits an install that an object names, or a chart that a kustomization does.
func (f *fixer) isNamed(finding *engine.Finding) bool {
	return slices.ContainsFunc(finding.Fix.Edits, func(edit object.Edit) bool {
		in := f.installs[edit.Object.Origin.Install]
		if in == nil {
			return false
		}
		if mixed, ok := in.Content.(install.Mixed); ok && mixed.NeedsRewrite(edit.Object) {
			return true
		}
		return in.Owner != nil
	})
}

// fixNamed ends as Run's own loop does. A way that fails is not tried again.
func (f *fixer) fixNamed() {
	for {
		batch := f.nextNamedBatch()
		if len(batch) == 0 {
			return
		}
		f.tryNamed(batch)
	}
}

// nextNamedBatch has one fix for each install and document, since each was worked out without the others.
func (f *fixer) nextNamedBatch() []candidate {
	type document struct {
		file   string
		offset int
	}
	var batch []candidate
	busyInstalls := map[string]bool{}
	busyDocuments := map[document]bool{}
	for _, finding := range f.findings() {
		if !f.isWanted(finding) || !f.isNamed(finding) || busyInstalls[finding.Object.Origin.Install] {
			continue
		}
		c, err := f.candidateOf(finding)
		if err != nil {
			f.dropped[f.keyOf(finding)] = err.Error()
			continue
		}
		isBusy := func(edit install.TextEdit) bool { return busyDocuments[document{edit.Doc.File, edit.Doc.Offset}] }
		if slices.ContainsFunc(c.ways[0].Edits, isBusy) {
			continue
		}
		for _, edit := range c.ways[0].Edits {
			busyDocuments[document{edit.Doc.File, edit.Doc.Offset}] = true
		}
		busyInstalls[finding.Object.Origin.Install] = true
		batch = append(batch, c)
	}
	return batch
}

func (f *fixer) candidateOf(finding *engine.Finding) (candidate, error) {
	ways, err := f.waysToFix(finding)
	if err != nil {
		return candidate{}, err
	}
	failed := f.failedWays[f.keyOf(finding)]
	if len(ways) == 0 {
		return candidate{}, errors.New("no file of this repository can change it")
	}
	if len(failed) >= len(ways) {
		return candidate{}, failed[len(failed)-1]
	}
	return candidate{Finding: finding, ways: ways[len(failed):]}, nil
}

// waysToFix remembers its answers, since finding a chart's value takes many renders.
// An install that is read again has new objects, and so new answers.
func (f *fixer) waysToFix(finding *engine.Finding) ([]install.Rewrite, error) {
	key := waysKey{fixKey: f.keyOf(finding), object: finding.Object}
	if known, found := f.ways[key]; found {
		return known, nil
	}
	var ways []install.Rewrite
	for _, edits := range editsByInstall([]*engine.Finding{finding}) {
		in := f.installs[edits[0].Object.Origin.Install]
		if in == nil {
			return nil, errIncomplete
		}
		more, err := in.Content.Rewrites(edits)
		if err != nil || len(more) == 0 {
			return nil, err
		}
		ways = install.Combined(ways, more)
	}
	f.ways[key] = ways
	return ways, nil
}

type waysKey struct {
	fixKey
	object *object.Object
}

// tryNamed keeps the batch, or else its first half, and so on down to one way that it can rule out.
func (f *fixer) tryNamed(batch []candidate) {
	err := f.keepNamed(batch)
	switch {
	case err == nil:
	case len(batch) == 1:
		key := f.keyOf(batch[0].Finding)
		f.failedWays[key] = append(f.failedWays[key], err)
	default:
		f.tryNamed(batch[:len(batch)/2])
	}
}

// keepNamed drafts the fixes and reads the inputs again. If that fails, it changes nothing.
func (f *fixer) keepNamed(batch []candidate) error {
	var findings []*engine.Finding
	var edits []install.TextEdit
	for _, c := range batch {
		if err := f.checkUncontested(c); err != nil {
			return err
		}
		findings = append(findings, c.Finding)
		edits = append(edits, c.ways[0].Edits...)
	}
	drafts, err := f.drafts.Edited(edits)
	if err != nil {
		return err
	}
	environments, err := f.Reread(drafts)
	if err != nil {
		return fmt.Errorf("the inputs could not be read with it: %w", err)
	}
	judgements := f.judgeChanged(environments)
	result := engine.Combine(judgements)
	if err := verify(findings, f.result, result); err != nil {
		return err
	}
	cured := f.curedIn(result)
	if err := f.checkSameNeed(batch, cured); err != nil {
		return err
	}
	if err := f.checkOnlyCuredChange(cured, environments); err != nil {
		return err
	}

	f.noteFixed(batch, cured)
	f.drafts = drafts
	f.adopt(judgements, result)
	return nil
}

// judgeChanged keeps the judgement of each environment whose installs are the very same.
func (f *fixer) judgeChanged(environments []*engine.Environment) []*engine.Judgement {
	before := map[string]*engine.Judgement{}
	for _, j := range f.judgements {
		before[j.Environment.Name] = j
	}
	var judgements []*engine.Judgement
	for _, env := range environments {
		j := before[env.Name]
		if j == nil || !slices.Equal(j.Environment.Installs, env.Installs) {
			j = engine.Judge(env)
		}
		judgements = append(judgements, j)
	}
	return judgements
}

// noteFixed also records the findings that went with the batch's, as one in a shared base does.
func (f *fixer) noteFixed(batch []candidate, cured []*engine.Finding) {
	var all []string
	made := map[engine.Key]*engine.Finding{}
	for _, c := range batch {
		var files []string
		for _, edit := range c.ways[0].Edits {
			files = append(files, edit.Doc.File)
			f.steered[edit.Doc.File] = append(f.steered[edit.Doc.File], f.installs[c.Object.Origin.Install])
		}
		all = append(all, files...)
		made[c.Key()] = c.Finding
		f.fixed = append(f.fixed, fixedAttempt(c.Finding, strings.NewReplacer(c.ways[0].Replacements...), files))
	}
	for _, finding := range cured {
		if slices.ContainsFunc(batch, func(c candidate) bool { return c.Finding == finding }) {
			continue
		}
		if same := made[finding.Key()]; same != nil {
			same.Environments = lists.Distinct(slices.Concat(same.Environments, finding.Environments))
			continue
		}
		along := *finding
		along.Fix = &rule.Fix{Title: "a change above cures this too"}
		f.fixed = append(f.fixed, Attempt{Finding: &along, Status: Fixed, files: all})
	}
}

// Package fix applies findings' fixes to installs, and checks each one again. It writes nothing.
package fix

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/engine"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/model/object"
)

// Options says which fixes are made, and where a chart's go.
type Options struct {
	Unsafe bool
	// ValuesFile defaults to the chart's last values file, or else to a new one.
	ValuesFile string
	// Reread returns the environments again, with drafts laid over the user's files.
	// It is needed only if an object names an install.
	Reread func(install.Drafts) ([]*engine.Environment, error)
}

// Status is what became of a finding.
type Status int

const (
	// Fixed findings are gone once the changes are written.
	Fixed Status = iota
	// Withheld fixes are unsafe, and were not asked for.
	Withheld
	// Dropped fixes could not be made, or did not help.
	Dropped
	// Advice findings have no fix.
	Advice
)

// Attempt is one finding with what became of it.
type Attempt struct {
	*engine.Finding
	Status Status
	// Reason says why a fix was dropped.
	Reason string
	// files are those that hold the fix of an install that an object names.
	files []string
}

// Change is new content for one file.
type Change struct {
	install.Change
	// Install is the one whose fixes the file holds, with those fixes made. It is nil if an object names that install.
	Install *install.Install
}

// Outcome is all that a run would do. Nothing has been written.
type Outcome struct {
	Attempts []Attempt
	Changes  []Change
	// Environments are the picked ones with the fixes made.
	Environments []*engine.Environment
	Gaps         engine.Gaps
	// Failures are the reasons why files could not be changed.
	Failures []error
	// Releases counts the installs of charts, in the bystanders too.
	Releases int
	// ValuesFileIgnored means that Options.ValuesFile could not be used, because there are several releases to fix.
	ValuesFileIgnored bool
}

// Withdraw marks the fixes of a change as dropped, because its file could not be changed.
func (o *Outcome) Withdraw(change Change, why error) {
	o.Failures = append(o.Failures, why)
	for i := range o.Attempts {
		a := &o.Attempts[i]
		isOfInstall := change.Install != nil && a.Object.Origin.Install == change.Install.ID
		isInChange := isOfInstall || slices.Contains(a.files, change.Path)
		if a.Status == Fixed && isInChange {
			a.Status = Dropped
			a.Reason = why.Error()
		}
	}
}

// fixer holds the inputs with the fixes that have been kept so far.
type fixer struct {
	Options
	installs   map[string]*install.Install
	judgements []*engine.Judgement
	result     *engine.Result
	// copies counts the installs of each source, however it is named.
	copies map[install.Source]int
	// builtInto names, for the identity of a file, the kustomizations and charts that read it.
	builtInto map[string][]*install.Install
	// picked holds the names of the environments whose findings are to be fixed.
	picked map[string]bool
	// edited holds the IDs of the installs that have a fix.
	edited map[string]bool
	// dropped holds the reason for each fix that failed.
	dropped map[fixKey]string
	fixed   []Attempt

	// drafts hold the fixes of the installs that objects name, and steered those installs as they were, by file.
	drafts  install.Drafts
	steered map[string][]*install.Install
	ways    map[waysKey][]install.Rewrite
	// failedWays holds why each of a fix's first ways failed.
	failedWays map[fixKey][]error
	// contested holds the shared documents in which installs need different values.
	contested map[ruleEdit]bool
}

// fixKey tells apart the fixes that one finding may have on different platforms.
type fixKey struct {
	engine.Key
	edits string
}

func (f *fixer) keyOf(finding *engine.Finding) fixKey {
	key := fixKey{Key: finding.Key()}
	for _, edit := range finding.Fix.Edits {
		id := edit.Object.Origin.Install
		if in := f.installs[id]; in != nil && in.Owner != nil {
			id = fmt.Sprint(nameOf(in), finding.Environments)
		}
		key.edits += fmt.Sprintf("%s %v %s %s\n", id, edit.Op, edit.Path, edit.Value)
	}
	return key
}

// Run fixes until nothing more can be fixed.
func Run(environments []*engine.Environment, options Options) *Outcome {
	f := &fixer{
		Options:    options,
		picked:     map[string]bool{},
		edited:     map[string]bool{},
		dropped:    map[fixKey]string{},
		steered:    map[string][]*install.Install{},
		ways:       map[waysKey][]install.Rewrite{},
		failedWays: map[fixKey][]error{},
		contested:  map[ruleEdit]bool{},
	}
	for _, env := range environments {
		f.picked[env.Name] = !env.Bystander
	}
	judgements := f.judgeChanged(environments)
	f.adopt(judgements, engine.Combine(judgements))
	// These come first, because reading the inputs again would lose the other fixes.
	f.fixNamed()
	// A fix that is kept removes a finding and adds none that matters, so this ends.
	for {
		batch := f.nextBatch()
		if len(batch) == 0 {
			return f.outcome()
		}
		f.try(batch)
	}
}

// adopt takes environments as they were read.
func (f *fixer) adopt(judgements []*engine.Judgement, result *engine.Result) {
	f.judgements = judgements
	f.result = result
	f.installs = map[string]*install.Install{}
	for _, j := range judgements {
		maps.Copy(f.installs, engine.Installs(j.Environment))
	}
	f.copies = map[install.Source]int{}
	f.builtInto = map[string][]*install.Install{}
	for _, in := range f.installs {
		if !in.Unpatched && in.Owner == nil {
			f.copies[identityOf(in.Source)]++
		}
		for _, identity := range in.Reads {
			f.builtInto[identity] = append(f.builtInto[identity], in)
		}
	}
}

func identityOf(source install.Source) install.Source {
	source.Path = files.Identity(source.Path)
	return source
}

func hasFix(finding *engine.Finding) bool { return finding.Fix != nil && len(finding.Fix.Edits) > 0 }

// findings leaves out those that only bystanders have.
func (f *fixer) findings() []*engine.Finding {
	isPicked := func(environment string) bool { return f.picked[environment] }
	return slices.DeleteFunc(slices.Clone(f.result.Findings), func(finding *engine.Finding) bool {
		return !slices.ContainsFunc(finding.Environments, isPicked)
	})
}

// isWanted reports whether a finding has a fix that was asked for, and has not failed.
func (f *fixer) isWanted(finding *engine.Finding) bool {
	if !hasFix(finding) || f.dropped[f.keyOf(finding)] != "" {
		return false
	}
	return f.Unsafe || finding.Fix.Unsafe == ""
}

// nextBatch returns fixes that touch different objects, so that they can be made and checked together.
func (f *fixer) nextBatch() []*engine.Finding {
	var batch []*engine.Finding
	busy := map[*object.Object]bool{}
	isBusy := func(edit object.Edit) bool { return busy[edit.Object] }
	for _, finding := range f.findings() {
		if !f.isWanted(finding) || f.isNamed(finding) || slices.ContainsFunc(finding.Fix.Edits, isBusy) {
			continue
		}
		for _, edit := range finding.Fix.Edits {
			busy[edit.Object] = true
		}
		batch = append(batch, finding)
	}
	return batch
}

// try keeps the batch, or else its first half, and so on down to one fix that it can drop.
func (f *fixer) try(batch []*engine.Finding) {
	err := f.keep(batch)
	switch {
	case err == nil:
	case len(batch) == 1:
		f.dropped[f.keyOf(batch[0])] = err.Error()
	default:
		f.try(batch[:len(batch)/2])
	}
}

// keep makes the fixes and checks again. If that fails, it changes nothing.
func (f *fixer) keep(batch []*engine.Finding) error {
	changed, replacements, err := f.apply(batch)
	if err != nil {
		return err
	}
	judgements := slices.Clone(f.judgements)
	for i, before := range judgements {
		if env, differs := withInstalls(before.Environment, changed); differs {
			judgements[i] = engine.Judge(env)
		}
	}
	result := engine.Combine(judgements)
	if err := verify(batch, f.result, result); err != nil {
		return err
	}

	f.judgements = judgements
	f.result = result
	for id, in := range changed {
		f.installs[id] = in
		f.edited[id] = true
	}
	actual := strings.NewReplacer(replacements...)
	for _, finding := range batch {
		f.fixed = append(f.fixed, fixedAttempt(finding, actual, nil))
	}
	return nil
}

// fixedAttempt names what results, since a template may add to the value that it is given.
func fixedAttempt(finding *engine.Finding, actual *strings.Replacer, files []string) Attempt {
	made := *finding.Fix
	made.Title = actual.Replace(made.Title)
	made.Then = actual.Replace(made.Then)
	finding.Fix = &made
	return Attempt{Finding: finding, Status: Fixed, files: files}
}

// editsByInstall is in the order of the installs' IDs.
func editsByInstall(findings []*engine.Finding) [][]object.Edit {
	editsOf := map[string][]object.Edit{}
	for _, finding := range findings {
		for _, edit := range finding.Fix.Edits {
			id := edit.Object.Origin.Install
			editsOf[id] = append(editsOf[id], edit)
		}
	}
	var groups [][]object.Edit
	for _, id := range slices.Sorted(maps.Keys(editsOf)) {
		groups = append(groups, editsOf[id])
	}
	return groups
}

// apply returns the installs that the fixes change, by ID.
func (f *fixer) apply(batch []*engine.Finding) (changed map[string]*install.Install, replacements []string, err error) {
	changed = map[string]*install.Install{}
	for _, edits := range editsByInstall(batch) {
		id := edits[0].Object.Origin.Install
		in := f.installs[id]
		if err := f.checkEditable(in); err != nil {
			return nil, nil, err
		}
		applied, err := in.Content.Apply(edits)
		if err != nil {
			return nil, nil, err
		}
		next := *in
		next.Content = applied.Content
		changed[id] = &next
		replacements = append(replacements, applied.Replacements...)
	}
	return changed, replacements, nil
}

var errIncomplete = errors.New("it would change an object that is in no complete install")

// checkEditable refuses an edit that would also reach an install which is not checked again with it.
func (f *fixer) checkEditable(in *install.Install) error {
	if in == nil || in.Unpatched {
		return errIncomplete
	}
	// Each release of a chart gets values of its own, but any other source has only one file to edit.
	if in.Source.Kind == install.Chart {
		return nil
	}
	file := in.Source.Path
	if f.copies[identityOf(in.Source)] > 1 {
		return fmt.Errorf("%s is installed in several namespaces, and one edit may not suit them all", file)
	}
	if in.Source.Kind == install.Kustomization {
		file = kustomize.FileIn(file)
	}
	for _, other := range f.builtInto[files.Identity(file)] {
		if other.Source.Kind == install.Chart {
			return fmt.Errorf("%s is also a template of chart %s, which would change with it", file, other.Source.Path)
		}
		if other.ID != in.ID {
			return fmt.Errorf("another kustomization builds on %s, and would change with it", in.Source.Path)
		}
	}
	return nil
}

// withInstalls returns the environment with the changed installs in place of its own.
func withInstalls(env *engine.Environment, changed map[string]*install.Install) (next *engine.Environment, differs bool) {
	copied := *env
	copied.Installs = slices.Clone(env.Installs)
	for i, in := range copied.Installs {
		if replacement := changed[in.ID]; replacement != nil {
			copied.Installs[i] = replacement
			differs = true
		}
	}
	return &copied, differs
}

func (f *fixer) outcome() *Outcome {
	outcome := &Outcome{Attempts: f.fixed, Changes: f.draftedChanges()}
	var all []*engine.Environment
	var picked []*engine.Judgement
	for _, j := range f.judgements {
		all = append(all, j.Environment)
		if !j.Environment.Bystander {
			picked = append(picked, j)
			outcome.Environments = append(outcome.Environments, j.Environment)
		}
	}
	outcome.Gaps = engine.Combine(picked).Gaps
	for _, finding := range f.findings() {
		outcome.Attempts = append(outcome.Attempts, f.attemptOf(finding))
	}
	valuesFiles := valuesFiles(all, f.ValuesFile)
	outcome.Releases = len(releasesOf(all))
	for _, id := range slices.Sorted(maps.Keys(f.edited)) {
		in := f.installs[id]
		if in.Source.Kind == install.Chart && f.ValuesFile != "" && valuesFiles[id] != f.ValuesFile {
			outcome.ValuesFileIgnored = true
		}
		change, err := in.Content.Change(valuesFiles[id])
		if err != nil {
			outcome.Withdraw(Change{Install: in}, err)
			continue
		}
		if change != nil {
			outcome.add(Change{Change: *change, Install: in})
		}
	}
	return outcome
}

// add lets a change take the place of a draft of the same file, which it was made on top of.
func (o *Outcome) add(change Change) {
	for i, drafted := range o.Changes {
		if files.Identity(drafted.Path) == files.Identity(change.Path) {
			o.Changes[i].After = change.After
			o.Changes[i].Install = change.Install
			return
		}
	}
	o.Changes = append(o.Changes, change)
}

// attemptOf says why a finding is still there.
func (f *fixer) attemptOf(finding *engine.Finding) Attempt {
	if !hasFix(finding) {
		return Attempt{Finding: finding, Status: Advice}
	}
	if reason := f.dropped[f.keyOf(finding)]; reason != "" {
		return Attempt{Finding: finding, Status: Dropped, Reason: reason}
	}
	return Attempt{Finding: finding, Status: Withheld}
}

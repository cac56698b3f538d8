package fix

import (
	"fmt"
	"slices"

	"nodefit.dev/nodefit/internal/engine"
)

// Some fixes write a value that is one install's own, such as its host directory. A shared file is no place for it.

// ruleEdit is a rule's edits of one document.
type ruleEdit struct {
	rule   string
	file   string
	offset int
}

// edited returns the documents that the candidate's next way changes.
func (c candidate) edited() []ruleEdit {
	var all []ruleEdit
	for _, edit := range c.ways[0].Edits {
		all = append(all, ruleEdit{rule: c.Rule, file: edit.Doc.File, offset: edit.Doc.Offset})
	}
	return all
}

// checkSameNeed refuses a way that cures another install's finding with a value which that one's fix would not write.
// If the two are in different clusters, they cannot get in each other's way, so it is still taken as the last resort.
func (f *fixer) checkSameNeed(batch []candidate, cured []*engine.Finding) error {
	for _, other := range cured {
		if other.Fix == nil || slices.ContainsFunc(batch, func(c candidate) bool { return c.servesAlso(other) }) {
			continue
		}
		for _, c := range batch {
			isLastResort := len(c.ways) == 1 && c.Environments[0] != other.Environments[0]
			if c.Rule != other.Rule || isLastResort {
				continue
			}
			// In a larger batch, it is not known whose edit reached the other install.
			if len(batch) == 1 {
				for _, key := range c.edited() {
					f.contested[key] = true
				}
			}
			return fmt.Errorf("it would also change %s, which needs a value of its own", other.Object.Long())
		}
	}
	return nil
}

// servesAlso is true of a finding that the candidate's edits may rightly cure.
func (c candidate) servesAlso(other *engine.Finding) bool {
	if c.Object.Origin.Install == other.Object.Origin.Install || len(other.Fix.Edits) == 0 {
		return true
	}
	return c.Rule == other.Rule && slices.Equal(writtenValues(c.Finding), writtenValues(other))
}

func writtenValues(finding *engine.Finding) []string {
	var values []string
	for _, edit := range finding.Fix.Edits {
		values = append(values, string(edit.Value))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// checkUncontested keeps the last install out of a shared file too, once the others have values of their own.
func (f *fixer) checkUncontested(c candidate) error {
	if len(c.ways) == 1 {
		return nil
	}
	for _, key := range c.edited() {
		if f.contested[key] {
			return fmt.Errorf("other installs share %s, and need values of their own", key.file)
		}
	}
	return nil
}

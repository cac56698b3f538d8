package gitops

import (
	"maps"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
)

// Watch notes each absent submodule or Git LFS file that is read through the tree, for ReportAbsent.
func (s *Scope) Watch(files tree.Tree) tree.Tree {
	return tree.Watch(files, func(err error) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.absent == nil {
			s.absent = map[string]error{}
		}
		s.absent[err.Error()] = err
	})
}

// ReportAbsent adds a gap for each of them. What did not render without them may not be broken.
func (s *Scope) ReportAbsent() {
	s.mutex.Lock()
	absent := maps.Clone(s.absent)
	s.mutex.Unlock()
	for _, message := range slices.Sorted(maps.Keys(absent)) {
		s.reportAbsent(absent[message])
	}
}

func (s *Scope) reportAbsent(err error) {
	affected := slices.DeleteFunc(slices.Clone(s.installs), func(in *install.Install) bool {
		return !slices.ContainsFunc(in.Gaps, comesOf(in, err))
	})
	for _, in := range affected {
		in.Gaps = slices.DeleteFunc(in.Gaps, comesOf(in, err))
		in.Fail(gap.NotFetched, err, "")
	}
	if len(affected) == 0 {
		s.Fail(gap.NotFetched, err, "")
	}
}

// comesOf returns a test for the gaps of an install that an absent part may have caused.
func comesOf(in *install.Install, absent error) func(gap.Gap) bool {
	return func(g gap.Gap) bool {
		stoppedIt := in.Content == nil && g.Broken()
		return stoppedIt || strings.Contains(g.Message, absent.Error())
	}
}

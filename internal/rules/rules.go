// Package rules lists every rule.
package rules

import (
	"fmt"

	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/rules/bootstrap"
	"nodefit.dev/nodefit/internal/rules/hostpath"
	"nodefit.dev/nodefit/internal/rules/ownership"
	"nodefit.dev/nodefit/internal/rules/placement"
	"nodefit.dev/nodefit/internal/rules/volume"
	"nodefit.dev/nodefit/internal/suggest"
)

// All returns the rules in the order of the reference.
func All() []lint.Rule {
	return []lint.Rule{
		placement.DaemonSetOnVirtualNode,
		placement.Pending,

		bootstrap.Deadlock,

		hostpath.ReservedDirectory,
		hostpath.NoExec,

		ownership.FSGroupIgnored,
		ownership.NeedlessChown,

		volume.TopologyRace,
	}
}

// Names returns the name of every rule.
func Names() []string {
	var names []string
	for _, rule := range All() {
		names = append(names, rule.Name)
	}
	return names
}

// Find returns the named rule, or an error that suggests the nearest.
func Find(name string) (lint.Rule, error) {
	for _, rule := range All() {
		if rule.Name == name {
			return rule, nil
		}
	}
	return lint.Rule{}, fmt.Errorf("unknown rule %q%s", name, suggest.Hint(name, Names()))
}

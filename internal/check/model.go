// Package check runs the rules over inputs and a target.
package check

import (
	"slices"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/manifest"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/workload"
)

// Target is where the inputs would run.
type Target struct {
	Facts     *platform.Facts
	Platforms []*platform.Profile
	Without   []platform.Service
	State     fleet.State
	// Name is the cluster's file or context, if there is one.
	Name string
}

// Request is one run. With no inputs, the target's own workloads are checked.
type Request struct {
	Target
	Inputs []*manifest.Object
	// Previous is the version of the inputs that is being replaced.
	Previous []*manifest.Object
	// Namespace, when there are no inputs, is the only one to check.
	Namespace string
}

// Models places the inputs on each platform, or once on a cluster's real nodes.
func (r Request) Models() []*lint.Model {
	checked, running := workload.Expand(r.Inputs, r.Facts), workload.Expand(r.State.Objects, r.Facts)
	previous := workload.Expand(r.Previous, r.Facts)
	replaced := map[manifest.Ref]bool{}
	for _, w := range checked {
		replaced[w.Owner.Ref] = true
	}
	everyone := slices.Clone(checked)
	for _, w := range running {
		if !replaced[w.Owner.Ref] {
			everyone = append(everyone, w)
		} else if len(r.Previous) == 0 {
			previous = append(previous, w)
		}
	}
	audit := len(r.Inputs) == 0
	if audit {
		outside := func(w *workload.Workload) bool { return r.Namespace != "" && w.Owner.Namespace != r.Namespace }
		checked = slices.DeleteFunc(slices.Clone(running), outside)
		everyone = slices.Concat(checked, slices.DeleteFunc(running, func(w *workload.Workload) bool { return !outside(w) }))
	}
	var models []*lint.Model
	for _, platforms := range r.sites() {
		cluster := fleet.New(fleet.Description{Facts: r.Facts, Platforms: platforms, Without: r.Without, State: r.State, Inputs: r.Inputs, Workloads: everyone})
		m := &lint.Model{Cluster: cluster, Previous: previous, Chosen: r.Platforms, Audit: audit, Namespace: r.Namespace}
		for _, w := range everyone {
			m.Everyone = append(m.Everyone, fit.NewPod(w, cluster))
		}
		m.Pods = m.Everyone[:len(checked)]
		models = append(models, m)
	}
	return models
}

func (r Request) sites() [][]*platform.Profile {
	if len(r.Platforms) < 2 || r.State.Covers["Node"] {
		return [][]*platform.Profile{r.Platforms}
	}
	return slices.Collect(slices.Chunk(r.Platforms, 1))
}

package startup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/model/facts"
)

// Kind is what a Need is about.
type Kind int

const (
	// Lifted is the removal of the taint whose key is Key.
	Lifted Kind = iota
	// Network is the pod network.
	Network
	// Address is the node's IP, which a cloud controller sets.
	Address
	// ClusterDNS is the cluster's DNS service.
	ClusterDNS
	// Backend is a running pod behind the Service that Key names.
	Backend
	// Component is a running pod of the known program that Key names.
	Component
	// Hook is the end of the Helm pre-install hook that Key names.
	Hook
	// Installed is the end of the install Job of the HelmChart that Key names.
	Installed
	// Driver is the registration on the node of the CSI driver that Key names.
	Driver
	// DaemonSet is a pod, running on the node, of the DaemonSet whose namespace/name is Key.
	DaemonSet
	// Operator is a running nodefit-operator.
	Operator

	// The remaining kinds are inner goals of the graph. No pod waits for them directly.

	// runsHere is one pod running on one site.
	runsHere
	// runsSomewhere is one pod running on any site.
	runsSomewhere
	// gatesOpen is the opening of all NodeGates that hold the taint whose key is Key.
	gatesOpen
	// providerID is the node's spec.providerID, which a cloud controller sets.
	providerID
	// lifterAndAgent is a pod that lifts a taint running together with the agent that it waits for.
	lifterAndAgent
)

// Need is something that a pod waits for.
type Need struct {
	Kind Kind
	// Key says which one, for the kinds of which there are several.
	Key string
}

func needLifted(taint corev1.Taint) Need {
	return Need{Kind: Lifted, Key: taint.Key}
}

type goalKey struct {
	Need
	site *Site
	pod  *placement.Pod
}

// goal is a vertex of the graph: something that either comes true during the start or never does.
type goal struct {
	goalKey
	met   bool
	parts []*goal
	// needsAll means that every part must be met. Otherwise any one is enough.
	needsAll bool
	// excluded is a pod that would meet the goal but cannot be placed on the site.
	excluded *placement.Pod
	// unseen means that no known pod meets the goal, so something else is assumed to.
	unseen bool
}

func (g *goal) add(part *goal) {
	g.parts = append(g.parts, part)
}

func (g *goal) isMet() bool {
	return g.met
}

func (g *goal) isMetByParts() bool {
	if !g.needsAll {
		return slices.ContainsFunc(g.parts, (*goal).isMet)
	}
	for _, part := range g.parts {
		if !part.met {
			return false
		}
	}
	return true
}

// assumeMetIfUnseen takes the goal as met when no known pod has anything to do with it.
func (g *goal) assumeMetIfUnseen() {
	if len(g.parts) == 0 && g.excluded == nil {
		g.met = true
		g.unseen = true
	}
}

// graph holds the goals that the start of the sites depends on.
type graph struct {
	*Analysis
	goals map[goalKey]*goal
	// order lists the goals as they were made.
	order []*goal
	// roots are the goals that must be met for all sites to be usable.
	roots []*goal
	// removed are the needs that pods are taken not to have, in order to try a change.
	removed map[*placement.Pod][]Need
}

// solve builds the graph without the removed needs, and marks every goal that can be met.
func (a *Analysis) solve(removed map[*placement.Pod][]Need) *graph {
	g := &graph{Analysis: a, goals: map[goalKey]*goal{}, removed: removed}
	for _, site := range a.sites {
		for _, taint := range site.Taints {
			g.roots = append(g.roots, g.goalFor(needLifted(taint), site))
		}
	}
	if a.cluster.Lacks(facts.DNS) && len(a.sites) > 0 {
		g.roots = append(g.roots, g.goalFor(Need{Kind: ClusterDNS}, a.sites[0]))
	}
	g.propagate()
	return g
}

// propagate marks goals as met until nothing changes.
func (g *graph) propagate() {
	for changed := true; changed; {
		changed = false
		// Parts are mostly made after their goals, so going backward takes fewer passes.
		for _, next := range slices.Backward(g.order) {
			if !next.met && next.isMetByParts() {
				next.met = true
				changed = true
			}
		}
	}
}

// intern returns the one goal with the key, and whether it is new. The caller gives a new goal its parts.
// The goal is recorded before that, so that a cycle leads back to it instead of recursing for ever.
func (g *graph) intern(key goalKey) (found *goal, isNew bool) {
	if existing := g.goals[key]; existing != nil {
		return existing, false
	}
	created := &goal{goalKey: key}
	g.goals[key] = created
	g.order = append(g.order, created)
	return created, true
}

// Package bootstrap holds the rules about the order in which a cluster and its new nodes start.
package bootstrap

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/api/v1alpha1"
	"nodefit.dev/nodefit/internal/boot"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/words"
	"nodefit.dev/nodefit/internal/yamledit"
)

// Deadlock finds pods that wait for each other before a node can work.
var Deadlock = lint.Rule{
	Name:    "bootstrap/deadlock",
	Summary: "What prepares a new node waits, directly or through others, for that node to be prepared.",
	Page: `A new node carries start-up taints, has no pod network and may have no address. A cloud
controller, a CNI or a CSI plugin clears each of these, but must first be scheduled itself. nodefit
starts the cluster on paper until nothing more can start, and prints any cycle that remains. It
follows taints, the pod network, node addresses, cluster DNS, Services, CSI registration, HelmChart
install Jobs, Helm pre-install hooks, and NodeGates with the operator that serves them.

    kind: HelmChart
    spec:
      chart: aws-cloud-controller-manager
      bootstrap: true    # without this, its Job waits for the taint that the chart would lift

It looks at the nodes as they are and at a node that joins later. With a profile alone it looks at
a first start: that is a warning, or an error once --without says that nothing else supplies the
service. A managed control plane's own components count as present.

For a program that nodefit does not know, annotate the workload or the HelmChart:

    nodefit.dev/provides: cloud-controller    # or cni, dns
    nodefit.dev/lifts-taints: example.com/not-ready

The pods inside a HelmChart's chart are not seen; check the chart itself too.

Fix: the narrowest tolerations or bootstrap: true (safe); hostNetwork or dnsPolicy (unsafe). Never
remove a start-up taint by hand: the cloud controller initialises only nodes that still have it.`,
	Check: checkDeadlock,
}

func checkDeadlock(m *lint.Model) []lint.Finding {
	var findings []lint.Finding
	for _, deadlock := range m.Boot().Deadlocks {
		pod := deadlock.Pod
		finding := lint.On(pod, severityAt(m, deadlock.Sites), pod.Field(), headline(deadlock))
		finding.Nodes = classesOf(deadlock.Sites)
		for i, step := range deadlock.Cycle {
			next := deadlock.Cycle[(i+1)%len(deadlock.Cycle)].Pod
			finding.Notes = append(finding.Notes, fmt.Sprintf("%d. %s %s %s", i+1, step.Pod.Title(), waitsFor(step.Waits), supplier(step, next.Title(), next.Installer, next == step.Pod)))
			finding.Affects = append(finding.Affects, step.Pod.Workload)
			for _, gate := range step.Site.GatesOf(step.Waits.Key) {
				finding.Notes = append(finding.Notes, "that taint is held by NodeGate "+gate.Name)
				if spec := gate.Body.Spec; spec.Timeout != nil && spec.OnTimeout == v1alpha1.OnTimeoutOpen {
					finding.Severity, finding.Notes = lint.Warning, append(finding.Notes, "it opens only at its timeout, after "+spec.Timeout.Duration.String())
				}
				if !m.Checks(finding.Object) && m.Checks(gate.Object) {
					finding.Object, finding.Field = gate.Object, yamledit.Path{"spec", "taint", "key"}
				}
			}
		}
		if deadlock.Assumed {
			finding.From = []platform.Evidence{m.Platform.Startup.From}
		}
		cure(&finding, deadlock)
		findings = append(findings, finding)
	}
	return findings
}

func classesOf(sites []*boot.Site) []*fleet.Class {
	var classes []*fleet.Class
	for _, site := range sites {
		if !slices.Contains(classes, site.Class) {
			classes = append(classes, site.Class)
		}
	}
	return classes
}

// severityAt is an error for nodes that are stuck now, and for a first start that the user described.
func severityAt(m *lint.Model, sites []*boot.Site) lint.Severity {
	return lint.ErrorIf(slices.ContainsFunc(sites, func(site *boot.Site) bool {
		return site.When == boot.Now || site.When == boot.FirstStart && len(m.Without) > 0 || len(site.JoinsWith) > 0
	}))
}

func headline(deadlock boot.Deadlock) string {
	outcome := "a node that joins later never becomes usable"
	for _, site := range deadlock.Sites {
		if site.When == boot.Now {
			outcome = "the nodes never become usable"
			break
		}
		if site.When == boot.FirstStart {
			outcome = "a new cluster never comes up"
		}
	}
	if len(deadlock.Cycle) == 1 {
		return fmt.Sprintf("%s waits for itself, so %s", deadlock.Cycle[0].Pod.Title(), outcome)
	}
	var names []string
	for _, step := range deadlock.Cycle {
		names = append(names, step.Pod.Title())
	}
	return fmt.Sprintf("%s wait for each other, so %s", words.List(words.Distinct(names)), outcome)
}

func waitsFor(need boot.Need) string {
	return map[boot.Kind]string{
		boot.Lifted:     "does not tolerate " + need.Key + ",",
		boot.Network:    "needs the pod network,",
		boot.Address:    "needs the node's address,",
		boot.ClusterDNS: "needs cluster DNS,",
		boot.Backend:    "needs " + need.Key + ",",
		boot.Component:  "needs " + need.Key + ",",
		boot.Hook:       "is not created before Helm's pre-install hook is done,",
		boot.Driver:     "needs the CSI driver " + need.Key + ",",
	}[need.Kind]
}

func supplier(step boot.Step, next string, installer, itself bool) string {
	switch {
	case itself && installer:
		next = "the chart that it installs"
	case itself:
		next = "this very pod"
	case installer:
		next = "the chart behind " + next
	}
	switch step.Waits.Kind {
	case boot.Lifted:
		return "which stays until " + next + " runs"
	case boot.Hook, boot.Component:
		return "which is " + next
	}
	return "which comes from " + next
}

func cure(finding *lint.Finding, deadlock boot.Deadlock) {
	pod := deadlock.Pod
	removes := func(kind boot.Kind) bool {
		return slices.ContainsFunc(deadlock.Cure, func(need boot.Need) bool { return need.Kind == kind })
	}
	switch {
	case finding.Object != pod.Owner:
		finding.Help = "let " + pod.Top.Long() + " tolerate the gate's taint before any node gets it"
	case pod.Owner.Kind == "HelmChart" && deadlock.Cure == nil:
		finding.Help = "no HelmChart field helps here; run the controller with --job-tolerations, or install this chart another way"
	case deadlock.Cure == nil:
		finding.Help = "break the cycle in a workload that is not among the inputs; do not remove the taint by hand"
	case pod.Owner.Kind == "HelmChart":
		finding.Field = yamledit.Path{"spec", "chart"}
		finding.Help = "set spec.bootstrap: true, which puts the Job on the host network of a server and tolerates the start-up taints"
		finding.Fix = lint.Change(pod.Owner, "set bootstrap: true", yamledit.Set(yamledit.Path{"spec", "bootstrap"}, true))
	default:
		var steps []string
		var edits []yamledit.Edit
		for _, taint := range deadlock.Taints() {
			steps = append(steps, "tolerate "+taint.Key+":"+string(taint.Effect))
			edits = append(edits, yamledit.Append(pod.Field("tolerations"), corev1.Toleration{Key: taint.Key, Operator: corev1.TolerationOpExists, Effect: taint.Effect}))
		}
		risk := ""
		if removes(boot.Network) {
			steps, edits = append(steps, "set hostNetwork: true"), append(edits, yamledit.Set(pod.Field("hostNetwork"), true))
			risk = "the pod's ports open on the node, and network policies no longer apply to it"
		}
		if removes(boot.ClusterDNS) && (!removes(boot.Network) || pod.Pod.Spec.DNSPolicy == corev1.DNSClusterFirstWithHostNet) {
			steps, edits = append(steps, "set dnsPolicy: Default"), append(edits, yamledit.Set(pod.Field("dnsPolicy"), corev1.DNSDefault))
			risk = strings.TrimPrefix(risk+"; the pod can no longer look up Services by name", "; ")
		}
		if removes(boot.Lifted) {
			finding.Field = pod.Field("tolerations")
		}
		finding.Help = words.List(steps) + "; do not remove the taint by hand"
		finding.Fix = lint.ChangePod(pod, words.List(steps), edits...).Because(risk)
	}
}

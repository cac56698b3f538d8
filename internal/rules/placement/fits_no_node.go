package placement

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/words"
	"nodefit.dev/nodefit/internal/workload"
	"nodefit.dev/nodefit/internal/yamledit"
)

// FitsNoNode finds workloads that no node takes.
var FitsNoNode = lint.Rule{
	Name:    "placement/fits-no-node",
	Summary: "No node has the labels, the lack of taints and the size that a pod needs.",
	Page: `The pod stays Pending. The usual causes are a role label that is gone (node-role.kubernetes.io/master)
or has another value ("true" on k3s, RKE2 and k0s; empty elsewhere), a toleration with the wrong
effect, and a request above every node. The finding names the nearest miss.

It is an error against a cluster's nodes, and a warning against a profile or where an autoscaler may
add nodes of another shape. Declare pools that are scaled to zero in a facts file.

Cordons and start-up taints do not count, since they pass. A DaemonSet that selects no node is often
meant to wait for one, so it is a warning only when the label looks like a slip.

Fix: corrects a role label or a toleration's effect (safe), or adds a toleration (unsafe).`,
	Check: lint.EachPod(checkFitsNoNode),
}

func checkFitsNoNode(m *lint.Model, pod *fit.Pod) []lint.Finding {
	if pod.Replicas == 0 || slices.ContainsFunc(pod.Targets(), func(place fit.Place) bool {
		return pod.Mode == workload.PerNode || len(lasting(pod, place.Class).Against()) == 0
	}) {
		return nil
	}
	all := refusals(m.Classes, func(class *fleet.Class) fit.Verdict { return lasting(pod, class) })
	// A profile does not say whether Windows pools were added, and placement/refused speaks of DaemonSets on Fargate.
	if all == nil || !m.HasNodes() && pod.AsksFor(corev1.LabelOSStable, "windows") || pod.Mode == workload.PerNode && m.Platform.Virtual {
		return nil
	}
	severity, what := lint.ErrorIf(m.HasNodes() && !m.MayGrow() && len(pod.Placed) == 0), pod.Title()+" fits no node"
	if pod.Mode == workload.PerNode {
		severity, what = lint.Warning, pod.Title()+" gets no pod"
		if labels := all[0].reasons.Only(fit.Label); slices.ContainsFunc(labels, func(r fit.Reason) bool { return !looksLikeSlip(r, m) }) {
			if !m.HasNodes() || slices.ContainsFunc(labels, isAboutHardware) {
				return nil
			}
			severity = lint.Info
		}
	}
	finding := explainRefusals(pod, severity, what, all)
	finding.Fix, finding.Symptom = fitFix(pod, all[0]), true
	return []lint.Finding{finding}
}

// lasting leaves out what passes by itself, and what other rules explain.
func lasting(pod *fit.Pod, class *fleet.Class) fit.Verdict {
	return pod.Schedule(class).Only(fit.NodeName, fit.Label, fit.LastingTaint, fit.Resource, fit.VirtualNode)
}

const rolePrefix = "node-role.kubernetes.io/"

func looksLikeSlip(reason fit.Reason, m *lint.Model) bool {
	key := reason.Requirement.Key
	return key == "" || strings.HasPrefix(key, rolePrefix) || slices.ContainsFunc(m.Classes, func(class *fleet.Class) bool {
		near, found := fit.NearLabel(key, class)
		return found && !class.Label(key).Present && (len(reason.Requirement.Values) == 0 || slices.Contains(reason.Requirement.Values, class.Node.Labels[near]))
	})
}

func isAboutHardware(reason fit.Reason) bool {
	return strings.HasSuffix(reason.Requirement.Key, "kubernetes.io/os") || strings.HasSuffix(reason.Requirement.Key, "kubernetes.io/arch")
}

func fitFix(pod *fit.Pod, nearest refusal) *lint.Fix {
	var edits []yamledit.Edit
	risk := ""
	for _, reason := range nearest.reasons {
		var more []yamledit.Edit
		switch reason.Check {
		case fit.Label:
			more = relabel(pod, reason, nearest.class)
		case fit.LastingTaint:
			if more = []yamledit.Edit{tolerate(pod, reason.Taint)}; pod.NearToleration(reason.Taint) < 0 {
				risk = "the taint may be there to keep such pods off"
			}
		}
		if more == nil {
			return nil
		}
		edits = append(edits, more...)
	}
	return lint.ChangePod(pod, words.List(pod.Remedies(nearest.reasons, nearest.class)), edits...).Because(risk)
}

// tolerate corrects the effect of a toleration that was meant for the taint, or adds a narrow one.
func tolerate(pod *fit.Pod, taint corev1.Taint) yamledit.Edit {
	if i := pod.NearToleration(taint); i >= 0 {
		corrected := pod.Pod.Spec.Tolerations[i]
		elsewhere := slices.ContainsFunc(pod.Cluster.Classes, func(class *fleet.Class) bool {
			return slices.ContainsFunc(class.Lasting, func(other corev1.Taint) bool { return fit.Tolerated([]corev1.Toleration{corrected}, other) })
		})
		if corrected.Effect = taint.Effect; !elsewhere && corrected.TolerationSeconds == nil && fit.Tolerated([]corev1.Toleration{corrected}, taint) {
			return yamledit.Set(pod.Field().At("tolerations", i).To("effect"), taint.Effect)
		}
	}
	return yamledit.Append(pod.Field("tolerations"), fit.TolerationOf(taint))
}

// relabel makes the pod select the label that the nodes have in place of a renamed or differently valued role.
func relabel(pod *fit.Pod, reason fit.Reason, class *fleet.Class) []yamledit.Edit {
	key := reason.Requirement.Key
	actual, renamed := fit.RenamedLabel(key, class)
	if class.Label(key).Present && strings.HasPrefix(key, rolePrefix) {
		actual, renamed = key, true
	}
	selected, inSelector := pod.Pod.Spec.NodeSelector[key]
	if !renamed || reason.Requirement.Operator != corev1.NodeSelectorOpIn && reason.Requirement.Operator != corev1.NodeSelectorOpExists {
		return nil
	}
	wanted := corev1.NodeSelectorRequirement{Key: actual, Operator: corev1.NodeSelectorOpExists}
	if !strings.HasPrefix(key, rolePrefix) {
		wanted.Operator, wanted.Values = reason.Requirement.Operator, reason.Requirement.Values
	}
	switch {
	case inSelector && actual == key:
		return []yamledit.Edit{yamledit.Set(reason.Field, class.Node.Labels[key])}
	case inSelector && wanted.Values == nil:
		selected = class.Node.Labels[actual]
		fallthrough
	case inSelector:
		return []yamledit.Edit{yamledit.Set(pod.Field("nodeSelector", actual), selected), yamledit.Delete(reason.Field)}
	}
	// A new term keeps the old one working on clusters that still have the old label.
	for _, term := range ptr.Deref(fleet.RequiredAffinity(&pod.Pod.Spec), corev1.NodeSelector{}).NodeSelectorTerms {
		if i := slices.IndexFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool { return r.Key == key }); i >= 0 {
			term.MatchExpressions = slices.Replace(slices.Clone(term.MatchExpressions), i, i+1, wanted)
			return []yamledit.Edit{yamledit.Append(pod.AffinityTerms(), term)}
		}
	}
	return nil
}

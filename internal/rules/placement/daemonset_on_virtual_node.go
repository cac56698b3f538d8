// Package placement holds the rules about which nodes a pod gets to.
package placement

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/words"
	"nodefit.dev/nodefit/internal/workload"
	"nodefit.dev/nodefit/internal/yamledit"
)

// DaemonSetOnVirtualNode finds DaemonSets that get pods for nodes that cannot run them.
var DaemonSetOnVirtualNode = lint.Rule{
	Name:    "placement/daemonset-on-virtual-node",
	Summary: "A DaemonSet gets pods for Fargate or virtual-kubelet nodes, which cannot run them.",
	Page: `A DaemonSet that tolerates every taint also tolerates the one that guards virtual nodes. Its
controller makes a pod for each, the pod stays Pending, and rollouts, helm --wait and health checks
never finish. Keep the toleration and exclude the nodes by label:

    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions:
                - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}

Kuberhealthy's daemonset check creates such a DaemonSet when it runs: it tolerates each taint that
it finds, except those in its variable ALLOWED_TAINTS.

Quiet when the target has no virtual nodes.

Fix (safe): adds the affinity to every term, or the taint to ALLOWED_TAINTS.`,
	Check: lint.EachPod(checkDaemonSetOnVirtualNode),
}

func checkDaemonSetOnVirtualNode(_ *lint.Model, pod *fit.Pod) []lint.Finding {
	if pod.Mode != workload.PerNode {
		return nil
	}
	// A selector on a label that is not known is no reason to expect it on a virtual node.
	virtual := slices.DeleteFunc(slices.Clone(pod.Targets()), func(place fit.Place) bool { return !place.Platform.Virtual || !place.Certain })
	if len(virtual) == 0 {
		return nil
	}
	finding := lint.On(pod, lint.Error, toleratingField(pod, virtual[0].Class),
		fmt.Sprintf("%s gets a pod for each virtual node; those pods stay Pending, so it never becomes ready", pod.Title()))
	finding.Nodes = lint.Classes(virtual)
	finding.From = []platform.Evidence{virtual[0].Platform.Refuses.Features["daemonSet"]}
	if pod.Part == workload.CheckedDaemon {
		adviseCheck(&finding, pod)
	} else {
		keepOffVirtual(&finding, pod)
	}
	return []lint.Finding{finding}
}

// toleratingField is the toleration that lets the pod onto the class.
func toleratingField(pod *fit.Pod, class *fleet.Class) yamledit.Path {
	for _, taint := range class.Lasting {
		for i, toleration := range pod.Pod.Spec.Tolerations {
			if fit.Tolerated([]corev1.Toleration{toleration}, taint) {
				return pod.Field().At("tolerations", i)
			}
		}
	}
	return pod.Field()
}

func keepOffVirtual(finding *lint.Finding, pod *fit.Pod) {
	var exclusions []corev1.NodeSelectorRequirement
	var described []string
	for _, class := range finding.Nodes {
		exclusion := corev1.NodeSelectorRequirement{Key: "type", Operator: corev1.NodeSelectorOpNotIn, Values: []string{"virtual-kubelet"}}
		if class.OnePodOnly() {
			exclusion.Key, exclusion.Values = "eks.amazonaws.com/compute-type", []string{"fargate"}
		}
		if text := fit.Describe(exclusion); !slices.Contains(described, text) {
			exclusions, described = append(exclusions, exclusion), append(described, text)
		}
	}
	finding.Help = "add a required node affinity: " + words.List(described)
	finding.Fix = lint.ChangePod(pod, "keep the pods off virtual nodes", requireAll(pod, exclusions)...)
}

// requireAll adds requirements to every term, since a pod needs to meet only one term.
func requireAll(pod *fit.Pod, requirements []corev1.NodeSelectorRequirement) []yamledit.Edit {
	affinity := fleet.RequiredAffinity(&pod.Pod.Spec)
	if affinity == nil || len(affinity.NodeSelectorTerms) == 0 {
		return []yamledit.Edit{yamledit.Append(pod.AffinityTerms(), corev1.NodeSelectorTerm{MatchExpressions: requirements})}
	}
	var edits []yamledit.Edit
	for i := range affinity.NodeSelectorTerms {
		for _, requirement := range requirements {
			edits = append(edits, yamledit.Append(pod.AffinityTerms().Index(i).To("matchExpressions"), requirement))
		}
	}
	return edits
}

func adviseCheck(finding *lint.Finding, daemon *fit.Pod) {
	var spared []string
	for _, class := range finding.Nodes {
		for _, taint := range class.Lasting {
			spared = append(spared, taint.Key+":"+string(taint.Effect))
		}
	}
	list := strings.Join(words.Distinct(spared), ",")
	finding.Notes = []string{"tolerations and selectors under podSpec reach only the checker pod, not the DaemonSet that it creates"}
	finding.Field = daemon.Checker.Field.To("image")
	if daemon.Discovery == nil || list == "" {
		finding.Help = "narrow the check's TOLERATIONS or NODE_SELECTOR variable so that it leaves these nodes out"
		return
	}
	finding.Help = "set the check's variable ALLOWED_TAINTS=" + list + "; despite its name, it lists taints not to tolerate"
	finding.Fix = lint.Change(daemon.Owner, "stop the check from tolerating "+list, extendVariable(daemon.Checker, "ALLOWED_TAINTS", list))
}

// extendVariable adds to one of the check's comma lists.
func extendVariable(check *workload.Container, name, entries string) yamledit.Edit {
	if i := slices.IndexFunc(check.Env, func(v corev1.EnvVar) bool { return v.Name == name }); i >= 0 {
		return yamledit.Set(check.Field.At("env", i).To("value"), strings.TrimPrefix(check.Env[i].Value+","+entries, ","))
	}
	return yamledit.Append(check.Field.To("env"), corev1.EnvVar{Name: name, Value: entries})
}

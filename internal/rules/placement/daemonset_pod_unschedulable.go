package placement

import (
	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/workload"
)

// DaemonSetPodUnschedulable finds nodes that get a DaemonSet's pod and cannot hold it.
var DaemonSetPodUnschedulable = lint.Rule{
	Name:    "placement/daemonset-pod-unschedulable",
	Summary: "A DaemonSet gets pods for nodes that are too small or cannot reach its volume.",
	Page: `The DaemonSet controller looks only at labels and taints. A pod for a node that lacks the CPU,
memory, device or volume is created all the same and stays Pending, and rollouts stop at it.

Select the nodes that can hold the pod, or request less. Quiet for nodes whose size is unknown.`,
	Check: lint.EachPod(checkDaemonSetPodUnschedulable),
}

func checkDaemonSetPodUnschedulable(_ *lint.Model, pod *fit.Pod) []lint.Finding {
	if pod.Mode != workload.PerNode || len(pod.Reach()) == len(pod.Targets()) {
		return nil
	}
	findings := lint.Across(pod, pod.Targets(), func(class *fleet.Class) (lint.Finding, bool) {
		reasons := pod.Schedule(class).Only(fit.Resource, fit.VolumeAffinity, fit.AllowedTopology).Against()
		if class.Platform.Virtual || len(reasons) == 0 {
			return lint.Finding{}, false
		}
		finding := lint.On(pod, lint.Error, pod.FieldOf(reasons[0]), pod.Title()+" gets pods that stay Pending: "+pod.Explain(reasons[0], class))
		finding.Help, finding.Cause = "select only the nodes that can hold the pod", pod.Top.Long()+reasons[0].Subject
		return finding, true
	})
	return findings
}

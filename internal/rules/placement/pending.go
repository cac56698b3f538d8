package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/words"
)

// Pending explains pods that the scheduler has given up on.
var Pending = lint.Rule{
	Name:    "placement/pending",
	Summary: "A running cluster has pods that the scheduler cannot place.",
	Page: `With --live or a snapshot and no inputs, each workload with unschedulable pods is explained once.
nodefit names the taint, label or request at fault, which the scheduler's own message does not.

When nodefit sees no obstacle, the cause is one that it does not model, such as nodes that are full.
It then repeats the scheduler's message, as a warning.

Quiet when another rule already explains the workload, and for pods held by a scheduling gate.`,
	Check: lint.EachPod(checkPending),
}

func checkPending(m *lint.Model, pod *fit.Pod) []lint.Finding {
	var messages []string
	for _, waiting := range pod.Pending {
		if i := slices.IndexFunc(waiting.Status.Conditions, isUnschedulable); i >= 0 {
			messages = append(messages, waiting.Status.Conditions[i].Message)
		}
	}
	if len(messages) == 0 {
		return nil
	}
	what := pod.Title() + " has " + words.Count(len(messages), "Pending pod")
	finding := lint.On(pod, lint.Warning, pod.Field(), what+", for a reason that nodefit does not model")
	finding.Notes = []string{"the scheduler says: " + messages[0]}
	if all := refusals(m.Classes, pod.Judge); all != nil {
		finding = explainRefusals(pod, lint.Error, what, all)
	}
	finding.Symptom = true
	return []lint.Finding{finding}
}

func isUnschedulable(c corev1.PodCondition) bool {
	return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
}

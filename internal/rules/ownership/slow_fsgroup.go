package ownership

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/yamledit"
)

// SlowFSGroup finds large volumes that are walked at every start.
var SlowFSGroup = lint.Rule{
	Name:    "ownership/slow-fsgroup",
	Summary: "The kubelet walks every file of a large volume each time the pod starts.",
	Page: `By default fsGroup is applied to each file at each mount, which takes minutes on a volume with
millions of them. With OnRootMismatch it happens once:

    securityContext:
      fsGroupChangePolicy: OnRootMismatch

It is a note, for claims of 20Gi or more on storage where the kubelet does the work.

Fix (unsafe, because files that something else changes are no longer put right): sets the policy.`,
	Check: lint.EachPod(checkSlowFSGroup),
}

// largeVolume spares the 8Gi and 10Gi that charts ask for by default.
const largeVolume = 20 << 30

func checkSlowFSGroup(_ *lint.Model, pod *fit.Pod) []lint.Finding {
	security := pod.Security()
	if security.FSGroup == nil || ptr.Deref(security.FSGroupChangePolicy, "") == corev1.FSGroupChangeOnRootMismatch {
		return nil
	}
	for _, v := range pod.Volumes {
		claim := pod.Claims[v]
		if claim == nil || v.Source.Ephemeral != nil || claim.Spec.Resources.Requests.Storage().Value() < largeVolume || !pod.OwnershipOf(v).Walks {
			continue
		}
		finding := lint.On(pod, lint.Info, pod.Field("securityContext", "fsGroup"),
			fmt.Sprintf("the kubelet walks every file of volume %s (%s) before each pod starts", v.Name, claim.Spec.Resources.Requests.Storage()))
		finding.Help = "set fsGroupChangePolicy: OnRootMismatch"
		finding.Fix = lint.ChangePod(pod, finding.Help, yamledit.Set(pod.Field("securityContext", "fsGroupChangePolicy"), corev1.FSGroupChangeOnRootMismatch)).
			Because("files that something else changes are no longer put right")
		return []lint.Finding{finding}
	}
	return nil
}

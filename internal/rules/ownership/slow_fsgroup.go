package ownership

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/analysis/storage"
	"nodefit.dev/nodefit/internal/rules/rule"
)

// SlowFSGroup finds large volumes that are walked at every start.
var SlowFSGroup = rule.Rule{
	Name:    "ownership/slow-fsgroup",
	Summary: "The kubelet walks every file of a large volume each time the pod starts.",
	Page: `By default fsGroup is applied to each file at each mount, which takes minutes on a volume with
millions of them. With OnRootMismatch it happens once:

    securityContext:
      fsGroupChangePolicy: OnRootMismatch

It is a note, for claims of 20Gi or more on storage where the kubelet does the work.

Fix (unsafe, because files that something else changes are no longer put right): sets the policy.`,
	Check: rule.EachPod(checkSlowFSGroup),
}

// largeVolume spares the 8Gi and 10Gi that charts ask for by default.
const largeVolume = 20 << 30

func checkSlowFSGroup(_ *rule.Model, pod *placement.Pod) []rule.Finding {
	security := pod.Security()
	if security.FSGroup == nil || ptr.Deref(security.FSGroupChangePolicy, "") == corev1.FSGroupChangeOnRootMismatch {
		return nil
	}
	if security.FSGroupChangePolicy == nil && pod.Unknown.Containers {
		return nil
	}
	for _, v := range pod.Volumes {
		claim := pod.Claims[v]
		// An ephemeral volume starts empty, so there is nothing to walk.
		if claim == nil || v.Source.Ephemeral != nil {
			continue
		}
		size := claim.Spec.Resources.Requests.Storage()
		if size.Value() < largeVolume || !storage.OwnershipOf(pod, v).Walks {
			continue
		}
		message := fmt.Sprintf("the kubelet walks every file of volume %s (%s) before each pod starts", v.Name, size)
		finding := rule.OnPod(pod, rule.Info, pod.Field("securityContext", "fsGroup"), message)
		finding.Help = "set fsGroupChangePolicy: OnRootMismatch"
		fix := rule.NewPodFix(pod, finding.Help, setOnRootMismatch(pod))
		finding.Fix = fix.MarkUnsafe("files that something else changes are no longer put right")
		// The policy is the pod's, so one finding covers all its volumes.
		return []rule.Finding{finding}
	}
	return nil
}

package volume

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/workload"
)

// RolloutMultiAttach finds updates whose new pod waits for the old pod's disk.
var RolloutMultiAttach = lint.Rule{
	Name:    "volume/rollout-multi-attach",
	Summary: "A rolling update starts a new pod while the old one still holds its ReadWriteOnce volume.",
	Page: `With one replica, a Deployment's default strategy keeps the old pod until the new one is ready. If the
new one lands on another node it waits for the disk, and the update hangs.

    strategy:
      type: Recreate

Quiet with maxSurge: 0 or maxUnavailable: 1, for network file systems, and for volumes or pods that
are tied to one node. With no target it is only a note.

Fix (unsafe, because the service pauses during an update): sets the strategy.`,
	Check: eachRequest(checkRolloutMultiAttach),
}

func checkRolloutMultiAttach(r *request) []lint.Finding {
	var findings []lint.Finding
	for _, u := range r.users {
		if u.volume.Template != nil || u.Mode != workload.Replicated || u.Replicas != 1 || u.Rollout == nil || u.Rollout.Unavailable > 0 ||
			!r.Has(corev1.ReadWriteOncePod) && (r.attaches() == fit.No || reachesOneNode(u) || u.staysTogether()) {
			continue
		}
		finding := lint.On(u.Pod, lint.Warning, u.volume.Field,
			fmt.Sprintf("an update of %s can hang: the new pod waits for claim %s, which the old pod keeps until the new one is ready", u.Title(), r.Name))
		if r.attaches() == fit.Unknown && r.model.Platform.Name == platform.Generic {
			finding.Severity = lint.Info
		}
		finding.Cause, finding.Help, finding.Fix = u.Top.Long(), "set strategy.type: Recreate", lint.StopBeforeStart(u.Pod)
		findings = append(findings, finding)
	}
	return findings
}

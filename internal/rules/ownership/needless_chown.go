package ownership

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/workload"
	"nodefit.dev/nodefit/internal/yamledit"
)

// NeedlessChown finds root init containers that fsGroup could replace.
var NeedlessChown = lint.Rule{
	Name:    "ownership/needless-chown",
	Summary: "A root init container changes the owner of a volume that honours fsGroup.",
	Page: `The container needs root, which Pod Security restricted forbids, and with -R it walks the whole
volume at every start. Where the storage honours fsGroup, the kubelet gives the pod access itself:

    securityContext:
      fsGroup: 65532
      fsGroupChangePolicy: OnRootMismatch

fsGroup changes the group and never the owner, so the rule is quiet for programs that must own
their files, such as PostgreSQL and OpenSSH. Say so of another with the annotation
nodefit.dev/needs-ownership: "true". It is also quiet on hostPath, NFS and any storage that is not
known to honour fsGroup, and only informs when the container has other work.

Fix (unsafe, because a program may check the owner): replaces the container with fsGroup, if it
does nothing but chown.`,
	Check: lint.EachPod(checkNeedlessChown),
}

func checkNeedlessChown(_ *lint.Model, pod *fit.Pod) []lint.Finding {
	var findings []lint.Finding
	for _, c := range pod.Containers {
		if !c.Init || c.NonRoot() || c.RequiresNonRoot || c.Drops("CHOWN") {
			continue
		}
		changes, outside := changesIn(pod, c)
		chowns := slices.DeleteFunc(changes, func(other change) bool { return !changesOwner(other.Command) })
		if len(chowns) == 0 || outside > 0 || slices.ContainsFunc(chowns, func(chown change) bool { return !isReplaceable(pod, chown) }) {
			continue
		}
		findings = append(findings, needless(pod, c, chowns[0]))
	}
	return findings
}

func isReplaceable(pod *fit.Pod, chown change) bool {
	ownership := pod.OwnershipOf(chown.volume)
	user, _ := chown.ids()
	return ownership.FSGroup == fit.Yes && ownership.FixedOwner != fit.Yes && user != 0 && !chown.mount.ReadOnly && !needsOwnership(pod, chown.volume)
}

func needless(pod *fit.Pod, c *workload.Container, chown change) lint.Finding {
	finding := lint.On(pod, lint.Warning, c.CommandField(chown.Name()),
		fmt.Sprintf("init container %s runs as root to %s volume %s, although that volume honours fsGroup", c.Name, chown.Name(), chown.volume.Name))
	finding.Container, finding.From = c.Name, []platform.Evidence{pod.OwnershipOf(chown.volume).From}
	user, group := chown.ids()
	if group <= 0 {
		group = user
	}
	group = ptr.Deref(pod.Security().FSGroup, group)
	finding.Help = "remove the container; set fsGroup and fsGroupChangePolicy: OnRootMismatch in the pod's securityContext"
	switch {
	case !onlyRuns(c, "chown", "chgrp", "mkdir"):
		finding.Severity, finding.Help = lint.Info, "with fsGroup set, the container's other work may not need root either"
	case onlyRuns(c, "chown", "chgrp") && group > 0:
		finding.Fix = lint.ChangePod(pod, fmt.Sprintf("replace init container %s with fsGroup %d", c.Name, group), replaceWithFSGroup(pod, c, group)...).
			Because("files get the group, not the owner, which matters to a program that checks the owner")
	}
	return finding
}

func replaceWithFSGroup(pod *fit.Pod, c *workload.Container, group int64) []yamledit.Edit {
	var edits []yamledit.Edit
	security := pod.Security()
	if security.FSGroup == nil {
		edits = append(edits, yamledit.Set(pod.Field("securityContext", "fsGroup"), group))
	}
	if security.FSGroupChangePolicy == nil {
		edits = append(edits, yamledit.Set(pod.Field("securityContext", "fsGroupChangePolicy"), corev1.FSGroupChangeOnRootMismatch))
	}
	return append(edits, removeInit(pod, c))
}

func removeInit(pod *fit.Pod, c *workload.Container) yamledit.Edit {
	if len(pod.Pod.Spec.InitContainers) == 1 {
		return yamledit.Delete(pod.Field("initContainers"))
	}
	return yamledit.Delete(c.Field)
}

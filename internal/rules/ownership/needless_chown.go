package ownership

import (
	"fmt"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/analysis/storage"
	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/workload"
	"nodefit.dev/nodefit/internal/rules/rule"
)

// NeedlessChown finds root init containers that fsGroup could replace.
var NeedlessChown = rule.Rule{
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
	Check: rule.EachPod(checkNeedlessChown),
}

func checkNeedlessChown(_ *rule.Model, pod *placement.Pod) []rule.Finding {
	// The containers that an operator adds may run a program that must own its files.
	if pod.Unknown.Containers {
		return nil
	}
	var findings []rule.Finding
	for _, c := range pod.Containers {
		if !c.Init || !canChown(c) {
			continue
		}
		if chowns := replaceableChowns(pod, c); len(chowns) > 0 {
			findings = append(findings, needlessChownFinding(pod, c, chowns[0]))
		}
	}
	return findings
}

func canChown(c *workload.Container) bool {
	return !c.NonRoot() && !c.RequiresNonRoot && !c.Drops("CHOWN")
}

// replaceableChowns returns the container's changes of owner if fsGroup could replace them all, and otherwise none.
func replaceableChowns(pod *placement.Pod, c *workload.Container) []change {
	changes, elsewhere := changesIn(pod, c)
	if elsewhere {
		return nil
	}
	var chowns []change
	for _, next := range changes {
		if !changesOwner(next.Command) {
			continue
		}
		if !isReplaceable(pod, next) {
			return nil
		}
		chowns = append(chowns, next)
	}
	return chowns
}

func isReplaceable(pod *placement.Pod, chown change) bool {
	ownership := storage.OwnershipOf(pod, chown.volume)
	if ownership.FSGroup != placement.Yes || ownership.FixedOwner == placement.Yes {
		return false
	}
	if user, _ := chown.ids(); user == 0 {
		return false
	}
	return !chown.mount.ReadOnly && !needsOwnership(pod, chown.volume)
}

func needlessChownFinding(pod *placement.Pod, c *workload.Container, chown change) rule.Finding {
	message := fmt.Sprintf("init container %s runs as root to %s volume %s, although that volume honours fsGroup",
		c.Name, chown.Name(), chown.volume.Name)
	finding := rule.OnPod(pod, rule.Warning, c.CommandField(chown.Name()), message)
	finding.Container = c.Name
	finding.From = []facts.Evidence{storage.OwnershipOf(pod, chown.volume).From}
	if !onlyRuns(c, "chown", "chgrp", "mkdir") {
		finding.Severity = rule.Info
		finding.Help = "with fsGroup set, the container's other work may not need root either"
		return finding
	}
	finding.Help = "remove the container; " +
		"set fsGroup and fsGroupChangePolicy: OnRootMismatch in the pod's securityContext"
	group := fsGroupFor(pod, chown)
	if group > 0 && onlyRuns(c, "chown", "chgrp") {
		finding.Fix = replaceWithFSGroupFix(pod, c, group)
	}
	return finding
}

// fsGroupFor returns the pod's fsGroup, or else the ID that the chown names. It may be root or unknownID.
func fsGroupFor(pod *placement.Pod, chown change) int64 {
	if group := pod.Security().FSGroup; group != nil {
		return *group
	}
	user, group := chown.ids()
	if group > 0 {
		return group
	}
	return user
}

func replaceWithFSGroupFix(pod *placement.Pod, c *workload.Container, group int64) *rule.Fix {
	var edits []field.Edit
	security := pod.Security()
	if security.FSGroup == nil {
		edits = append(edits, setFSGroup(pod, group))
	}
	if security.FSGroupChangePolicy == nil {
		edits = append(edits, setOnRootMismatch(pod))
	}
	edits = append(edits, removeInitContainer(pod, c))
	fix := rule.NewPodFix(pod, fmt.Sprintf("replace init container %s with fsGroup %d", c.Name, group), edits...)
	return fix.MarkUnsafe("files get the group, not the owner, which matters to a program that checks the owner")
}

package hostpath

import (
	"fmt"
	"path"
	"slices"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/model/workload"
	"nodefit.dev/nodefit/internal/rules/rule"
)

// StrandedData finds upgrades that leave a host directory behind.
var StrandedData = rule.Rule{
	Name:    "hostpath/stranded-data",
	Summary: "An upgrade changes a workload's host directory, so its data stays behind on every node.",
	Page: `The new pods start empty, and the old directory fills each node's disk for good, because nothing
ever removes a host path. It needs the version being replaced: --previous INPUT, or the running one
with --live or a snapshot.

Move the data with nodefit migrate. Quiet for the node's own directories, and when the new pod still
mounts the old path, as one that migrates by itself does.`,
	AcceptedRisk: true,
	Check:        checkStrandedData,
}

func checkStrandedData(m *rule.Model) []rule.Finding {
	type podName struct {
		owner object.Ref
		part  string
	}
	previous := map[podName]*workload.Workload{}
	for _, w := range m.Previous {
		previous[podName{owner: w.Owner.Ref, part: w.Part}] = w
	}
	var findings []rule.Finding
	for _, pod := range m.Pods {
		old := previous[podName{owner: pod.Owner.Ref, part: pod.Part}]
		if old == nil {
			continue
		}
		current := usesOf(m, pod)
		for _, before := range usesOf(m, placement.NewPod(old, m.Cluster)) {
			if !before.isInline() || !before.isOwn() {
				continue
			}
			if !slices.ContainsFunc(current, before.isReachableThrough) {
				findings = append(findings, strandedFinding(pod, before, current))
			}
		}
	}
	return findings
}

// isReachableThrough reports whether a host path of the new pod still gives it this directory.
func (u use) isReachableThrough(current use) bool {
	platform := u.model.Platform
	oldPath := platform.Resolve(u.path)
	if platform.Resolve(current.path) == oldPath {
		return true
	}
	for _, mount := range current.volume.Mounts {
		if platform.Resolve(path.Join(current.path, mount.SubPath)) == oldPath {
			return true
		}
		// An init container that mounts the parent can move the data itself.
		if mount.Container.Init && current.path == path.Dir(u.path) {
			return true
		}
	}
	return false
}

func strandedFinding(pod *placement.Pod, before use, current []use) rule.Finding {
	message := fmt.Sprintf("%s no longer mounts %s, so the data there stays behind on every node",
		pod.Title(), before.path)
	finding := rule.OnPod(pod, rule.Warning, pod.Field("volumes"), message)
	finding.Nodes = rule.Classes(pod.Reach())
	finding.Cause = before.path
	finding.Help = "copy what is needed, and remove the directory from each node"
	for _, after := range current {
		if after.volume.Name == before.volume.Name {
			finding.Object = after.object
			finding.Field = after.field
			finding.Help = "stop the old pods, then run: " + migrateCommand(before.path, after.path)
			break
		}
	}
	return finding
}

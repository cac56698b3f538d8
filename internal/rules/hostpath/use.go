// Package hostpath holds the rules about directories and sockets on the node.
package hostpath

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/manifest"
	"nodefit.dev/nodefit/internal/workload"
	"nodefit.dev/nodefit/internal/yamledit"
)

// use is one host path that a pod mounts, directly or through a PersistentVolume.
type use struct {
	model  *lint.Model
	pod    *fit.Pod
	volume *workload.Volume
	path   string
	kind   corev1.HostPathType
	// object and field are where the path is written.
	object *manifest.Object
	field  yamledit.Path
}

func usesOf(m *lint.Model, pod *fit.Pod) []use {
	var uses []use
	for _, v := range pod.Volumes {
		u := use{model: m, pod: pod, volume: v, object: pod.Owner, field: v.Field.To("hostPath", "path")}
		source := v.Source.HostPath
		if claim := pod.Claims[v]; claim != nil && claim.Volume() != nil {
			source, u.field = claim.Volume().Spec.HostPath, v.Field
			if written := m.Volumes[claim.Volume().Name].Object; m.Checks(written) {
				u.object, u.field = written, yamledit.Path{"spec", "hostPath", "path"}
			}
		}
		// Windows paths are not judged, and the kubelet skips a volume that nothing mounts.
		if source != nil && path.IsAbs(source.Path) && len(v.Mounts) > 0 {
			u.path, u.kind = path.Clean(source.Path), ptr.Deref(source.Type, corev1.HostPathUnset)
			uses = append(uses, u)
		}
	}
	return uses
}

// eachUse makes a rule's Check of a function that looks at one host path.
func eachUse(check func(use) []lint.Finding) func(*lint.Model) []lint.Finding {
	return lint.EachPod(func(m *lint.Model, pod *fit.Pod) []lint.Finding {
		var findings []lint.Finding
		for _, u := range usesOf(m, pod) {
			findings = append(findings, check(u)...)
		}
		return findings
	})
}

// onNodes asks about each class that the pod can reach and that lets it have the path at all.
func (u use) onNodes(ask func(class *fleet.Class, resolved string) (lint.Finding, bool)) []lint.Finding {
	return lint.Across(u.pod, u.pod.Reach(), func(class *fleet.Class) (lint.Finding, bool) {
		if !class.Ordinary() || slices.ContainsFunc(u.pod.Refusals(class).Against(), u.isAbout) {
			return lint.Finding{}, false
		}
		return ask(class, class.Platform.Resolve(u.path))
	})
}

func (u use) isAbout(reason fit.Reason) bool {
	return reason.Subject == "hostPath" && reason.Field.HasPrefix(u.volume.Field)
}

// finding counts all workloads of one install that name the path as one cause.
func (u use) finding(severity lint.Severity, message string) lint.Finding {
	finding := lint.On(u.pod, severity, u.field, message)
	finding.Object, finding.Cause = u.object, u.install()+" "+u.path
	return finding
}

func (u use) install() string {
	return u.pod.Owner.Origin.Install + " " + u.pod.Pod.Namespace + " " + u.pod.Release()
}

// isOwn reports whether the path is a directory that the workload keeps for itself and writes.
func (u use) isOwn() bool {
	directory := u.kind == corev1.HostPathUnset || u.kind == corev1.HostPathDirectory || u.kind == corev1.HostPathDirectoryOrCreate
	return directory && u.volume.Writable() && !u.model.Facts.BelongsToNode(u.path)
}

package ownership

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/workload"
	"nodefit.dev/nodefit/internal/yamledit"
)

// writer is a non-root container that mounts a volume for writing, with nothing that prepares the volume for it.
type writer struct {
	workload.Mount
	fit.Ownership
	pod    *fit.Pod
	volume *workload.Volume
}

func writersOf(m *lint.Model, pod *fit.Pod) []writer {
	var writers []writer
	for _, v := range pod.Volumes {
		i := slices.IndexFunc(v.Mounts, func(mount workload.Mount) bool { return !mount.ReadOnly && mount.Container.NonRoot() })
		// Inline CSI volumes mostly deliver secrets and sockets.
		if i < 0 || v.Source.CSI != nil && len(v.Mounts[i].Written()) == 0 {
			continue
		}
		ownership := pod.OwnershipOf(v)
		readOnly := v.Source.PersistentVolumeClaim != nil && v.Source.PersistentVolumeClaim.ReadOnly || v.Source.NFS != nil && v.Source.NFS.ReadOnly
		if readOnly || ownership.RootOwned == fit.No || ownership.FixedOwner == fit.Yes || ownership.FSGroup == fit.Unknown || isPrepared(pod, v) {
			continue
		}
		if v.Source.HostPath == nil || isUnpreparedHostDirectory(m, pod, v, v.Mounts[i]) {
			writers = append(writers, writer{v.Mounts[i], ownership, pod, v})
		}
	}
	return writers
}

// isUnpreparedHostDirectory is true of a directory that the kubelet or the runtime makes, as root, and that no other pod hands over.
func isUnpreparedHostDirectory(m *lint.Model, pod *fit.Pod, v *workload.Volume, mount workload.Mount) bool {
	source := v.Source.HostPath
	kind := ptr.Deref(source.Type, corev1.HostPathUnset)
	if kind != corev1.HostPathUnset && kind != corev1.HostPathDirectoryOrCreate || source.Path == "/tmp" || source.Path == "/var/tmp" {
		return false
	}
	if m.Facts.BelongsToNode(source.Path) && len(mount.Written()) == 0 {
		return false
	}
	return !slices.ContainsFunc(m.UsersOf(source.Path), func(other *fit.Pod) bool {
		return other != pod && slices.ContainsFunc(other.Volumes, func(theirs *workload.Volume) bool {
			return theirs.Source.HostPath != nil && theirs.Source.HostPath.Path == source.Path && isPrepared(other, theirs)
		})
	})
}

// finding only informs about a workload that already runs, whose volume was evidently put right somehow.
func (w writer) finding(field yamledit.Path, message string) lint.Finding {
	finding := lint.On(w.pod, lint.Warning, field, message)
	if slices.ContainsFunc(w.pod.Placed, fit.IsPodReady) {
		finding.Severity = lint.Info
	}
	finding.Container = w.Container.Name
	finding.From = append(finding.From, w.From)
	if w.Container.UserFromImage {
		finding.Notes = []string{fmt.Sprintf("the image is known to run as user %d", *w.Container.UID)}
	}
	return finding
}

// handOver adds the root chown that a volume without fsGroup needs.
func (w writer) handOver() *lint.Fix {
	c := w.Container
	if c.UID == nil || c.Init || w.FixedOwner != fit.No {
		return nil
	}
	type container struct {
		Name            string                 `json:"name"`
		Image           string                 `json:"image"`
		Command         []string               `json:"command"`
		SecurityContext corev1.SecurityContext `json:"securityContext"`
		VolumeMounts    []corev1.VolumeMount   `json:"volumeMounts"`
	}
	owner := fmt.Sprintf("%d:%d", *c.UID, *cmp.Or(c.GID, w.pod.Security().FSGroup, c.UID))
	return lint.ChangePod(w.pod, "add an init container that hands volume "+w.volume.Name+" to "+owner, yamledit.Append(w.pod.Field("initContainers"), container{
		Name: "own-" + w.volume.Name, Image: "busybox:1.37", Command: []string{"chown", owner, w.MountPath},
		SecurityContext: corev1.SecurityContext{RunAsUser: ptr.To[int64](0), RunAsNonRoot: ptr.To(false)},
		VolumeMounts:    []corev1.VolumeMount{{Name: w.Name, MountPath: w.MountPath, SubPath: w.SubPath}},
	})).Because("it adds a root container and an image")
}

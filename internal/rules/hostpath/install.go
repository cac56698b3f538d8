package hostpath

import (
	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/workload"
)

// program is the repository of the pod's first long-running container.
func program(pod *placement.Pod) string {
	if len(pod.Spec.Containers) == 0 {
		return ""
	}
	return facts.Repository(pod.Spec.Containers[0].Image)
}

// areSeparateInstalls reports whether two workloads are separate installs of one program,
// rather than parts of one install.
func areSeparateInstalls(a, b *placement.Pod) bool {
	// Copies of one object become one object when they are applied.
	if a.Owner.Ref == b.Owner.Ref || a.Top == b.Top {
		return false
	}
	if a.Mode == workload.OneOff || b.Mode == workload.OneOff {
		return false
	}
	if program(a) != program(b) {
		return false
	}
	// Where operators choose the images, only the kinds tell the programs apart.
	if program(a) == "" && a.Owner.GroupKind() != b.Owner.GroupKind() {
		return false
	}
	if a.Pod.Namespace != b.Pod.Namespace || a.Release() != b.Release() {
		return true
	}
	// With no release label to go by, a second workload of the same kind is a second install.
	return a.Release() == "" && a.Owner.GroupKind() == b.Owner.GroupKind()
}

// installOf returns a key that the workloads of one install share.
func installOf(pod *placement.Pod) string {
	return pod.Owner.Origin.Install + " " + pod.Pod.Namespace + " " + pod.Release()
}

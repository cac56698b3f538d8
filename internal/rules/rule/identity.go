package rule

import (
	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/model/object"
)

// Identity is equal for the copies of one workload. A folder often holds an object twice, as in operator.yaml
// and operator-openshift.yaml. Applied together they are one object, so they never compete with each other.
type Identity struct {
	owner object.Ref
	// part tells apart the pods of one owner, such as a runner and its listener.
	part string
	// generated is set for an object with generateName, since each of those gets a name of its own.
	generated *object.Object
}

// IdentityOf returns the identity of a pod's workload.
func IdentityOf(pod *placement.Pod) Identity {
	id := Identity{owner: pod.Owner.Ref, part: pod.Part}
	if pod.Owner.Body.GetName() == "" {
		id.generated = pod.Owner
	}
	return id
}

// SameWorkload reports whether two pods are one workload, or copies of one.
func SameWorkload(a, b *placement.Pod) bool {
	return IdentityOf(a) == IdentityOf(b)
}

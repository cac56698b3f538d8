package workload

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"nodefit.dev/nodefit/internal/model/custom"
	"nodefit.dev/nodefit/internal/model/object"
)

// withoutMade drops the pods of each custom resource whose operator has already made workloads of it.
// Those show all that the operator adds, and would otherwise be reported a second time.
func withoutMade(objects []*object.Object, all []*Workload) []*Workload {
	if !slices.ContainsFunc(all, (*Workload).yieldsToMade) {
		return all
	}
	made := findMade(objects, all)
	return slices.DeleteFunc(all, func(w *Workload) bool { return w.yieldsToMade() && made.includes(w) })
}

func (w *Workload) yieldsToMade() bool {
	resource, isCustom := w.Owner.Body.(*custom.Resource)
	return isCustom && !resource.Kind.StandsForPods
}

// madeIndex holds the signs by which workloads of Kubernetes' own kinds lead back to custom resources.
type madeIndex struct {
	// owners own such a workload, directly or through others.
	owners map[object.Ref]bool
	// namesakes have no kind. They are the names, up to any hyphen, of owners that are not among the objects,
	// as a Knative Revision is named after its Service.
	namesakes map[object.Ref]bool
	// podLabels are those of the workloads that have an owner, by namespace.
	podLabels map[string][]labels.Set
}

func findMade(objects []*object.Object, all []*Workload) *madeIndex {
	byRef := map[object.Ref]*object.Object{}
	for _, o := range objects {
		if o.Body != nil {
			byRef[o.Ref] = o
		}
	}
	made := &madeIndex{owners: map[object.Ref]bool{}, namesakes: map[object.Ref]bool{}, podLabels: map[string][]labels.Set{}}
	for _, w := range all {
		if _, isCustom := w.Owner.Body.(*custom.Resource); !isCustom {
			made.add(w, byRef)
		}
	}
	return made
}

func (m *madeIndex) add(w *Workload, byRef map[object.Ref]*object.Object) {
	owner, owned := ownerOf(w.Owner)
	// The walk ends at an owner that is already known, so also in a loop.
	for owned && !m.owners[owner] {
		m.owners[owner] = true
		if byRef[owner] == nil {
			m.addNamesakes(owner)
			m.podLabels[owner.Namespace] = append(m.podLabels[owner.Namespace], w.Pod.Labels)
			return
		}
		owner, owned = ownerOf(byRef[owner])
	}
}

func (m *madeIndex) addNamesakes(owner object.Ref) {
	for i, c := range owner.Name + "-" {
		if c == '-' {
			m.namesakes[object.Ref{Group: owner.Group, Namespace: owner.Namespace, Name: owner.Name[:i]}] = true
		}
	}
}

func (m *madeIndex) includes(w *Workload) bool {
	namesake := w.Owner.Ref
	namesake.Kind = ""
	if m.owners[w.Owner.Ref] || m.namesakes[namesake] {
		return true
	}
	if len(w.operatorLabels) == 0 {
		return false
	}
	selector := labels.ValidatedSetSelector(w.operatorLabels)
	return slices.ContainsFunc(m.podLabels[w.Owner.Namespace], func(set labels.Set) bool { return selector.Matches(set) })
}

// labelledMakers returns the workloads that stand for their pods, and know them by their labels.
func labelledMakers(all []*Workload) []*Workload {
	var makers []*Workload
	for _, w := range all {
		if len(w.operatorLabels) > 0 && !w.yieldsToMade() {
			makers = append(makers, w)
		}
	}
	return makers
}

// makerOf finds the resource behind a workload that it owns only through objects which are not seen. It may be nil.
func makerOf(w *Workload, makers []*Workload) *Workload {
	for _, maker := range makers {
		inNamespace := maker.Unknown.Namespace || maker.Owner.Namespace == w.Owner.Namespace
		if inNamespace && labels.ValidatedSetSelector(maker.operatorLabels).Matches(labels.Set(w.Pod.Labels)) {
			return maker
		}
	}
	return nil
}

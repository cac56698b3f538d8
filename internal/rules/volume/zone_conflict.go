package volume

import (
	"slices"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/workload"
)

// ZoneConflict finds pods whose volumes are where the pods cannot be.
var ZoneConflict = lint.Rule{
	Name:    "volume/zone-conflict",
	Summary: "No node that a pod may use can reach all its volumes.",
	Page: `A disk lives in one zone, and a local volume on one node. The pod stays Pending with "volume node
affinity conflict" when its selector points elsewhere, when its volumes are in different zones, when
the zone has no nodes left, or when the class's allowedTopologies name none of its zones.

Add nodes where the volume is, widen the pod's selector, or restore a snapshot in the other zone.

Quiet when a known pool can start a node there.`,
	Check: lint.EachPod(checkZoneConflict),
}

func checkZoneConflict(m *lint.Model, pod *fit.Pod) []lint.Finding {
	if len(pod.Claims) == 0 || len(pod.Reach()) > 0 || pod.Replicas == 0 || pod.Mode == workload.PerNode {
		return nil
	}
	for _, place := range pod.Targets() {
		verdict := pod.Schedule(place.Class).Against()
		reasons := verdict.Only(fit.VolumeAffinity, fit.AllowedTopology)
		if len(reasons) == 0 || len(verdict.Only(fit.Resource)) > 0 {
			continue
		}
		finding := lint.On(pod, lint.ErrorIf(place.Basis != fleet.Stock && !m.MayGrow()), reasons[0].Field, pod.Title()+" fits no node: "+pod.Explain(reasons[0], place.Class))
		finding.Nodes, finding.Symptom = lint.Classes(pod.Targets()), true
		finding.Help = "add nodes where the volume is, or let the pod use those that are there"
		if slices.ContainsFunc(reasons, func(r fit.Reason) bool { return r.Check == fit.AllowedTopology }) {
			finding.Help = "add the pod's zones to the class's allowedTopologies, or use another class"
		}
		return []lint.Finding{finding}
	}
	return nil
}

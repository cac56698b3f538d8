package ownership

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/rules/rule"
	"nodefit.dev/nodefit/internal/text/words"
)

// FixedIDOnOpenShift finds user and group IDs that OpenShift does not allow.
var FixedIDOnOpenShift = rule.Rule{
	Name:    "ownership/fixed-id-on-openshift",
	Summary: "A pod fixes its user or fsGroup outside the range that OpenShift gives its namespace.",
	Page: `The default security context constraint assigns both from a block of IDs above one billion, and
refuses a pod that asks for others. The workload applies cleanly and never has pods.

Leave runAsUser and fsGroup out. It is a warning, since an administrator may have granted another
constraint. Quiet when the inputs grant one, in system namespaces, with hostUsers: false, and for a
workload that already runs.

Fix (unsafe, because the image must work as any user): removes the fields.`,
	Check: rule.EachPod(checkFixedIDs),
}

// The namespace annotations that hold its blocks of IDs, as first/size.
const (
	userRangeAnnotation  = "openshift.io/sa.scc.uid-range"
	groupRangeAnnotation = "openshift.io/sa.scc.supplemental-groups"
)

func checkFixedIDs(m *rule.Model, pod *placement.Pod) []rule.Finding {
	if !getsAssignedIDs(m, pod) || pod.SpecPath == nil {
		return nil
	}
	// In a user namespace, the pod's IDs are not the node's.
	if !ptr.Deref(pod.Spec.HostUsers, true) {
		return nil
	}
	// A pod that needs another SCC anyway is reported once, by the rules about refusals.
	reach := pod.Reach()
	if len(reach) == 0 || len(pod.Refusals(reach[0].Class)) > 0 {
		return nil
	}

	var edits []field.Edit
	var described []string
	namespace := m.Namespaces[pod.Pod.Namespace]
	check := func(id *int64, annotation string, securityContext field.Path, key string) {
		if id == nil || idRangeOf(namespace, annotation).contains(*id) {
			return
		}
		edits = append(edits, field.Delete(securityContext.To(key)))
		described = append(described, fmt.Sprintf("%s %d", key, *id))
	}
	check(pod.Security().RunAsUser, userRangeAnnotation, pod.Field("securityContext"), "runAsUser")
	for _, c := range pod.Containers {
		check(c.Security().RunAsUser, userRangeAnnotation, c.Field.To("securityContext"), "runAsUser")
	}
	check(pod.Security().FSGroup, groupRangeAnnotation, pod.Field("securityContext"), "fsGroup")
	if len(edits) == 0 {
		return nil
	}

	message := fmt.Sprintf("OpenShift refuses the pods of %s: its default constraint does not allow %s",
		pod.Title(), words.List(words.Distinct(described)))
	finding := rule.OnPod(pod, rule.Warning, edits[0].Path, message)
	// One SCC both refuses privileged pods and assigns the IDs, so the source is the same.
	finding.From = []facts.Evidence{m.Platform.Refuses.Features["privileged"]}
	finding.Help = "leave them unset, or grant the service account the nonroot-v2 constraint"
	// An operator may put IDs of its own in their place.
	if pod.Unknown.Containers {
		return []rule.Finding{finding}
	}
	fix := rule.NewPodFix(pod, "let OpenShift assign the IDs", edits...)
	finding.Fix = fix.MarkUnsafe("the image must work as any user")
	return []rule.Finding{finding}
}

// getsAssignedIDs reports whether OpenShift's default SCC chooses the pod's user and fsGroup.
func getsAssignedIDs(m *rule.Model, pod *placement.Pod) bool {
	return m.Platform.Refuses.SCC && !m.EscapesSCC(pod.Workload)
}

type idRange struct {
	first int64
	size  int64
}

func (r idRange) contains(id int64) bool {
	return id >= r.first && id < r.first+r.size
}

// idRangeOf reads a namespace's block of IDs. Where that is not known, any block that OpenShift hands out may be it.
func idRangeOf(namespace *corev1.Namespace, annotation string) idRange {
	ids := idRange{first: 1_000_000_000, size: 1_000_000_000}
	if namespace != nil {
		// What cannot be read keeps its default.
		_, _ = fmt.Sscanf(strings.TrimSpace(namespace.Annotations[annotation]), "%d/%d", &ids.first, &ids.size)
	}
	return ids
}

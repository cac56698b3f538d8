package volume

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/manifest"
	"nodefit.dev/nodefit/internal/workload"
	"nodefit.dev/nodefit/internal/yamledit"
)

// request is one claim or claim template, with the pods that mount it.
type request struct {
	*fleet.Claim
	model *lint.Model
	users []user
}

type user struct {
	*fit.Pod
	volume *workload.Volume
}

// eachRequest makes a rule's Check of a function that looks at one claim which is checked, or used by a checked pod.
func eachRequest(check func(*request) []lint.Finding) func(*lint.Model) []lint.Finding {
	return func(m *lint.Model) []lint.Finding {
		var findings []lint.Finding
		for _, r := range requestsOf(m) {
			if m.Checks(r.Object) || len(r.users) > 0 && m.Checks(r.users[0].Owner) {
				findings = append(findings, check(r)...)
			}
		}
		return findings
	}
}

func requestsOf(m *lint.Model) []*request {
	var all []*request
	byObject := map[*manifest.Object]*request{}
	for _, pod := range m.Everyone {
		for _, v := range pod.Volumes {
			claim := pod.Claims[v]
			if claim == nil {
				continue
			}
			r := byObject[claim.Object]
			if r == nil || v.Template != nil {
				r = &request{Claim: claim, model: m}
				all, byObject[claim.Object] = append(all, r), r
			}
			r.users = append(r.users, user{pod, v})
		}
	}
	for _, claim := range fleet.All[*corev1.PersistentVolumeClaim](m.Cluster) {
		if byObject[claim.Object] == nil && m.Checks(claim.Object) {
			all = append(all, &request{Claim: m.Resolve(claim), model: m})
		}
	}
	return all
}

// finding sits on a field of the claim or, if the claim is not being checked, on the pod's volume.
func (r *request) finding(severity lint.Severity, key, message string) lint.Finding {
	finding := lint.Finding{Severity: severity, Object: r.Object, Field: r.Field.To(key), Message: message}
	if !r.model.Checks(r.Object) {
		finding.Object, finding.Field = r.users[0].Owner, r.users[0].volume.Field
	}
	for _, u := range r.users {
		finding.Affects = append(finding.Affects, u.Workload)
	}
	return finding
}

// onClass moves a finding to the StorageClass, if that is being checked.
func (r *request) onClass(finding *lint.Finding, key string) bool {
	if r.Class == nil || !r.model.Checks(r.Class.Object) {
		return false
	}
	finding.Object, finding.Field = r.Class.Object, yamledit.Path{key}
	return true
}

// provisioned reports whether the claim will get a new volume from its class.
func (r *request) provisioned() bool {
	return !r.Settled && r.Class != nil && r.Class.Provisions() && (len(r.Free) == 0 || r.users != nil && r.users[0].volume.Template != nil)
}

// unbound returns how sure it is that the claim meets the given obstacle, or Yes if it does not.
func (r *request) unbound(obstacle fit.Binding) fit.Answer {
	if binding, answer := fit.BindingOf(r.Claim, r.model.Cluster); binding == obstacle {
		return answer
	}
	return fit.Yes
}

// change is a fix of the claim itself, whose fields cannot change once it exists.
func (r *request) change(title string, edit yamledit.Edit) *lint.Fix {
	if !r.model.Checks(r.Object) {
		return nil
	}
	return lint.Change(r.Object, title, edit).Because("the field is immutable, so an existing " + r.Object.Kind + " must be deleted and created again")
}

// reachesOneNode reports whether the pods have a single node between them.
func reachesOneNode(users ...user) bool {
	pinned := map[string]bool{}
	for _, u := range users {
		name := u.Pod.Pod.Spec.NodeName + u.Selector[corev1.LabelHostname]
		if reach := u.Reach(); len(reach) == 1 && len(reach[0].Nodes) == 1 {
			name = reach[0].Node.Name
		}
		pinned[name] = true
	}
	return len(pinned) == 1 && !pinned[""]
}

// staysTogether reports whether required pod affinity keeps the pod on one node with others.
func (u user) staysTogether() bool {
	affinity := u.Pod.Pod.Spec.Affinity
	return affinity != nil && affinity.PodAffinity != nil && slices.ContainsFunc(affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution,
		func(term corev1.PodAffinityTerm) bool { return term.TopologyKey == corev1.LabelHostname })
}

// attaches says whether the volume can be on one node at a time and moves with its pod.
func (r *request) attaches() fit.Answer {
	volume, object := r.Volume(), r.model.CSIDrivers[r.Provisioner]
	switch {
	case r.Has(corev1.ReadWriteMany) || r.Has(corev1.ReadOnlyMany) || r.Driver.Network || r.Driver.TiedTo == "node" || r.Driver.Makes != "":
		return fit.No
	case volume != nil && (volume.Spec.HostPath != nil || volume.Spec.Local != nil || volume.Spec.NFS != nil || slices.Contains(volume.Spec.AccessModes, corev1.ReadWriteMany)):
		return fit.No
	case r.Class != nil && !r.Class.Provisions() && volume == nil || object != nil && object.Spec.AttachRequired != nil && !*object.Spec.AttachRequired:
		return fit.No
	case r.Driver.Name != "" || object != nil:
		return fit.Yes
	}
	return fit.Unknown
}

package engine

import (
	"cmp"
	"slices"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/fleet"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/model/workload"
	"nodefit.dev/nodefit/internal/rules/rule"
	"nodefit.dev/nodefit/internal/text/lists"
)

// nodePickingKeys are the fields of a pod's spec that decide which nodes it may get.
var nodePickingKeys = []string{"nodeName", "nodeSelector", "affinity", "tolerations", "runtimeClassName"}

// wholeSpec stands for an object of which a finding names no one field.
var wholeSpec = field.Path{"spec"}

// markUncertain allows for values that cannot be read. They may well cure the finding, and a fix would override them.
func (f *Finding) markUncertain(source string) {
	f.uncertain = true
	f.Fix = nil
	f.Severity = min(f.Severity, rule.Warning)
	f.Notes = append(slices.Clip(f.Notes), judgedWithout(source))
}

func judgedWithout(source string) string {
	return "judged without the values of " + source + ", which may change this"
}

const judgedWithoutParts = "judged without the parts of its kustomization that are not at hand, which may change this"

// allowFor turns a no into unknown, if the pod's install may not be what is applied.
func (g *NodeGroup) allowFor(in *install.Install, pod *placement.Pod, class *fleet.Class) {
	if in.Incomplete {
		g.Fits = placement.Unknown
		g.Reasons = append(g.Reasons, judgedWithoutParts)
		return
	}
	if in.Uncertainty == nil {
		return
	}
	if source := unknownInRefusal(pod, class, in.Uncertainty); source != "" {
		g.Fits = placement.Unknown
		g.Reasons = append(g.Reasons, judgedWithout(source))
	}
}

// unknownInRefusal names the unknown values that might let a pod onto nodes which refuse it.
func unknownInRefusal(pod *placement.Pod, class *fleet.Class, uncertainty install.Uncertainty) string {
	decisive := wholeSpec
	// No other value can make up for a nodeSelector that the nodes do not match.
	if pod.Selects(class) == placement.No && pod.Spec.Affinity == nil {
		decisive = pod.Field("nodeSelector")
	}
	return cmp.Or(
		uncertainty.Overrides(pod.Owner, decisive),
		uncertainty.Varies(pod.Owner, podFields(pod.Workload, nodePickingKeys...)...),
	)
}

func uncertaintyOf(o *object.Object, installs map[string]*install.Install) install.Uncertainty {
	if in := installs[o.Origin.Install]; in != nil {
		return in.Uncertainty
	}
	return nil
}

// unknownBehind names the unknown values on which a finding may depend. It is empty for a finding that is sure.
func (j *Judgement) unknownBehind(f rule.Finding) string {
	if uncertainty := uncertaintyOf(f.Object, j.installs); uncertainty != nil {
		if source := unknownInObject(f, uncertainty); source != "" {
			return source
		}
	}
	return j.unknownInOthers(f)
}

func unknownInObject(f rule.Finding, uncertainty install.Uncertainty) string {
	decisive := decisiveFields(f)
	for _, path := range decisive {
		if source := uncertainty.Overrides(f.Object, path); source != "" {
			return source
		}
	}
	// Each node has an obstacle of its own, and the finding points at just one.
	if f.Symptom && len(lists.Distinct(f.Obstacles)) > 1 {
		if source := uncertainty.Overrides(f.Object, wholeSpec); source != "" {
			return source
		}
	}
	for _, w := range f.Affects {
		restsOnNodes := f.Symptom || len(f.Nodes) > 0
		if restsOnNodes && w.Owner == f.Object {
			decisive = append(decisive, podFields(w, nodePickingKeys...)...)
		}
	}
	return uncertainty.Varies(f.Object, decisive...)
}

// decisiveFields are the finding's own field and, if its cure lies elsewhere, the fields that would cure it.
func decisiveFields(f rule.Finding) []field.Path {
	if len(f.Field) == 0 || f.Field[0] == "metadata" {
		return []field.Path{wholeSpec}
	}
	fields := []field.Path{f.Field}
	if f.Fix == nil {
		return fields
	}
	for _, edit := range f.Fix.Edits {
		if edit.Object != f.Object {
			continue
		}
		if edit.Path.HasPrefix(f.Field) || f.Field.HasPrefix(edit.Path) {
			return fields[:1]
		}
		fields = append(fields, edit.Path)
	}
	return fields
}

// unknownInOthers looks at the other workloads of a finding. Each that takes part in the fault can end it,
// but a faulty StorageClass stays so while any one workload surely uses it.
func (j *Judgement) unknownInOthers(f rule.Finding) string {
	isOwn := func(w *workload.Workload) bool { return w.Owner == f.Object }
	allTakePart := slices.ContainsFunc(f.Affects, isOwn)
	others := f.Affects
	if f.Involves != nil {
		others = f.Involves
	}
	unknown := ""
	for _, w := range others {
		if isOwn(w) {
			continue
		}
		source := j.unknownInWorkload(w, f.Object)
		if source == "" && !allTakePart {
			return ""
		}
		unknown = cmp.Or(unknown, source)
	}
	return unknown
}

func (j *Judgement) unknownInWorkload(w *workload.Workload, faulty *object.Object) string {
	uncertainty := uncertaintyOf(w.Owner, j.installs)
	if uncertainty == nil {
		return ""
	}
	// Within one release, the faulty field has been asked about already.
	if w.Owner.Origin.Install != faulty.Origin.Install {
		if source := uncertainty.Overrides(w.Owner, wholeSpec); source != "" {
			return source
		}
	}
	keys := slices.Concat(nodePickingKeys, []string{"volumes", "hostNetwork"})
	return uncertainty.Varies(w.Owner, podFields(w, keys...)...)
}

func podFields(w *workload.Workload, keys ...string) []field.Path {
	var paths []field.Path
	for _, key := range keys {
		paths = append(paths, w.Sources(w.Field(key))...)
	}
	return paths
}

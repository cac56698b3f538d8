package placement

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/fleet"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/model/workload"
	"nodefit.dev/nodefit/internal/rules/rule"
)

// MisplacedSetting finds scheduling settings that never reach the pod.
var MisplacedSetting = rule.Rule{
	Name:    "placement/misplaced-setting",
	Summary: "A toleration, selector or fsGroup is written where it never reaches the pod that matters.",
	Page: `Tolerations one level too high or too low, or fsGroup on a container, are unknown fields: kubectl
refuses them, and Helm and many controllers drop them without a word. A HelmChart has no such
fields at all.

On Kuberhealthy's daemonset check they are valid, but reach only the checker pod. The DaemonSet that
it creates follows the variables TOLERATIONS, ALLOWED_TAINTS and NODE_SELECTOR. That is a warning
where the two would differ on the target's nodes.`,
	Check: rule.EachPod(checkMisplacedSetting),
}

func checkMisplacedSetting(m *rule.Model, pod *placement.Pod) []rule.Finding {
	if pod.Role == workload.CheckedDaemon {
		return checkCheckerSettings(m, pod)
	}
	return append(checkUnknownFields(m, pod), checkTolerationsAnnotation(m, pod)...)
}

func checkUnknownFields(m *rule.Model, pod *placement.Pod) []rule.Finding {
	var findings []rule.Finding
	for _, unknown := range pod.UnknownFields {
		name := unknown[len(unknown)-1]
		rightPath, isSetting := object.SettingPath(name)
		if !isSetting {
			continue
		}
		message := fmt.Sprintf("%s is not a field of a %s, so it never reaches the pod", unknown, pod.Owner.Kind)
		finding := rule.OnPod(pod, rule.Warning, unknown, message)
		if pod.SpecPath == nil {
			// The field is in the manifest, although the pod's spec is not.
			finding.Field = unknown
			finding.Help = "a HelmChart's Job takes no such setting; " +
				"see spec.bootstrap, and the chart's own values for its pods"
		} else {
			finding.Help = adviseMove(pod, "it", field.ParsePath(rightPath))
		}
		switch rightPath {
		case object.TolerationsPath:
			markTolerated(&finding, m, pod, jsonAt(pod.Owner, unknown))
		case object.FSGroupPath:
			// The mistake changes nothing where the pod has the setting as well, or has no claim.
			if pod.Security().FSGroup != nil || len(pod.Claims) == 0 {
				finding.Severity = rule.Info
			}
		}
		findings = append(findings, finding)
	}
	return findings
}

// adviseMove names the field of the owner that holds a setting of the pod's spec.
func adviseMove(pod *placement.Pod, what string, setting field.Path) string {
	source := pod.Source(pod.Field(setting...))
	if source.Supplied {
		return fmt.Sprintf("nodefit knows no field of a %s that sets %s; see which settings its operator takes",
			pod.Owner.Kind, setting)
	}
	return "move " + what + " to " + source.Field.String()
}

func checkTolerationsAnnotation(m *rule.Model, pod *placement.Pod) []rule.Finding {
	list := pod.Annotation(corev1.TolerationsAnnotationKey)
	if list == "" || pod.SpecPath == nil {
		return nil
	}
	keptOff := func(class *fleet.Class) bool { return untoleratedTaints(pod, class) > 0 }
	if !slices.ContainsFunc(m.Classes, keptOff) {
		return nil
	}
	template := pod.SpecPath[:len(pod.SpecPath)-1]
	annotation := template.To("metadata", "annotations", corev1.TolerationsAnnotationKey)
	finding := rule.OnPod(pod, rule.Warning, annotation, "Kubernetes no longer reads tolerations from an annotation")
	finding.Help = adviseMove(pod, "them", field.Path{object.TolerationsPath})
	markTolerated(&finding, m, pod, []byte(list))
	return []rule.Finding{finding}
}

// untoleratedTaints counts the lasting taints that keep the pod off the class.
func untoleratedTaints(pod *placement.Pod, class *fleet.Class) int {
	return len(pod.Schedule(class).Only(placement.LastingTaint))
}

// markTolerated records the taints that a JSON list of misplaced tolerations would have let the pod past.
func markTolerated(finding *rule.Finding, m *rule.Model, pod *placement.Pod, list []byte) {
	var tolerations []corev1.Toleration
	if err := json.Unmarshal(list, &tolerations); err != nil {
		// Moving something that is no list of tolerations would remove no obstacle.
		return
	}
	for _, class := range m.Classes {
		for _, reason := range pod.Schedule(class).Only(placement.LastingTaint, placement.StartupTaint) {
			if placement.Tolerated(tolerations, reason.Taint) {
				finding.AddReasons(pod, reason)
			}
		}
	}
}

// jsonAt returns a field as it was written, or nil. The typed object has dropped unknown fields.
func jsonAt(owner *object.Object, path field.Path) []byte {
	origin := owner.Origin
	origin.Prefix = origin.Prefix.To(path...)
	data, err := origin.JSON()
	if err != nil {
		return nil
	}
	return data
}

// checkCheckerSettings finds settings of a Kuberhealthy checker pod that were probably meant for its DaemonSet.
func checkCheckerSettings(m *rule.Model, daemon *placement.Pod) []rule.Finding {
	checker := placement.NewPod(daemon.Creator, m.Cluster)
	// The variables may already say the same.
	if daemon.Unknown.Scheduling {
		return nil
	}
	var findings []rule.Finding
	if len(checker.Selector) > 0 && len(daemon.Selector) == 0 {
		onlyDaemonRuns := func(class *fleet.Class) bool {
			return checker.Selects(class) == placement.No && untoleratedTaints(daemon, class) == 0
		}
		findings = append(findings, checkerFinding(checker, "nodeSelector", "NODE_SELECTOR", onlyDaemonRuns))
	}
	if checker.WrittenTolerations > 0 {
		daemonToleratesLess := func(class *fleet.Class) bool {
			return daemon.Discovery == nil && untoleratedTaints(checker, class) < untoleratedTaints(daemon, class)
		}
		const variables = "TOLERATIONS or ALLOWED_TAINTS"
		findings = append(findings, checkerFinding(checker, "tolerations", variables, daemonToleratesLess))
	}
	return findings
}

// checkerFinding is a warning if the setting makes the checker and its DaemonSet differ on some node.
func checkerFinding(checker *placement.Pod, setting, variable string, differs func(*fleet.Class) bool) rule.Finding {
	message := setting + " reaches only the checker pod, not the DaemonSet that it creates"
	finding := rule.OnPod(checker, rule.Info, checker.Field(setting), message)
	finding.Help = "to steer the DaemonSet, set the check's variable " + variable
	for _, class := range checker.Cluster.Classes {
		if class.Basis == fleet.Observed && class.Ordinary() && differs(class) {
			finding.Severity = rule.Warning
			finding.Nodes = append(finding.Nodes, class)
		}
	}
	return finding
}

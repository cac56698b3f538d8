package bootstrap

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/boot"
	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/manifest"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/words"
	"nodefit.dev/nodefit/internal/workload"
	"nodefit.dev/nodefit/internal/yamledit"
)

// TaintNeverLifted finds start-up taints that stay.
var TaintNeverLifted = lint.Rule{
	Name:    "bootstrap/taint-never-lifted",
	Summary: "Nodes start with a taint that nothing lifts, or whose lifter cannot run on them.",
	Page: `Karpenter and the kubelet only put start-up taints on. Some program must take each off, and a
DaemonSet that merely tolerates one does not. The nodes then stay empty, and an autoscaler keeps
adding more.

nodefit looks for a known program, a NodeGate, a NodeReadinessRule, or a workload or ConfigMap that
names the taint. Declare any other:

    annotations:
      nodefit.dev/lifts-taints: example.com/not-ready

For a NodePool it is only a note unless the target shows what runs in the cluster. For nodes that
are tainted now, it is reported on the first workload that they block.

Fix (safe), where the lifter lacks a toleration: adds it.`,
	Check: checkTaintNeverLifted,
}

func checkTaintNeverLifted(m *lint.Model) []lint.Finding {
	var findings []lint.Finding
	for _, stranded := range m.Boot().Stranded {
		findings = append(findings, strandedLifter(m, stranded))
	}
	for _, unseen := range m.Boot().Unseen {
		pools := 0
		for _, site := range unseen.Sites {
			if site.When == boot.Joining && m.Checks(site.Pool) && hasKey(site.JoinsWith, unseen.Taint.Key) {
				findings, pools = append(findings, onPool(m, site, unseen.Taint)), pools+1
			}
		}
		if finding, found := onBlocked(m, unseen); found && pools == 0 {
			findings = append(findings, finding)
		}
	}
	return findings
}

func hasKey(taints []corev1.Taint, key string) bool {
	return slices.ContainsFunc(taints, func(t corev1.Taint) bool { return t.Key == key })
}

const liftHelp = "install what lifts it, or declare that with the annotation " + workload.LiftsTaints

func onPool(m *lint.Model, site *boot.Site, taint corev1.Taint) lint.Finding {
	finding := lint.Finding{
		Severity: lint.Warning, Object: site.Pool, Field: poolField(site.Pool, taint), Nodes: classesOf([]*boot.Site{site}),
		Message: "nothing in the inputs or the cluster lifts " + taint.Key + ", so the pool's nodes never take pods",
		Help:    liftHelp + "; a NodeGate can lift it when a DaemonSet is ready",
	}
	if !m.CoversWorkloads() {
		finding.Severity, finding.Message = lint.Info, "nothing in the inputs lifts "+taint.Key+"; something in the cluster must, or the pool's nodes never take pods"
	}
	return finding
}

func poolField(pool *manifest.Object, taint corev1.Taint) yamledit.Path {
	spec := yamledit.Path{"spec", "template", "spec"}
	if body, ok := pool.Body.(*manifest.NodePool); ok {
		if i := slices.IndexFunc(body.Spec.Template.Spec.StartupTaints, func(t corev1.Taint) bool { return t.Key == taint.Key }); i >= 0 {
			return spec.At("startupTaints", i).To("key")
		}
	}
	return spec.To("taints")
}

func onBlocked(m *lint.Model, unseen boot.Unlifted) (lint.Finding, bool) {
	by := m.Facts.Taint(unseen.Taint.Key).LiftedBy
	sites := slices.DeleteFunc(slices.Clone(unseen.Sites), func(site *boot.Site) bool {
		return site.When == boot.Joining && (site.Pool != nil || !m.CoversWorkloads() || !hasKey(site.JoinsWith, unseen.Taint.Key)) || site.When == boot.FirstStart && !m.Lacks(by)
	})
	// A node is not ready for many reasons, and most networks are not among the inputs.
	if len(sites) == 0 || by == platform.CNI && !m.Lacks(by) && (!m.CoversWorkloads() || len(sites) < len(m.Classes)) {
		return lint.Finding{}, false
	}
	classes := classesOf(sites)
	var finding lint.Finding
	for _, pod := range m.Pods {
		open := slices.ContainsFunc(pod.Targets(), func(place fit.Place) bool { return !slices.Contains(classes, place.Class) })
		if open || len(pod.Targets()) == 0 || pod.Tolerates(unseen.Taint) || len(pod.Placed) > 0 && len(pod.Pending) == 0 {
			continue
		}
		if finding.Object == nil {
			finding = lint.On(pod, lint.Warning, pod.Field("tolerations"), fmt.Sprintf("%s waits behind %s, and nothing in sight lifts that taint", pod.Title(), unseen.Taint.Key))
		}
		finding.Affects = append(finding.Affects, pod.Workload)
		if len(pod.Pending) > 0 || m.Lacks(by) && !slices.ContainsFunc(m.Pods, isUnknownInstaller) {
			finding.Severity = lint.Error
		}
	}
	finding.Nodes, finding.Help = classes, liftHelp+"; do not remove it by hand"
	if by != "" {
		finding.Help = fmt.Sprintf("install a %s, or mark the workload that is one with %s: %[1]s; do not remove the taint by hand", by, workload.ProvidesServices)
	}
	return finding, finding.Object != nil
}

func isUnknownInstaller(pod *fit.Pod) bool { return pod.Installer && len(pod.Components) == 0 }

func strandedLifter(m *lint.Model, stranded boot.Unlifted) lint.Finding {
	lifter, site := stranded.Lifter, stranded.Sites[0]
	reasons := lifter.Schedule(site.Class).Only(fit.Label, fit.NodeName, fit.LastingTaint).Against()
	finding := lint.On(lifter, severityAt(m, stranded.Sites), lifter.Field("tolerations"),
		fmt.Sprintf("%s stays on these nodes, because %s cannot run there to clear it", stranded.Taint.Key, lifter.Title()))
	finding.Nodes, finding.Help = classesOf(stranded.Sites), words.List(lifter.Remedies(reasons, site.Class))
	finding.Cause = lifter.Top.Long()
	var edits []yamledit.Edit
	for _, reason := range reasons {
		finding.Notes = append(finding.Notes, lifter.Explain(reason, site.Class))
		if reason.Check == fit.LastingTaint {
			edits = append(edits, yamledit.Append(lifter.Field("tolerations"), fit.TolerationOf(reason.Taint)))
		}
	}
	switch {
	case !m.Checks(lifter.Owner) && m.Checks(site.Pool):
		finding.Object, finding.Field = site.Pool, poolField(site.Pool, stranded.Taint)
		finding.Help = "in " + lifter.Top.Long() + ", " + finding.Help
	case len(edits) == len(reasons) && len(edits) > 0:
		finding.Fix = lint.ChangePod(lifter, finding.Help, edits...)
	}
	return finding
}

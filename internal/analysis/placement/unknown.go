package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/model/fleet"
)

// allowForOperator makes unknown the taints that the pod's operator may add a toleration for.
func (p *Pod) allowForOperator(verdict Verdict) Verdict {
	if !p.Unknown.Scheduling {
		return verdict
	}
	for i := range verdict {
		if reason := &verdict[i]; reason.Taint.Key != "" {
			reason.Answer = Unknown
			reason.MayBeSupplied = true
		}
	}
	return verdict
}

// contestedTaints returns the class's taints that Kuberhealthy's daemonset check may not tolerate. It keeps one
// toleration for each taint value, for whichever key it meets first (findAllUniqueTolerations).
func (p *Pod) contestedTaints(class *fleet.Class) Verdict {
	if p.Discovery == nil {
		return nil
	}
	var verdict Verdict
	for _, taint := range class.Lasting {
		if !p.Discovery.Tolerates(taint) {
			continue
		}
		if rival, found := p.rivalOf(taint); found {
			verdict = append(verdict, Reason{Check: LastingTaint, Answer: Unknown, Taint: taint, Detail: rival.ToString()})
		}
	}
	return verdict
}

// rivalOf returns another taint of the cluster with the same value.
func (p *Pod) rivalOf(taint corev1.Taint) (corev1.Taint, bool) {
	for _, class := range p.Cluster.Classes {
		for _, other := range class.Lasting {
			if other.Value == taint.Value && !other.MatchTaint(&taint) && p.Discovery.Tolerates(other) {
				return other, true
			}
		}
	}
	return corev1.Taint{}, false
}

// hardened returns the spec with each setting that the restricted level asks for, wherever that is not written.
func hardened(written *corev1.PodSpec) *corev1.PodSpec {
	spec := written.DeepCopy()
	if spec.SecurityContext == nil {
		spec.SecurityContext = &corev1.PodSecurityContext{}
	}
	if spec.SecurityContext.RunAsNonRoot == nil {
		spec.SecurityContext.RunAsNonRoot = new(true)
	}
	if spec.SecurityContext.SeccompProfile == nil {
		spec.SecurityContext.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
	}
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			harden(&containers[i])
		}
	}
	return spec
}

func harden(c *corev1.Container) {
	if c.SecurityContext == nil {
		c.SecurityContext = &corev1.SecurityContext{}
	}
	security := c.SecurityContext
	if security.AllowPrivilegeEscalation == nil {
		security.AllowPrivilegeEscalation = new(false)
	}
	if security.Capabilities == nil {
		security.Capabilities = &corev1.Capabilities{}
	}
	if !slices.Contains(security.Capabilities.Drop, "ALL") {
		security.Capabilities.Drop = append(security.Capabilities.Drop, "ALL")
	}
}

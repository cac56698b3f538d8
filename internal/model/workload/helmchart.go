package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// Labels and taints that several packages name.
const (
	ControlPlaneRole   = "node-role.kubernetes.io/control-plane"
	UninitializedTaint = "node.cloudprovider.kubernetes.io/uninitialized"
)

// helmChartLabel names the HelmChart on its Job and the Job's pods.
const helmChartLabel = "helmcharts.helm.cattle.io/chart"

// installJob mirrors k3s-io/helm-controller v0.17, pkg/controllers/chart.
func installJob(o *object.Object, chart *object.HelmChart) []*Workload {
	if _, unmanaged := o.Annotations["helmcharts.helm.cattle.io/unmanaged"]; unmanaged {
		return nil
	}
	if chart.Spec.Chart == "" && chart.Spec.ChartContent == "" {
		return nil
	}
	var job corev1.PodTemplateSpec
	job.Labels = map[string]string{helmChartLabel: o.Name}
	job.Spec = corev1.PodSpec{
		NodeSelector: map[string]string{corev1.LabelOSStable: "linux"},
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot:   ptr.To(true),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Containers: []corev1.Container{{
			Name:  "helm",
			Image: cmp.Or(chart.Spec.JobImage, "rancher/klipper-helm"),
			Env: []corev1.EnvVar{
				{Name: "NAME", Value: o.Name},
				{Name: "CHART", Value: chart.Spec.Chart},
				{Name: "REPO", Value: chart.Spec.Repo},
			},
			SecurityContext: &corev1.SecurityContext{
				AllowPrivilegeEscalation: ptr.To(false),
				Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			},
		}},
	}
	var securityField field.Path
	if own := chart.Spec.SecurityContext; own != nil {
		job.Spec.Containers[0].SecurityContext = own
		securityField = field.Path{"spec", "securityContext"}
	}
	if own := chart.Spec.PodSecurityContext; own != nil {
		job.Spec.SecurityContext = own
		securityField = field.Path{"spec", "podSecurityContext"}
	}
	if chart.Spec.Bootstrap {
		// The host network is refused, whatever the security contexts say.
		securityField = nil
		job.Spec.HostNetwork = true
		job.Spec.NodeSelector[ControlPlaneRole] = "true"
		job.Spec.Tolerations = BootstrapTolerations()
	}
	w := newWorkload(o, OneOff, job, "", nil)
	w.Role = InstallJob
	w.Part = "install Job"
	w.SecurityField = securityField
	return []*Workload{w}
}

// BootstrapTolerations are all that bootstrap: true gives a HelmChart's Job.
func BootstrapTolerations() []corev1.Toleration {
	const exists = corev1.TolerationOpExists
	return []corev1.Toleration{
		{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule},
		{Key: corev1.TaintNodeNetworkUnavailable, Effect: corev1.TaintEffectNoSchedule},
		{Key: UninitializedTaint, Value: "true", Effect: corev1.TaintEffectNoSchedule},
		{Key: "CriticalAddonsOnly", Operator: exists},
		{Key: "node-role.kubernetes.io/etcd", Operator: exists, Effect: corev1.TaintEffectNoExecute},
		{Key: ControlPlaneRole, Operator: exists, Effect: corev1.TaintEffectNoSchedule},
	}
}

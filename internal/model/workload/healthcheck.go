package workload

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/kuberhealthy"
)

// checkedDaemons returns the DaemonSet that a checker pod creates, if it runs the daemonset check.
func checkedDaemons(checker *Workload) []*Workload {
	for i := range checker.Spec.Containers {
		spec := &checker.Spec.Containers[i]
		if !IsDaemonSetCheck(spec.Image) {
			continue
		}
		check := &Container{Container: spec, Field: checker.SpecPath.At("containers", i), Vars: literalEnv(spec)}
		return []*Workload{checkedDaemon(checker, check)}
	}
	return nil
}

// checkedDaemon returns the DaemonSet that the daemonset check builds from its variables.
func checkedDaemon(checker *Workload, check *Container) *Workload {
	const defaultUser = 1000
	env := check.Vars
	user := cmp.Or(ptr.Deref(checker.Security().RunAsUser, 0), defaultUser)
	// A bad entry makes the check itself fail, which it reports.
	tolerations, _ := kuberhealthy.ParseTolerations(env["TOLERATIONS"])
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		NodeSelector:    kuberhealthy.ParseNodeSelector(env["NODE_SELECTOR"]),
		Tolerations:     tolerations,
		SecurityContext: &corev1.PodSecurityContext{RunAsUser: &user},
		Containers: []corev1.Container{{
			Name:  "sleep",
			Image: cmp.Or(env["PAUSE_CONTAINER_IMAGE"], kuberhealthy.PauseImage),
		}},
	}}

	daemon := newWorkload(checker.Owner, PerNode, template, "", nil)
	daemon.Role = CheckedDaemon
	daemon.Part = "DaemonSet"
	daemon.UnknownFields = nil
	steeredBy := []string{"TOLERATIONS", "NODE_SELECTOR"}
	daemon.Creator = checker
	daemon.CreatorContainer = check
	daemon.Pod.Namespace = cmp.Or(env["POD_NAMESPACE"], checker.Owner.Namespace)
	if env["TOLERATIONS"] == "" {
		except, _ := kuberhealthy.ParseTaints(env["ALLOWED_TAINTS"])
		daemon.Discovery = &Discovery{Except: except}
		steeredBy = append(steeredBy, "ALLOWED_TAINTS")
	}
	daemon.Unknown.Scheduling = slices.ContainsFunc(steeredBy, check.IsUnknown)
	return daemon
}

// IsDaemonSetCheck reports whether the image is Kuberhealthy's own daemonset check.
func IsDaemonSetCheck(image string) bool {
	return strings.HasSuffix(facts.Repository(image), "daemonset-check")
}

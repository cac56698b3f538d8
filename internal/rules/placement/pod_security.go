package placement

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/rules/rule"
)

// PodSecurity finds pods that their namespace does not admit.
var PodSecurity = rule.Rule{
	Name:    "placement/pod-security",
	Summary: "The namespace's Pod Security level refuses the pod.",
	Page: `Pod Security is enforced on pods only, so the workload applies cleanly and never has any. The level
comes from the Namespace in the inputs or the target, or else from the platform: Talos enforces
baseline outside kube-system. The checks are Kubernetes' own.

For a node agent that needs its privileges, label its namespace:

    pod-security.kubernetes.io/enforce: privileged

It is a warning when the level is the platform's default and the Namespace is not seen. Of a pod that an
operator completes, only what is written counts, since the operator may set the rest.`,
	Check: rule.EachPod(checkPodSecurity),
}

func checkPodSecurity(_ *rule.Model, pod *placement.Pod) []rule.Finding {
	reasons := pod.Admission().Only(placement.PodSecurity)
	if len(reasons) == 0 || len(pod.Targets()) == 0 {
		return nil
	}
	reason := reasons[0]
	if reason.MayBeSupplied {
		return nil
	}
	certain := reason.Answer == placement.No
	message := fmt.Sprintf("the pods of %s are refused: namespace %s enforces Pod Security level %s",
		pod.Title(), pod.Pod.Namespace, reason.Subject)
	if !certain {
		message = fmt.Sprintf("the pods of %s may be refused: namespace %s by default enforces Pod Security level %s",
			pod.Title(), pod.Pod.Namespace, reason.Subject)
	}
	finding := rule.OnPod(pod, rule.ErrorIf(certain && len(pod.Placed) == 0), reason.Field, message)
	if pod.SecurityField != nil {
		finding.Field = pod.SecurityField
	}
	if pod.SpecPath != nil && slices.Equal(finding.Field, pod.Field()) {
		finding.Culprit = forbiddenCapability(pod, reason.Detail)
	}
	finding.Notes = []string{"it forbids " + reason.Detail}
	finding.From = []facts.Evidence{reason.From}
	finding.Help = "drop what the level forbids, or give the namespace a lower pod-security.kubernetes.io/enforce label"
	finding.AddReasons(pod, reason)
	return []rule.Finding{finding}
}

// forbiddenCapability returns the field of the first added capability that the refusal names, if there is one.
func forbiddenCapability(pod *placement.Pod, refusal string) field.Path {
	for _, c := range pod.Containers {
		capabilities := c.Security().Capabilities
		if capabilities == nil {
			continue
		}
		for i, capability := range capabilities.Add {
			if strings.Contains(refusal, strconv.Quote(string(capability))) {
				return c.Field.To("securityContext", "capabilities").At("add", i)
			}
		}
	}
	return nil
}

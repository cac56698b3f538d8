package flux

import (
	"regexp"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/model/object"
)

var (
	kustomizeController = object.Ref{Group: "apps", Kind: "Deployment", Namespace: "flux-system", Name: "kustomize-controller"}

	// strictSince is the version that turned the feature gate on by default.
	strictSince = version.MajorMinor(1, 9)
	strictGate  = regexp.MustCompile(`StrictPostBuildSubstitutions=(\w+)`)
	imageTag    = regexp.MustCompile(`/kustomize-controller:(v?[\d.]+)`)
)

// refusesUnsetVariables reads the cluster's kustomize-controller, which flux bootstrap keeps in Git.
func refusesUnsetVariables(scope *gitops.Scope) (refuses, known bool) {
	controller, found := scope.Find(kustomizeController)
	if !found {
		return false, false
	}
	deployment, ok := controller.Object.Body.(*appsv1.Deployment)
	if !ok {
		return false, false
	}
	for _, container := range deployment.Spec.Template.Spec.Containers {
		if gates := strictGate.FindAllStringSubmatch(strings.Join(container.Args, " "), -1); gates != nil {
			isOn, err := strconv.ParseBool(gates[len(gates)-1][1])
			return isOn, err == nil
		}
		if tag := imageTag.FindStringSubmatch(container.Image); tag != nil {
			running, err := version.ParseGeneric(tag[1])
			return err == nil && running.AtLeast(strictSince), err == nil
		}
	}
	return false, false
}

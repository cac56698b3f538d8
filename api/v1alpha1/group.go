// Package v1alpha1 holds nodefit's custom resources.
// +kubebuilder:object:generate=true
// +groupName=nodefit.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is nodefit.dev/v1alpha1.
var GroupVersion = schema.GroupVersion{Group: "nodefit.dev", Version: "v1alpha1"}

// ConditionReady is true while the operator is doing what a resource asks. When false, its message says why not.
const ConditionReady = "Ready"

// AddToScheme registers the resources.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &NodeGate{}, &NodeGateList{}, &VolumePool{}, &VolumePoolList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

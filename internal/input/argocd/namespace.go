package argocd

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

// addNamespace adds the Namespace that CreateNamespace labels, since Pod Security admission reads those labels.
// With no labels to set, an existing namespace keeps its own, so nothing is known of it.
func (a *application) addNamespace() {
	name := a.spec.Destination.Namespace
	managed := a.spec.SyncPolicy.ManagedNamespaceMetadata
	if name == "" || len(managed.Labels) == 0 {
		return
	}
	if !slices.Contains(a.spec.SyncPolicy.SyncOptions, "CreateNamespace=true") {
		return
	}
	// A manifest of the Application's own takes the place of managedNamespaceMetadata.
	if a.installs(object.Ref{Kind: "Namespace", Name: name}) {
		return
	}
	in := a.newInstall(install.File, a.scope.Owner.Object.Origin.File)
	content := newDerived(in)
	namespace, err := content.decode(encodeJSON(metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: corev1.SchemeGroupVersion.String(), Kind: "Namespace"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: managed.Labels, Annotations: managed.Annotations},
	}))
	if err != nil {
		in.Fail(gap.Malformed, err, helpCorrect)
		return
	}
	content.add(namespace, managedNamespace{spec: a.scope.Owner.To("spec")})
}

func (a *application) installs(ref object.Ref) bool {
	return slices.ContainsFunc(a.scope.Installs(), func(in *install.Install) bool {
		return slices.ContainsFunc(in.Objects(), func(o *object.Object) bool { return o.Ref == ref })
	})
}

// managedNamespace is the recipe of such a Namespace.
type managedNamespace struct {
	spec install.Field
}

func (m managedNamespace) originOf(path field.Path) origin {
	if path.HasPrefix(field.Path{"metadata", "labels"}) || path.HasPrefix(field.Path{"metadata", "annotations"}) {
		return origin{Field: m.spec.To("syncPolicy", "managedNamespaceMetadata").To(path[1:]...)}
	}
	return origin{
		Field:    m.spec.To("destination", "namespace"),
		readOnly: "Argo CD sets only the labels and annotations of a namespace that it creates",
	}
}

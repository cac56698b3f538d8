package fleet

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/model/workload"
)

const (
	sccGroup    = "security.openshift.io"
	sccResource = "securitycontextconstraints"
	// sccRolePrefix starts the name of the ClusterRole that OpenShift has for each SCC.
	sccRolePrefix = "system:openshift:scc:"
	clusterAdmin  = "cluster-admin"
	// openShiftRBACGroup holds OpenShift's older forms of the RBAC kinds.
	openShiftRBACGroup = "authorization.openshift.io"
)

var (
	kindSCC = schema.GroupKind{Group: sccGroup, Kind: "SecurityContextConstraints"}

	roleKinds = []schema.GroupKind{
		{Group: rbacv1.GroupName, Kind: "Role"},
		{Group: rbacv1.GroupName, Kind: "ClusterRole"},
		{Group: openShiftRBACGroup, Kind: "Role"},
		{Group: openShiftRBACGroup, Kind: "ClusterRole"},
	}
	bindingKinds = []schema.GroupKind{
		{Group: rbacv1.GroupName, Kind: "RoleBinding"},
		{Group: rbacv1.GroupName, Kind: "ClusterRoleBinding"},
		{Group: openShiftRBACGroup, Kind: "RoleBinding"},
		{Group: openShiftRBACGroup, Kind: "ClusterRoleBinding"},
	}
)

// EscapesSCC reports whether OpenShift's restricted SCC does not bind the pod: it is in a system
// namespace, it already runs, or the inputs grant its service account another SCC.
func (c *Cluster) EscapesSCC(w *workload.Workload) bool {
	namespace := w.Pod.Namespace
	if strings.HasPrefix(namespace, "openshift-") || strings.HasPrefix(namespace, "kube-") {
		return true
	}
	if len(w.Placed) > 0 {
		return true
	}
	// An operator's own service account may hold any SCC.
	accountIsUnknown := w.Unknown.Containers && w.Spec.ServiceAccountName == ""
	if accountIsUnknown || w.Unknown.Namespace {
		return true
	}
	if c.sccHolders == nil {
		c.sccHolders = sccHolders(c.Inputs)
	}
	account := cmp.Or(w.Spec.ServiceAccountName, "default")
	return c.sccHolders[serviceAccountUser(namespace, account)] ||
		c.sccHolders["system:serviceaccounts:"+namespace] ||
		c.sccHolders["system:serviceaccounts"] ||
		c.sccHolders["system:authenticated"]
}

func serviceAccountUser(namespace, name string) string {
	return "system:serviceaccount:" + namespace + ":" + name
}

// sccHolders returns the users and groups that may use an SCC. Objects that do not decode grant nothing.
func sccHolders(objects []*object.Object) map[string]bool {
	roles := map[string]bool{}
	for _, o := range objects {
		if slices.Contains(roleKinds, o.GroupKind()) && roleGrantsSCC(o) {
			roles[o.Name] = true
		}
	}
	holders := map[string]bool{}
	for _, o := range objects {
		var names []string
		switch {
		case o.GroupKind() == kindSCC:
			names = listedHolders(o)
		case slices.Contains(bindingKinds, o.GroupKind()):
			names = boundHolders(o, roles)
		}
		for _, name := range names {
			holders[name] = true
		}
	}
	return holders
}

func roleGrantsSCC(o *object.Object) bool {
	// The text only spares most roles from being decoded: a match may be in a comment.
	if !mentions(o, sccResource) && !mentions(o, rbacv1.ResourceAll) {
		return false
	}
	role, err := object.Into[rbacv1.Role](o)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(role.Rules, ruleGrantsSCC)
}

func ruleGrantsSCC(rule rbacv1.PolicyRule) bool {
	return allows(rule.APIGroups, sccGroup) && allows(rule.Resources, sccResource) && allows(rule.Verbs, "use")
}

// allows reports whether a list of a policy rule has the name or the wildcard.
func allows(list []string, name string) bool {
	return slices.Contains(list, name) || slices.Contains(list, "*")
}

// listedHolders returns the users and groups that an SCC names itself.
func listedHolders(o *object.Object) []string {
	type constraints struct {
		Users  []string `json:"users"`
		Groups []string `json:"groups"`
	}
	scc, err := object.Into[constraints](o)
	if err != nil {
		return nil
	}
	return slices.Concat(scc.Users, scc.Groups)
}

// boundHolders returns the subjects of a binding to one of the roles, or to a built-in role that grants an SCC.
func boundHolders(o *object.Object, roles map[string]bool) []string {
	if len(roles) == 0 && !mentions(o, clusterAdmin) && !mentions(o, sccRolePrefix) {
		return nil
	}
	binding, err := object.Into[rbacv1.RoleBinding](o)
	if err != nil {
		return nil
	}
	role := binding.RoleRef.Name
	builtIn := role == clusterAdmin || strings.HasPrefix(role, sccRolePrefix)
	if !builtIn && !roles[role] {
		return nil
	}
	var names []string
	for _, subject := range binding.Subjects {
		name := subject.Name
		if subject.Kind == rbacv1.ServiceAccountKind {
			name = serviceAccountUser(cmp.Or(subject.Namespace, o.Namespace, "default"), name)
		}
		names = append(names, name)
	}
	return names
}

func mentions(o *object.Object, text string) bool {
	return bytes.Contains(o.Origin.Text, []byte(text))
}

package argocd

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

const (
	argoHookKey = "argocd.argoproj.io/hook"
	helmHookKey = "helm.sh/hook"
)

// The hooks that Argo CD runs, from gitops-engine/pkg/sync/hook and controller/hook.go.
var (
	argoHooks = []string{"PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete"}
	helmHooks = []string{"pre-install", "pre-upgrade", "post-install", "post-upgrade", "pre-delete", "post-delete"}
)

// dropUnapplied takes out the objects that a later one of the same name replaces, and the hooks that never run.
func (a *application) dropUnapplied(installs []*install.Install) {
	type holding struct {
		install *install.Install
		object  *object.Object
	}
	last := map[object.Ref]holding{}
	replaced := map[*object.Object]bool{}
	for _, in := range installs {
		for _, o := range in.Objects() {
			if earlier, found := last[a.keyOf(o)]; found && hasName(o) {
				replaced[earlier.object] = true
			}
			last[a.keyOf(o)] = holding{install: in, object: o}
		}
	}
	for _, in := range installs {
		isDropped := func(o *object.Object) bool {
			if replaced[o] || isIgnoredHook(o) {
				return true
			}
			// A chart that is rendered again, for more APIs, gives new objects.
			winner, found := last[a.keyOf(o)]
			return found && winner.install != in && hasName(o)
		}
		in.Drop(isDropped)
	}
}

// keyOf gives the destination's namespace to every object without one, since a kind's scope may be unknown.
func (a *application) keyOf(o *object.Object) object.Ref {
	key := o.Ref
	key.Namespace = cmp.Or(key.Namespace, a.spec.Destination.Namespace)
	return key
}

// hasName is false of an object with only a generateName, which equals no other.
func hasName(o *object.Object) bool { return metadataOf(o).Name != "" }

// isIgnoredHook is true of Skip, and of hooks that Argo CD has no phase for, such as Helm's tests.
func isIgnoredHook(o *object.Object) bool {
	annotations := hookAnnotations(o)
	argo, hasArgo := annotations[argoHookKey]
	helm, hasHelm := annotations[helmHookKey]
	switch {
	case listsAny(argo, argoHooks...):
		return false
	case listsAny(argo, "Skip"):
		return true
	case listsAny(helm, helmHooks...):
		return false
	case hasArgo:
		return true
	}
	return hasHelm && helm != "crd-install"
}

// isHelmTest is true of what helm template --skip-tests leaves out.
func isHelmTest(o *object.Object) bool {
	return listsAny(hookAnnotations(o)[helmHookKey], "test", "test-success")
}

func hookAnnotations(o *object.Object) map[string]string {
	if o.Body != nil {
		return o.Annotations
	}
	if !bytes.Contains(o.Origin.Text, []byte("/hook")) {
		return nil
	}
	return metadataOf(o).Annotations
}

func listsAny(list string, wanted ...string) bool {
	return slices.ContainsFunc(strings.Split(list, ","), func(item string) bool {
		return slices.Contains(wanted, strings.TrimSpace(item))
	})
}

// metadataOf returns as much of the metadata as is well formed.
func metadataOf(o *object.Object) metadata {
	type document struct {
		Metadata metadata `json:"metadata"`
	}
	data, _ := o.JSON() // it was decoded before
	doc, _ := decode.Value[document](data)
	return doc.Metadata
}

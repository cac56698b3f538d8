package flux

import (
	"strings"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

const hookAnnotation = "helm.sh/hook"

type testSpec struct {
	Enable  bool `json:"enable"`
	Filters []struct {
		Name    string `json:"name"`
		Exclude bool   `json:"exclude"`
	} `json:"filters"`
}

// isIdleHook is true of a hook that no action of the release runs.
func (s releaseSpec) isIdleHook(o *object.Object) bool {
	events, isHook := hookEvents(o)
	if !isHook {
		return false
	}
	for event := range strings.SplitSeq(events, ",") {
		if s.runsHook(strings.ToLower(strings.TrimSpace(event)), o.Name) {
			return false
		}
	}
	return true
}

func hookEvents(o *object.Object) (string, bool) {
	if !mentions(o, hookAnnotation) {
		return "", false
	}
	// Only the kinds that the rules read have their annotations decoded.
	data, _ := o.JSON() // it was decoded before
	body, _ := field.Decode(data)
	events, found := field.Get(body, field.Path{"metadata", "annotations", hookAnnotation})
	return textOf(events), found
}

func (s releaseSpec) runsHook(event, name string) bool {
	switch event {
	case "pre-install", "post-install":
		return !s.Install.DisableHooks
	case "pre-upgrade", "post-upgrade":
		return !s.Upgrade.DisableHooks
	case "pre-rollback", "post-rollback":
		return !s.Rollback.DisableHooks
	case "pre-delete", "post-delete":
		return !s.Uninstall.DisableHooks
	case "test", "test-success":
		return s.Test.runs(name)
	}
	return false
}

// runs applies the filters as helm test does: if any names a test to run, only the named ones run.
func (t testSpec) runs(name string) bool {
	var namesSome, isNamed bool
	for _, filter := range t.Filters {
		if filter.Exclude && filter.Name == name {
			return false
		}
		if !filter.Exclude {
			namesSome = true
			isNamed = isNamed || filter.Name == name
		}
	}
	if namesSome && !isNamed {
		return false
	}
	return t.Enable
}

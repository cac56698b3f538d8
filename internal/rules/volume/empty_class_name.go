package volume

import (
	"fmt"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/yamledit"
)

// EmptyClassName finds claims that turn provisioning off by accident.
var EmptyClassName = lint.Rule{
	Name:    "volume/empty-class-name",
	Summary: "A claim's storageClassName is the empty string, which turns provisioning off.",
	Page: `An absent name means the default class. An empty one means a volume made by hand with no class, and
charts often render it from a value left at "". The claim then stays Pending.

Quiet when a suitable volume is seen, or when the claim has volumeName or, where volumes are not
listed, a selector. With no target it is only a note.

Fix (unsafe): removes the field.`,
	Check: eachRequest(checkEmptyClassName),
}

func checkEmptyClassName(r *request) []lint.Finding {
	answer := r.unbound(fit.EmptyClassName)
	if answer == fit.Yes || answer == fit.Unknown && r.Spec.Selector != nil {
		return nil
	}
	finding := r.finding(lint.ErrorIf(answer == fit.No), "storageClassName",
		fmt.Sprintf("claim %s gets no new volume, because an empty storageClassName turns provisioning off, and no volume made by hand is seen to suit it", r.Name))
	if answer == fit.Unknown && r.model.Platform.Name == platform.Generic {
		finding.Severity = lint.Info
	}
	finding.Help, finding.Fix = "leave the field out to get the default class", r.change("use the default class", yamledit.Delete(r.Field.To("storageClassName")))
	return []lint.Finding{finding}
}

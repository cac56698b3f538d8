package volume

import (
	"fmt"
	"maps"
	"slices"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/words"
	"nodefit.dev/nodefit/internal/yamledit"
)

// NoDefaultClass finds claims that rely on a default that is not there.
var NoDefaultClass = lint.Rule{
	Name:    "volume/no-default-class",
	Summary: "A claim names no StorageClass, and the cluster has no default.",
	Page: `The claim and its pod stay Pending. EKS clusters made at 1.30 or later, EKS Auto Mode, kubeadm, RKE2,
k0s and Talos have no default class.

Name a class, or mark one with storageclass.kubernetes.io/is-default-class: "true".

Against a profile it is only a note, since most clusters get a default from an add-on.

Fix (unsafe): names the class, if the inputs bring exactly one.`,
	Check: eachRequest(checkNoDefaultClass),
}

func checkNoDefaultClass(r *request) []lint.Finding {
	m, answer := r.model, r.unbound(fit.NoDefaultClass)
	if answer == fit.Yes || answer == fit.Unknown && !m.Platform.Storage.NoDefault {
		return nil
	}
	finding := r.finding(lint.ErrorIf(m.Covers("PersistentVolume")), "storageClassName", fmt.Sprintf("claim %s stays Pending: it names no StorageClass, and none is the default", r.Name))
	if answer == fit.Unknown {
		finding.Severity, finding.Message = lint.Info, fmt.Sprintf("claim %s needs a default StorageClass, and the platform comes with none", r.Name)
		finding.From = append(finding.From, m.Platform.Storage.From)
	}
	finding.Cause, finding.Help = "no default", "name a class, or mark one as the default"
	known := slices.Sorted(maps.Keys(m.StorageClasses))
	if len(known) > 0 {
		finding.Notes = []string{"the target has " + words.Some(known, 6, "and")}
	}
	if own := slices.DeleteFunc(known, func(name string) bool { return !m.Checks(m.StorageClasses[name].Object) }); len(own) == 1 {
		finding.Fix = r.change("name StorageClass "+own[0], yamledit.Set(r.Field.To("storageClassName"), own[0]))
	}
	return []lint.Finding{finding}
}

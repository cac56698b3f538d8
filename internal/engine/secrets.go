package engine

import (
	"slices"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/lists"
	"nodefit.dev/nodefit/internal/text/redact"
)

// hideSecrets takes out of a finding's words what the installs that it is about have from Secrets.
func (f *Finding) hideSecrets(installs map[string]*install.Install) {
	objects := []*object.Object{f.Object}
	for _, w := range f.Affects {
		objects = append(objects, w.Owner)
	}
	var holders []*install.Install
	for _, o := range objects {
		if in := installs[o.Origin.Install]; in != nil && len(in.Secrets) > 0 {
			holders = append(holders, in)
		}
	}
	for _, in := range lists.Distinct(holders) {
		f.hideValues(in.Secrets)
	}
}

func (f *Finding) hideValues(secrets redact.Values) {
	f.Message = secrets.Hide(f.Message)
	f.Help = secrets.Hide(f.Help)
	f.Notes = slices.Clone(f.Notes)
	for i, note := range f.Notes {
		f.Notes[i] = secrets.Hide(note)
	}
	if f.Fix == nil {
		return
	}
	fix := *f.Fix
	fix.Title = secrets.Hide(fix.Title)
	fix.Unsafe = secrets.Hide(fix.Unsafe)
	fix.Then = secrets.Hide(fix.Then)
	f.Fix = &fix
}

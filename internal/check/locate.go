package check

import (
	"strings"

	"nodefit.dev/nodefit/internal/manifest"
	"nodefit.dev/nodefit/internal/source"
	"nodefit.dev/nodefit/internal/yamledit"
)

// Location is where a user would make the change.
type Location struct {
	File string
	yamledit.Spot
	// Rendered means that the spot is in the output of Helm or Kustomize, so its line is not one of File.
	Rendered bool
}

// Locate gives each finding its place in the inputs.
func (r *Result) Locate(inputs *source.Inputs) {
	files := sourceFiles{}
	for _, finding := range r.Findings {
		origin := finding.Object.Origin
		if origin.InCluster && origin.Rendered {
			finding.Location = Location{File: origin.File}
			continue
		}
		finding.Location = Location{File: origin.File, Spot: origin.Locate(finding.Field), Rendered: origin.Rendered}
		if inputs != nil && inputs.Kustomizations[origin.Install] != nil {
			files.locate(finding)
		}
	}
	if inputs != nil {
		r.PassedOver = inputs.PassedOver
	}
}

// sourceFiles holds the objects of the files that kustomizations are built from.
type sourceFiles map[string][]*manifest.Object

// locate moves a finding to its source file, unless a patch has changed the field since.
func (files sourceFiles) locate(finding *Finding) {
	built := finding.Location
	if _, read := files[built.File]; !read {
		text, _ := manifest.ReadFile(built.File) // without it, the finding stays in the built text
		files[built.File] = manifest.DecodeAll([]manifest.Origin{{File: built.File, Text: text.UTF8}}, "")[0].Objects
	}
	var base *manifest.Object
	for _, o := range files[built.File] {
		// Kustomize adds prefixes and suffixes to names.
		if o.Kind == finding.Object.Kind && strings.Contains(finding.Object.Name, o.Name) && (base == nil || len(o.Name) > len(base.Name)) {
			base = o
		}
	}
	if base == nil {
		return
	}
	if spot := base.Origin.Locate(finding.Field); spot.Exact == built.Exact && spot.Value == built.Value {
		finding.Location = Location{File: built.File, Spot: spot}
	}
}

package input

import (
	"maps"
	"regexp"
	"sync"

	"nodefit.dev/nodefit/internal/input/cluster"
	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/model/object"
)

// Bounds say what a folder's walk passes by in one environment. All of its requests share them.
type Bounds struct {
	// Named are the inputs of the command line, if it has any. A pattern's other matches are left out.
	Named files.Places
	// NotInputs are the facts and values files of all environments, and what only others install.
	NotInputs files.Places
	// OthersInputs are passed by, unless one of OwnInputs leads to them.
	OthersInputs files.Places
	OwnInputs    files.Places
	// Elsewhere are NotInputs and OthersInputs, with their paths as they were written.
	Elsewhere []files.Place
	// ClusterFiles are passed by, except for one that holds the manifest of a workload.
	ClusterFiles ClusterFiles
	// Followed, if set, returns Set.Followed of the config's environments. Those files are judged only as they are installed.
	Followed func() map[string]bool
}

// withBases adds the bases of the overlays that a walk passes by, which it would else take for installs of their own.
func (b Bounds) withBases(graph *kustomize.Graph) Bounds {
	walked := b.Named
	if len(walked) == 0 {
		walked = b.OwnInputs
	}
	notInputs := files.Places{}
	others := files.Places{}
	for _, place := range b.Elsewhere {
		if !walked.HoldPlace(place) {
			continue
		}
		if b.OwnInputs.HoldPlace(place) {
			claim(notInputs, graph.Uses(place.Path))
		} else {
			claim(others, graph.Uses(place.Path))
		}
	}
	maps.Copy(notInputs, b.NotInputs)
	maps.Copy(others, b.OthersInputs)
	b.NotInputs = notInputs
	b.OthersInputs = others
	return b
}

// isAskedFor is false for what lies outside the command line's inputs.
func (b Bounds) isAskedFor(path string) bool {
	return len(b.Named) == 0 || b.Named.Hold(path)
}

// passesBy takes the path by which the walk came to a file or folder.
func (b Bounds) passesBy(path string) bool {
	identity := files.Identity(path)
	if b.NotInputs[identity] {
		return true
	}
	if b.OthersInputs[identity] && !b.OwnInputs.LeadTo(path) {
		return true
	}
	isInput := b.ClusterFiles[identity]
	return isInput != nil && !isInput()
}

// ClusterFiles say, by identity, whether each is an input too. A dump is large, so it is read only if a walk meets it, and once.
type ClusterFiles map[string]func() bool

// Add reads none of the files yet.
func (c ClusterFiles) Add(paths ...string) {
	for _, path := range paths {
		c[files.Identity(path)] = sync.OnceValue(func() bool { return holdsWorkloadManifest(path) })
	}
}

// resourceVersion matches the field with a value, as the API server sets it, and not its name in a CRD's schema.
var resourceVersion = regexp.MustCompile(`resourceVersion"?: *["']?\d`)

// holdsWorkloadManifest is false for what a cluster printed, whose workloads run already.
func holdsWorkloadManifest(path string) bool {
	text, err := decode.ReadFile(path)
	if err != nil {
		return false
	}
	isPrinted := resourceVersion.Match(text.UTF8) || cluster.IsSnapshot(object.Origin{Text: text.UTF8})
	return !isPrinted && files.HoldsWorkload(text.UTF8)
}

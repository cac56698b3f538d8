// Package follow finds all that the objects of some inputs install, through any depth of Kustomizations,
// Applications and releases, and sorts it into clusters.
package follow

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/input/argocd"
	"nodefit.dev/nodefit/internal/input/flux"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/k3s"
	"nodefit.dev/nodefit/internal/input/parallel"
	"nodefit.dev/nodefit/internal/model/object"
)

var followers = sync.OnceValue(func() map[schema.GroupKind]gitops.Follower {
	all := map[schema.GroupKind]gitops.Follower{}
	maps.Copy(all, flux.Followers())
	maps.Copy(all, argocd.Followers())
	maps.Copy(all, k3s.Followers())
	return all
})

// IsOwner reports whether the object installs something that can be followed.
func IsOwner(o *object.Object) bool { return followers()[o.GroupKind()] != nil }

// isRelease is true of an owner that installs one chart. It is no entry point, and seldom gives what others look up.
func isRelease(o *object.Object) bool {
	return o.Kind == "HelmRelease" || o.Kind == "HelmChart" || o.Kind == "HelmChartConfig"
}

// HasOwners reports whether any of the install's objects installs something.
func HasOwners(in *install.Install) bool { return slices.ContainsFunc(in.Objects(), IsOwner) }

// Input is an install that the user's inputs led to directly.
type Input struct {
	*install.Install
	Settings gitops.Settings
	// NamedFolder is the folder in which it was found, if any.
	NamedFolder string
	// Identity is that of the file that makes it an install: itself, its kustomization file or its Chart.yaml.
	Identity string
	// Declared means that the user installs it so, even if an object also does.
	Declared bool
	// Excludes reports whether the user leaves a path out.
	Excludes func(path string) bool
}

// Follower follows each object once, however many clusters have it. The zero value is ready for use.
type Follower struct {
	checkouts gitops.Checkouts
	// outcomes has several for an object that finds different things in different clusters.
	outcomes map[outcomeKey][]*outcome
	serial   int
	// generation counts the calls of Forget.
	generation int
}

type outcomeKey struct {
	owner *object.Object
	// settings stands for the settings that change what is rendered.
	settings string
}

// outcome is what following one object gave.
type outcome struct {
	installs []*install.Install
	// reads are the identities of the user's files that it rests on.
	reads   []string
	notices []string
	// questions are what it asked about other objects.
	questions  *questions
	generation int
}

// Forget drops all that was read from some files, by their identities.
func (f *Follower) Forget(changed map[string]bool) {
	f.generation++
	isStale := func(o *outcome) bool {
		return slices.ContainsFunc(o.reads, func(identity string) bool { return changed[identity] })
	}
	for key, outcomes := range f.outcomes {
		f.outcomes[key] = slices.DeleteFunc(outcomes, isStale)
	}
}

// downloads is how many objects are followed at once. Most of them wait for the network or for their turn to render.
const downloads = 16

// resolve gives each node its outcome. The objects must not change meanwhile.
func (f *Follower) resolve(nodes []*node, known *objects) {
	var unknown []*node
	var scopes []*gitops.Scope
	for _, n := range nodes {
		n.outcome = f.recall(n, known)
		if n.outcome == nil {
			unknown = append(unknown, n)
			scopes = append(scopes, f.newScope(n, &questions{view: known.seenFrom(n)}))
		}
	}
	outcomes := parallel.MapOn(downloads, scopes, follow)
	if f.outcomes == nil {
		f.outcomes = map[outcomeKey][]*outcome{}
	}
	for i, n := range unknown {
		n.outcome = outcomes[i]
		n.outcome.generation = f.generation
		f.outcomes[n.key()] = append(f.outcomes[n.key()], n.outcome)
	}
}

func (f *Follower) recall(n *node, known *objects) *outcome {
	for _, earlier := range f.outcomes[n.key()] {
		if f.holds(earlier, known.seenFrom(n)) {
			return earlier
		}
	}
	return nil
}

// holds reports whether an outcome would be the same among other objects.
// Once files have changed, an equal object will not do, since its lines may have moved.
func (f *Follower) holds(o *outcome, other view) bool {
	return o.questions.haveSameAnswers(other, o.generation == f.generation)
}

func (f *Follower) newScope(n *node, asked *questions) *gitops.Scope {
	f.serial++
	settings := n.input.Settings
	settings.Helm.OtherCRDs = asked.listCRDs
	return &gitops.Scope{
		Owner:       n.owner,
		Settings:    settings,
		Objects:     asked,
		Checkouts:   &f.checkouts,
		NamedFolder: n.input.NamedFolder,
		Serial:      f.serial,
	}
}

func follow(scope *gitops.Scope) *outcome {
	followers()[scope.Owner.Object.GroupKind()](scope)
	scope.ReportAbsent()
	result := outcomeOf(scope)
	result.questions = scope.Objects.(*questions)
	// The answers are kept, but not the cluster that gave them.
	result.questions.view = view{}
	return result
}

func outcomeOf(scope *gitops.Scope) *outcome {
	result := &outcome{installs: scope.Installs(), reads: scope.Reads(), notices: scope.Notices()}
	for _, in := range result.installs {
		in.Destination = cmp.Or(in.Destination, in.Parent.Destination)
	}
	// One install is enough to tell fix that an edit of these files would reach further.
	if len(result.installs) > 0 {
		result.installs[0].Reads = slices.Concat(result.installs[0].Reads, result.reads)
	}
	return result
}

// isBuilt is false if a folder did not build. Its files are then better judged on their own than not at all.
func (o *outcome) isBuilt() bool {
	return !slices.ContainsFunc(o.installs, func(in *install.Install) bool {
		return in.Source.Kind == install.Kustomization && in.Content == nil
	})
}

// Package gitops is what the readers of Flux, Argo CD and k3s objects share: other objects, sources and new installs.
package gitops

import (
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

// Follower reads what the scope's owner installs, into installs from NewInstall. What it cannot read becomes their gaps.
// Many run at once. One runs again if an object that it asked for turns up later, so it keeps no state.
type Follower func(*Scope)

// Settings are the user's, and the same for every object of a request.
type Settings struct {
	// Helm has the cluster's capabilities and the cache, and no values.
	Helm        helm.Options
	AllowRemote bool
	Drafts      install.Drafts
}

// Objects are those of one cluster.
type Objects interface {
	Find(ref object.Ref) (install.Field, bool)
	List(kind schema.GroupKind) []install.Field
}

// Scope is one object that installs something, in its cluster.
type Scope struct {
	// Owner is the whole object.
	Owner install.Field
	Settings
	// Objects are those of the cluster that runs the controller, as their own installs apply them.
	Objects
	Checkouts *Checkouts
	// NamedFolder is the folder that the user named, if one holds the input that led to the owner.
	NamedFolder string
	// Serial tells this scope's installs from those of any other.
	Serial int

	mutex    sync.Mutex
	installs []*install.Install
	reads    []string
	notices  []string
	// absent holds the errors of Watch, by their message.
	absent map[string]error
}

// NewInstall adds an install of the owner's. The caller sets its namespace, and fills in its content or its gaps.
func (s *Scope) NewInstall(kind install.Kind, path string) *install.Install {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	in := &install.Install{
		ID:     fmt.Sprintf("%s#%d.%d", s.Owner.Object.Long(), s.Serial, len(s.installs)),
		Source: install.Source{Kind: kind, Path: path},
		Parent: s.Owner.Install,
		Owner:  &s.Owner,
		Drafts: s.Drafts,
	}
	s.installs = append(s.installs, in)
	return in
}

// Fail adds an install that is only a gap on the owner. A gap.Error overrides the kind and the help.
func (s *Scope) Fail(kind gap.Kind, err error, help string) {
	s.NewInstall(install.File, s.Owner.Object.Origin.File).Fail(kind, err, help)
}

// Installs returns what the follower has added.
func (s *Scope) Installs() []*install.Install { return s.installs }

// Reads returns the identities of the user's files that were read through the scope's trees.
func (s *Scope) Reads() []string { return s.reads }

// Notices returns what the user should know of the guesses that were made.
func (s *Scope) Notices() []string { return s.notices }

func (s *Scope) noteRead(identity string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.reads = append(s.reads, identity)
}

func (s *Scope) notice(text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.notices = append(s.notices, text)
}

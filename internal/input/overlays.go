package input

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/words"
)

// Alternative is installs that are applied together.
type Alternative struct {
	// Name is that of the overlays' or the entry point's folders, such as prod. It is empty if there is only one.
	Name string
	// SoleName is what reports call a cluster that has no Name.
	SoleName string
	// Paths are those folders. --env takes them too.
	Paths    []string
	Installs []*install.Install
}

// IsCalled reports whether --env would pick the alternative by that name.
func (a Alternative) IsCalled(name string) bool {
	return name != "" && slices.Contains(slices.Concat(a.Paths, []string{a.Name}), name)
}

// isLike allows for a cluster that has no name, because it was read alone.
func (a Alternative) isLike(other Alternative) bool {
	if other.Name == "" {
		return other.IsCalled(a.Name)
	}
	return a.Name == other.Name
}

// kustomization is one that was built from the inputs, and so may be an overlay.
type kustomization struct {
	*install.Install
	// bases are the identities of all the files and folders that it builds on.
	bases    []string
	declared bool
}

// family is the kustomizations that build on one file or folder, in the order of the inputs.
type family []*kustomization

// split fills in the alternatives, since no cluster gets two overlays of one base.
// Overlays in folders of the same name go together, and all other installs go with each alternative.
func (s *Set) split(built []*kustomization) {
	names, rivals := s.overlayNames(built)
	if len(names) == 0 {
		s.Alternatives = []Alternative{{Installs: s.Installs}}
		return
	}

	byName := map[string]*Alternative{}
	var all []*Alternative
	for _, k := range built {
		name, isOverlay := names[k.Install]
		if !isOverlay {
			continue
		}
		if byName[name] == nil {
			byName[name] = &Alternative{Name: name}
			all = append(all, byName[name])
		}
		byName[name].Paths = append(byName[name].Paths, k.Source.Path)
	}
	for _, in := range s.Installs {
		owners := all
		if name, isOverlay := names[in.Root()]; isOverlay {
			owners = []*Alternative{byName[name]}
		}
		for _, a := range owners {
			a.Installs = append(a.Installs, in)
		}
	}
	for _, a := range all {
		s.Alternatives = append(s.Alternatives, *a)
	}
	s.noteUnpaired(rivals, names)
}

// overlayNames returns the alternative of each overlay, and the overlays of each base.
func (s *Set) overlayNames(built []*kustomization) (map[*install.Install]string, []family) {
	rivals, neighbours := s.families(built)
	names := nameOverlays(rivals)
	joinByName(names, neighbours)
	return names, rivals
}

// families sorts the kustomizations that share something into rivals, which are versions of one thing,
// and neighbours, which only share something like a ServiceAccount and may well be installed together.
func (s *Set) families(built []*kustomization) (rivals, neighbours []family) {
	users := map[string]family{}
	for _, k := range built {
		for _, base := range k.bases {
			users[base] = append(users[base], k)
		}
	}
	podFiles := s.podFiles()
	// Most bases have many files with the same users.
	seen := map[string]bool{}
	for _, base := range slices.Sorted(maps.Keys(users)) {
		f := users[base]
		switch {
		case len(f) < 2:
		case podFiles[base]:
			rivals = append(rivals, f)
		case !seen[f.key()]:
			seen[f.key()] = true
			neighbours = append(neighbours, f)
			rivals = append(rivals, f.overwriters()...)
		}
	}
	return slices.DeleteFunc(rivals, family.isDeclared), neighbours
}

// isDeclared reports whether the user has said that all of them are installed.
func (f family) isDeclared() bool {
	return !slices.ContainsFunc(f, func(k *kustomization) bool { return !k.declared })
}

// podFiles returns the identities of the files whose objects bring pods.
func (s *Set) podFiles() map[string]bool {
	paths := map[string]bool{}
	for _, in := range s.Installs {
		if in.Root().Source.Kind != install.Kustomization {
			continue
		}
		for _, o := range in.Objects() {
			if o.BringsPods() {
				paths[o.Origin.File] = true
			}
		}
	}
	identities := map[string]bool{}
	for path := range paths {
		identities[files.Identity(path)] = true
	}
	return identities
}

func (f family) key() string {
	var ids []string
	for _, k := range f {
		ids = append(ids, k.ID)
	}
	return strings.Join(ids, "\x00")
}

// overwriters returns, for each workload or class or claim that members have in different versions, those members.
// Labels that differ on a shared Namespace or ServiceAccount say nothing.
func (f family) overwriters() []family {
	var refs []object.Ref
	members := map[object.Ref]family{}
	firstText := map[object.Ref][]byte{}
	differs := map[object.Ref]bool{}
	for _, k := range f {
		for _, o := range k.Objects() {
			_, isNamespace := o.Body.(*corev1.Namespace)
			matters := o.Body != nil || o.HoldsPods
			if !matters || isNamespace {
				continue
			}
			ref := o.Ref
			if o.BringsPods() {
				ref.Namespace = ""
			}
			known := members[ref]
			if known == nil {
				refs = append(refs, ref)
				firstText[ref] = o.Origin.Text
			} else if known[len(known)-1] == k {
				continue
			}
			members[ref] = append(known, k)
			differs[ref] = differs[ref] || !bytes.Equal(firstText[ref], o.Origin.Text)
		}
	}
	var families []family
	for _, ref := range refs {
		if differs[ref] {
			families = append(families, members[ref])
		}
	}
	return families
}

// nameOverlays gives each overlay the shortest end of its path that none of its rivals has.
func nameOverlays(rivals []family) map[*install.Install]string {
	folders := map[*install.Install][]string{}
	depths := map[*install.Install]int{}
	for _, k := range slices.Concat(rivals...) {
		if folders[k.Install] == nil {
			folders[k.Install] = strings.Split(filepath.ToSlash(files.Identity(k.Source.Path)), "/")
			depths[k.Install] = 1
		}
	}
	for {
		names := map[*install.Install]string{}
		for overlay, path := range folders {
			names[overlay] = strings.Join(path[max(len(path)-depths[overlay], 0):], "/")
		}
		lengthened := false
		for overlay := range withSameName(rivals, names) {
			// One folder can be declared twice, and is then installed twice.
			if depths[overlay] < len(folders[overlay]) {
				depths[overlay]++
				lengthened = true
			}
		}
		if !lengthened {
			return names
		}
	}
}

func withSameName(rivals []family, names map[*install.Install]string) map[*install.Install]bool {
	clashing := map[*install.Install]bool{}
	for _, f := range rivals {
		last := map[string]*install.Install{}
		for _, k := range f {
			name := names[k.Install]
			if other := last[name]; other != nil {
				clashing[k.Install] = true
				clashing[other] = true
			}
			last[name] = k.Install
		}
	}
	return clashing
}

// joinByName takes neighbours for overlays too, where their folder is named as an environment is.
func joinByName(names map[*install.Install]string, neighbours []family) {
	inUse := map[string]bool{}
	for _, name := range names {
		inUse[name] = true
	}
	for _, k := range slices.Concat(neighbours...) {
		_, isNamed := names[k.Install]
		if folder := filepath.Base(k.Source.Path); !isNamed && !k.declared && inUse[folder] {
			names[k.Install] = folder
		}
	}
}

// noteUnpaired says so when an alternative has no overlay of some base, since it is then judged without that base.
func (s *Set) noteUnpaired(rivals []family, names map[*install.Install]string) {
	i := slices.IndexFunc(rivals, func(f family) bool { return len(f) < len(s.Alternatives) })
	if i < 0 {
		return
	}
	present := map[string]bool{}
	var paths []string
	for _, k := range rivals[i] {
		present[names[k.Install]] = true
		paths = append(paths, k.Source.Path)
	}
	for _, a := range s.Alternatives {
		if !present[a.Name] {
			const format = "overlays are paired by the names of their folders, so %s is judged without %s; " +
				"environments in .nodefit.yaml says what is installed together"
			s.Notices = append(s.Notices, fmt.Sprintf(format, a.Name, words.Some(paths, 3, "or")))
			return
		}
	}
}

package cache

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/internal/input/cache/store"
)

// versionRange picks among versions as Helm does: the very same text, or else the highest that is in the range.
type versionRange struct {
	text string
	// constraints is nil if the text is no range.
	constraints *semver.Constraints
	// parse returns nil for a name that is no version.
	parse func(name string) *semver.Version
}

func newRange(text string, parse func(string) *semver.Version) versionRange {
	constraints, _ := semver.NewConstraint(cmp.Or(text, "*")) // such a text can still be a name
	return versionRange{text: text, constraints: constraints, parse: parse}
}

// chartVersion reads a version of an index, which Helm takes in any form.
func chartVersion(name string) *semver.Version {
	version, _ := semver.NewVersion(name)
	return version
}

// tagVersion wants all three numbers, as Flux does, so that a tag such as 20240101 is not the highest version.
func tagVersion(name string) *semver.Version {
	core, _, _ := strings.Cut(name, "-")
	core, _, _ = strings.Cut(core, "+")
	if strings.Count(core, ".") != 2 {
		return nil
	}
	return chartVersion(name)
}

// isExact reports whether the text is one whole version, which by convention is never published again.
func isExact(text string) bool { return tagVersion(text) != nil }

// matches returns the names that are in the range, best first.
func (r versionRange) matches(names []string) []string {
	versions := map[string]*semver.Version{}
	var found []string
	for _, name := range names {
		version := r.parse(name)
		if version != nil && r.constraints != nil && r.constraints.Check(version) {
			versions[name] = version
			found = append(found, name)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(versions[b].Compare(versions[a]), cmp.Compare(b, a)) })
	if r.text != "" && slices.Contains(names, r.text) {
		return slices.Insert(found, 0, r.text)
	}
	return found
}

// pick returns the best of the names.
func (r versionRange) pick(names []string) (string, error) {
	if found := r.matches(names); len(found) > 0 {
		return found[0], nil
	}
	if r.constraints == nil {
		return "", r.invalid()
	}
	reason := "no version matches " + cmp.Or(r.text, "*")
	if all := newRange(">=0.0.0-0", r.parse).matches(names); len(all) > 0 {
		reason += "; the highest is " + all[0]
	}
	return "", failure.New(failure.NotFound, "%s", reason)
}

func (r versionRange) invalid() error {
	return failure.New(failure.BadReference, "%q is neither a version nor a range", r.text)
}

// among returns a function that picks from the cached refs whose name is the prefix and their version.
func (r versionRange) among(prefix string) func([]store.Ref) []store.Ref {
	return func(refs []store.Ref) []store.Ref {
		byVersion := map[string]store.Ref{}
		var versions []string
		for _, ref := range refs {
			if ref.Name == prefix+ref.Version {
				byVersion[ref.Version] = ref
				versions = append(versions, ref.Version)
			}
		}
		var found []store.Ref
		for _, version := range r.matches(versions) {
			found = append(found, byVersion[version])
		}
		return found
	}
}

package flux

import (
	"cmp"
	"fmt"
	"strings"

	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

// maxDependencies bounds the search from one object, so that a long chain does not take quadratic time.
const maxDependencies = 64

// checkDependencies adds a gap if the owner waits for itself. Its objects are still judged.
func checkDependencies(scope *gitops.Scope) {
	search := &cycleSearch{scope: scope, start: scope.Owner.Object.Ref, seen: map[object.Ref]bool{}}
	search.start.Namespace = namespaceOf(scope.Owner)
	cycle := search.from(scope.Owner)
	if cycle == nil {
		return
	}
	names := append([]string{search.start.Name}, cycle...)
	err := fmt.Errorf("dependsOn forms a cycle (%s), so Flux never applies it", strings.Join(names, " > "))
	scope.Fail(gap.NotInstalled, err, "take one of the cycle's entries out of dependsOn")
}

type cycleSearch struct {
	scope *gitops.Scope
	start object.Ref
	seen  map[object.Ref]bool
}

// from returns the names on a way from an object back to the start, or nil if there is none.
func (c *cycleSearch) from(dependent install.Field) []string {
	type spec struct {
		DependsOn []reference `json:"dependsOn"`
	}
	decoded, _ := specOf[spec](dependent.Object) // the order is all that a malformed list hides
	for _, dependency := range decoded.DependsOn {
		ref := object.NewRef(c.start.GroupKind(), cmp.Or(dependency.Namespace, namespaceOf(dependent)), dependency.Name)
		if ref == c.start {
			return []string{ref.Name}
		}
		if c.seen[ref] || len(c.seen) >= maxDependencies {
			continue
		}
		c.seen[ref] = true
		next, found := c.scope.Find(ref)
		if !found {
			continue
		}
		if rest := c.from(next); rest != nil {
			return append([]string{ref.Name}, rest...)
		}
	}
	return nil
}

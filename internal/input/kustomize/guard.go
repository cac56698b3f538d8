package kustomize

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/render"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/redact"
)

var (
	// builtinURL finds an address in the configuration of a built-in transformer or generator.
	builtinURL     = regexp.MustCompile(`(?m)^\s*(?:-|(?:- )?\w*[pP]ath:)\s*["']?(?:[\w.-]+=)?(https?://\S+)`)
	builtinVersion = regexp.MustCompile(`apiVersion"?: *["']?builtin\b`)
)

// checkedYAML returns a file that Kustomize asks for, and that is no kustomization of the plan.
func (p *plan) checkedYAML(path string) ([]byte, error) {
	text, err := p.disk.readText(path)
	if err != nil {
		return nil, err
	}
	if hasFileName(path) && !fluxVersion.Match(text.UTF8) {
		return p.planLate(path)
	}
	return text.UTF8, p.checkConfiguration(p.disk.shown(path).Path, text.UTF8)
}

// planLate guards a kustomization that Kustomize has cloned, or one that makes the configuration of transformers.
func (p *plan) planLate(path string) ([]byte, error) {
	late := newPlan(p.install, p.spec, p.disk)
	late.late = true
	late.top = &layer{dir: filepath.Dir(path), name: filepath.Base(path), file: p.disk.shown(path)}
	if err := late.read(late.top); err != nil {
		return nil, err
	}
	err := late.add(late.top)
	for _, g := range late.gaps() {
		p.leaveOut(g)
	}
	return late.top.served, err
}

// checkConfiguration refuses a built-in transformer or generator that would have Kustomize fetch something.
func (p *plan) checkConfiguration(file string, text []byte) error {
	if p.spec.AllowRemote || !builtinVersion.Match(text) {
		return nil
	}
	match := builtinURL.FindSubmatch(text)
	if match == nil {
		return nil
	}
	return p.refuse(gap.Gap{
		Kind:    gap.NotFetched,
		File:    file,
		Message: redact.URL(string(match[1])) + " is remote",
		Help:    "pass --allow-remote, with no --fetch or --mirror, to fetch it; or keep a copy beside the kustomization",
	})
}

// refuse ends a build that cannot do without what is left out.
func (p *plan) refuse(g gap.Gap) error {
	p.leaveOut(g)
	return &object.Error{File: g.File, Cause: g.Message}
}

// checkOtherReferences looks at what a layer names besides resources and components.
// Those fields change the objects, which cannot be judged without them.
func (p *plan) checkOtherReferences(l *layer) error {
	var first error
	mapOtherReferences(l.built, func(written string) string {
		if first != nil {
			return written
		}
		if isInline(written) {
			text := []byte(written)
			first = cmp.Or(render.CheckAliases(l.file.Path, text), p.checkConfiguration(l.file.Path, text))
			return written
		}
		name, err := p.fetch(l, written)
		if err != nil {
			first = p.refuse(remoteGap(l, written, err))
			return written
		}
		first = p.checkInside(l, written)
		return name
	})
	for _, entry := range slices.Concat(l.built.Patches, l.built.PatchesJson6902) { //nolint:staticcheck // users' files still have it
		first = cmp.Or(first, render.CheckAliases(l.file.Path, []byte(entry.Patch)))
	}
	if first != nil {
		return first
	}
	return l.checkInlineMerges()
}

// checkInlineMerges keeps Kustomize from taking a bad patch for a file's name, and quoting it. It may be a Secret's.
func (l *layer) checkInlineMerges() error {
	for i, entry := range l.built.PatchesStrategicMerge { //nolint:staticcheck // users' files still have it
		if !isInline(string(entry)) {
			continue
		}
		if _, err := factory.SliceFromBytes([]byte(entry)); err != nil {
			return l.errorf("patchesStrategicMerge[%d] is not valid YAML with a kind and a name", i)
		}
	}
	return nil
}

// checkInside refuses a name that leaves its layer's tree. A kustomization on the real disk may name anything.
func (p *plan) checkInside(l *layer, name string) error {
	m, _, isMounted := p.disk.mountOf(l.dir)
	if !isMounted {
		return nil
	}
	if _, inside := files.Within(l.pathOf(name), m.root); !inside {
		return l.leadsOutside(name)
	}
	return nil
}

func (l *layer) leadsOutside(name string) error {
	return l.errorf("it names %s, which leads outside the repository", name)
}

// withoutPlugins keeps the generators or transformers that are built into Kustomize.
func (p *plan) withoutPlugins(l *layer, entries []string) []string {
	kept := entries[:0:0]
	for _, entry := range entries {
		configuration := p.configurations(l, "", entry).text
		if len(configuration) == 0 || builtinVersion.Match(configuration) {
			kept = append(kept, entry)
			continue
		}
		if isInline(entry) {
			entry = "an inline entry"
		}
		p.leaveOut(gap.Gap{
			Kind:    gap.OtherTool,
			File:    l.file.Path,
			Message: entry + " configures a Kustomize plugin, which nodefit does not run",
			Help:    "run: kustomize build --enable-alpha-plugins --enable-exec DIR | nodefit check -",
		})
	}
	return kept
}

// isInline reports whether an entry is YAML itself, and no name of a file or a folder.
func isInline(entry string) bool { return strings.Contains(entry, "\n") }

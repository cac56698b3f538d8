package kustomize

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
)

// The errors of Kustomize's that say that a step has no object to work on.
var (
	unmatchedPatch     = regexp.MustCompile(`no matches for Id \S+; failed to find unique target for patch`)
	unmatchedReplicas  = regexp.MustCompile(`resource with name (\S+) does not match`)
	unmatchedGenerator = regexp.MustCompile(`Name:\\*"([^"\\]+)\\*", Namespace:[^}]*} does not exist; cannot merge or replace`)
)

// isLenient reports whether a build goes on without the steps that aim at what was left out.
// One of the user's own that lacks only a remote base does not: its parts are judged one by one.
func (p *plan) isLenient() bool {
	if p.install.Owner == nil {
		return p.lacksChart
	}
	return len(p.gaps()) > 0
}

// dropUnmatched takes out the step that an error is about. It returns false if there is none to take out.
func (p *plan) dropUnmatched(failure error) bool {
	message := failure.Error()
	var drop func(*layer) bool
	if unmatchedPatch.MatchString(message) {
		drop = func(l *layer) bool { return p.targetPatches(l, message) }
	}
	if match := unmatchedReplicas.FindStringSubmatch(message); match != nil {
		drop = func(l *layer) bool { return dropReplicas(l.built, match[1]) }
	}
	if match := unmatchedGenerator.FindStringSubmatch(message); match != nil {
		drop = func(l *layer) bool { return dropGenerator(l.built, match[1]) }
	}
	if drop == nil {
		return false
	}
	at, _ := p.layerAtFault(message)
	dropped := false
	for _, l := range p.layers[filepath.Join(at.dir, at.name)] {
		if !drop(l) {
			continue
		}
		dropped = true
		if l.serve() != nil {
			return false
		}
	}
	if dropped {
		p.retries++
	}
	return dropped
}

// maxExactRetries bounds the runs that are spent on one patch each.
const maxExactRetries = 20

// targetPatches gives the patch that a message names a target, with which it need not match anything.
// The others get one only after many runs, since a target misses a name that an object had between two renamings.
func (p *plan) targetPatches(l *layer, message string) bool {
	isUnmatched := func(merge document) bool {
		return p.retries >= maxExactRetries || strings.Contains(message, "patch "+merge.resource.OrgId().String())
	}
	k := l.built
	var entries []types.Patch
	for _, entry := range k.PatchesStrategicMerge { //nolint:staticcheck // users' files still have it
		if isInline(string(entry)) {
			entries = append(entries, types.Patch{Patch: string(entry)})
		} else {
			entries = append(entries, types.Patch{Path: string(entry)})
		}
	}
	entries = append(entries, k.Patches...)
	k.PatchesStrategicMerge = nil //nolint:staticcheck // users' files still have it
	k.Patches = k.Patches[:0:0]
	changed := false
	for _, entry := range entries {
		merges := documentsIn(p.newPatch(entry, l.inline(entry.Patch, nil)).snippet, "")
		if entry.Target != nil || !slices.ContainsFunc(merges, isUnmatched) {
			k.Patches = append(k.Patches, entry)
			continue
		}
		changed = true
		for _, merge := range merges {
			single := types.Patch{Patch: merge.resource.MustYaml(), Options: entry.Options}
			if isUnmatched(merge) {
				single.Target = targetOf(merge)
			}
			k.Patches = append(k.Patches, single)
		}
	}
	return changed
}

func targetOf(merge document) *types.Selector {
	id := merge.resource.OrgId()
	target := &types.Selector{}
	target.Group = regexp.QuoteMeta(id.Group)
	target.Kind = regexp.QuoteMeta(id.Kind)
	target.Name = regexp.QuoteMeta(id.Name)
	target.Namespace = regexp.QuoteMeta(id.EffectiveNamespace())
	return target
}

func dropReplicas(k *types.Kustomization, name string) bool {
	before := len(k.Replicas)
	k.Replicas = slices.DeleteFunc(k.Replicas, func(replicas types.Replica) bool { return replicas.Name == name })
	return len(k.Replicas) < before
}

func dropGenerator(k *types.Kustomization, name string) bool {
	needsBase := func(args types.GeneratorArgs) bool {
		behavior := types.NewGenerationBehavior(args.Behavior)
		return args.Name == name && slices.Contains([]types.GenerationBehavior{types.BehaviorMerge, types.BehaviorReplace}, behavior)
	}
	before := len(k.ConfigMapGenerator) + len(k.SecretGenerator)
	k.ConfigMapGenerator = slices.DeleteFunc(k.ConfigMapGenerator, func(args types.ConfigMapArgs) bool { return needsBase(args.GeneratorArgs) })
	k.SecretGenerator = slices.DeleteFunc(k.SecretGenerator, func(args types.SecretArgs) bool { return needsBase(args.GeneratorArgs) })
	return len(k.ConfigMapGenerator)+len(k.SecretGenerator) < before
}

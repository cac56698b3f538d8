package kustomize

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/filters/patchjson6902"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/model/field"
)

// patch is strategic merge patches, or one JSON 6902 patch.
type patch struct {
	snippet
	// target is nil for patches that name their own object.
	target  *types.Selector
	options *types.PatchArgs

	once   sync.Once
	merges []document
	steps  []json.RawMessage
}

func (p *patch) parse() {
	p.once.Do(func() {
		if yaml.Unmarshal(p.text, &p.steps) == nil && len(p.steps) > 0 {
			return
		}
		p.merges = documentsIn(p.snippet, "")
	})
}

// literalName matches a target's name that is no pattern. People leave dots unescaped.
var literalName = regexp.MustCompile(`^\^?(?:[\w.:-]|\\[^a-zA-Z])+\$?$`)

// isSpecific reports whether the patch is meant for one object, so that what is added to it reaches no other.
func (p *patch) isSpecific() bool { return p.target == nil || literalName.MatchString(p.target.Name) }

// replay does as Kustomize's PatchTransformer.
func (p *patch) replay(r *replay) {
	p.parse()
	alone := resmap.New()
	if alone.Append(r.resource) != nil {
		return
	}
	if p.target != nil {
		if selected, err := alone.Select(*p.target); err != nil || len(selected) == 0 {
			return
		}
	}
	for _, merge := range p.merges {
		if _, err := alone.GetById(merge.resource.OrgId()); err == nil || p.target != nil {
			p.replayMerge(r, merge)
		}
	}
	if len(p.steps) > 0 {
		r.resource.StorePreviousId()
	}
	for i := range p.steps {
		p.replayStep(r, i)
	}
}

func (p *patch) replayMerge(r *replay, merge document) {
	if r.resource.IsNilOrEmpty() {
		return
	}
	before := r.state()
	if p.merge(r.resource, merge.resource) != nil || r.resource.IsNilOrEmpty() {
		return
	}
	r.changes = append(r.changes, &change{
		before:   before,
		after:    r.state(),
		given:    treeOf(merge.resource),
		patch:    p,
		document: merge.index,
		prefix:   merge.prefix,
	})
}

// merge applies a strategic merge patch.
func (p *patch) merge(target, merge *resource.Resource) error {
	merge = merge.DeepCopy()
	if p.options != nil && p.options.AllowNameChange {
		merge.AllowNameChange()
	}
	if p.options != nil && p.options.AllowKindChange {
		merge.AllowKindChange()
	}
	if p.target != nil {
		merge.SetApiVersion(target.GetApiVersion())
	}
	return target.ApplySmPatch(merge)
}

// replayStep skips a step that fails. It rests on what a transformer did, which is not replayed.
func (p *patch) replayStep(r *replay, index int) {
	var step jsonOperation
	if json.Unmarshal(p.steps[index], &step) != nil || step.Op == "test" {
		return
	}
	patched := r.resource.DeepCopy()
	if patched.ApplyFilter(patchjson6902.Filter{Patch: "[" + string(p.steps[index]) + "]"}) != nil {
		return
	}
	before := r.state()
	internal := internalAnnotations(r.resource)
	r.resource.ResetRNode(patched)
	r.addMetadata(nil, internal)

	c := &change{before: before, after: r.state(), patch: p, isStep: true, prefix: field.Path{strconv.Itoa(index)}}
	c.at = pathOf(step.Path, c.after)
	if step.Op == "add" || step.Op == "replace" {
		c.given, _ = field.Get(c.after, c.at)
	}
	r.changes = append(r.changes, c)
}

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// pathOf reads the JSON pointer of a step that has been applied to a tree.
func pathOf(pointer string, after field.Tree) field.Path {
	var path field.Path
	for _, step := range strings.Split(pointer, "/")[1:] {
		parent, _ := field.Get(after, path)
		if list, isList := parent.([]field.Tree); isList && step == "-" {
			step = strconv.Itoa(len(list) - 1)
		}
		path = append(path, pointerUnescaper.Replace(step))
	}
	return path
}

package argocd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/words"
)

type gitGenerator struct {
	RepoURL         string            `json:"repoURL"`
	Revision        string            `json:"revision"`
	Directories     gitPatterns       `json:"directories"`
	Files           gitPatterns       `json:"files"`
	PathParamPrefix string            `json:"pathParamPrefix"`
	Values          map[string]string `json:"values"`
}

type gitPatterns []struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

func (p gitPatterns) included() []string {
	var paths []string
	for _, pattern := range p {
		if !pattern.Exclude {
			paths = append(paths, pattern.Path)
		}
	}
	return paths
}

// selects lets an exclusion win, wherever it stands.
func (p gitPatterns) selects(name string, matches func(pattern, name string) bool) bool {
	selected := false
	for _, pattern := range p {
		if !matches(pattern.Path, name) {
			continue
		}
		if pattern.Exclude {
			return false
		}
		selected = true
	}
	return selected
}

func (r *generation) git(g generator) ([]parameters, error) {
	spec, err := decodeGenerator[gitGenerator](g)
	if err != nil {
		return nil, err
	}
	patterns := spec.Directories
	if len(patterns) == 0 {
		patterns = spec.Files
	}
	if len(patterns) == 0 {
		return nil, g.errorf("it must have directories or files")
	}
	files, err := openGit(r.scope, cache.GitRef{URL: spec.RepoURL, Revision: spec.Revision}, patterns.included())
	if err != nil {
		return nil, g.errorf("%w", err)
	}
	var sets []parameters
	if len(spec.Directories) > 0 {
		sets = r.gitDirectories(files, spec)
	} else {
		sets, err = r.gitFiles(files, spec)
	}
	for i := range sets {
		if err := r.addValues(g, spec.Values, &sets[i]); err != nil {
			return nil, err
		}
	}
	if err != nil {
		return sets, g.errorf("%w", err)
	}
	// In a matrix, it is usual that some rows have no files.
	if len(sets) == 0 && g.depth == 0 {
		return nil, g.errorf("%w", &gap.Error{
			Kind:    gap.NotFollowed,
			Message: "nothing in " + files.File(".").Path + " matches " + words.Some(patterns.included(), 3, "or"),
			Help:    "correct the generator's paths, or check out its revision",
		})
	}
	return sets, nil
}

func (r *generation) gitDirectories(files tree.Tree, spec gitGenerator) []parameters {
	var names []string
	for _, pattern := range spec.Directories.included() {
		matches, _ := fs.Glob(files, pattern) // Argo CD passes over a pattern that is not valid
		names = append(names, matches...)
	}
	slices.Sort(names)
	var sets []parameters
	for _, name := range slices.Compact(names) {
		isHidden := strings.Contains("/"+name, "/.")
		if isHidden || !spec.Directories.selects(name, matchesPath) {
			continue
		}
		if info, err := files.Stat(name); err != nil || !info.IsDir() {
			continue
		}
		values := map[string]any{}
		r.setPath(values, spec.PathParamPrefix, name, "")
		sets = append(sets, parameters{values: values})
	}
	return sets
}

// gitFiles goes on past a file that cannot be read.
func (r *generation) gitFiles(files tree.Tree, spec gitGenerator) ([]parameters, error) {
	names, failure := listFiles(files, spec.Files, r.fileMatcher())
	var sets []parameters
	for _, name := range names {
		more, err := r.readParameters(files, name)
		failure = firstError(failure, err)
		for _, set := range more {
			r.setPath(set.values, spec.PathParamPrefix, path.Dir(name), path.Base(name))
		}
		sets = append(sets, more...)
		if len(sets) > maxItems {
			return nil, errTooManySets
		}
	}
	return sets, failure
}

func listFiles(files tree.Tree, patterns gitPatterns, matches func(pattern, name string) bool) ([]string, error) {
	var names []string
	var failure error
	collect := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			failure = firstError(failure, err)
		case !entry.IsDir() && patterns.selects(name, matches):
			names = append(names, name)
		}
		return nil
	}
	for _, pattern := range patterns.included() {
		name, err := tree.Join(pattern)
		if err != nil {
			return nil, fmt.Errorf("%s leads outside the repository", pattern)
		}
		start := name
		if hasWildcard(name) || strings.Contains(name, "{") {
			start, _ = doublestar.SplitPattern(name)
		}
		_ = fs.WalkDir(files, start, collect) // collect keeps the errors
	}
	slices.Sort(names)
	return slices.Compact(names), failure
}

// fileMatcher returns Git's way to match files, unless Argo CD's own settings are among the inputs and turn it off.
func (r *generation) fileMatcher() func(pattern, name string) bool {
	namespace := cmp.Or(r.scope.Owner.Namespace(), "argocd")
	settings, found := r.scope.Find(object.Ref{Kind: "ConfigMap", Namespace: namespace, Name: "argocd-cmd-params-cm"})
	if found && settings.To("data", "applicationsetcontroller.enable.new.git.file.globbing").Value() == "true" {
		return matchesDoublestar
	}
	return matchesPathspec
}

func matchesPath(pattern, name string) bool {
	matches, _ := path.Match(pattern, name) // a pattern that is not valid matches nothing
	return matches
}

func matchesDoublestar(pattern, name string) bool {
	return doublestar.MatchUnvalidated(strings.TrimPrefix(path.Clean(pattern), "/"), name)
}

// matchesPathspec matches as git ls-files does: a folder stands for all below it, and * crosses folders.
func matchesPathspec(pattern, name string) bool {
	pattern = path.Clean(pattern)
	if pattern == "." || pattern == name || strings.HasPrefix(name, pattern+"/") {
		return true
	}
	pattern = strings.ReplaceAll(pattern, "[!", "[^")
	return matchesPath(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
}

// readParameters returns one set for a file that holds a mapping, and one for each item of a list.
func (r *generation) readParameters(files tree.Tree, name string) ([]parameters, error) {
	file, err := readDataFile(r.scope, files, name)
	if err != nil {
		return nil, err
	}
	holders := []holder{file}
	if items, isList := file.value.([]any); isList {
		holders = nil
		for i := range items {
			holders = append(holders, file.to(strconv.Itoa(i)))
		}
	}
	var sets []parameters
	for _, h := range holders {
		var values map[string]any
		if err := json.Unmarshal(encodeJSON(h.value), &values); err != nil {
			return nil, fmt.Errorf("%s must hold a mapping, or a list of them", files.File(name).Path)
		}
		if _, err := r.budget.spendOn(reflect.ValueOf(values)); err != nil {
			return nil, err
		}
		if !r.goTemplate || values == nil {
			values = flatValues(values)
		}
		sets = append(sets, parameters{values: values, holders: []holder{h}})
	}
	return sets, nil
}

// setPath adds the parameters that describe a folder, and the file in it if there is one.
func (r *generation) setPath(values map[string]any, prefix, dir, file string) {
	parts := map[string]any{"basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir))}
	if file != "" {
		parts["filename"] = file
		parts["filenameNormalized"] = normalize(file)
	}
	segments := strings.Split(dir, "/")
	if r.goTemplate {
		parts["path"] = dir
		parts["segments"] = segments
		if prefix == "" {
			values["path"] = parts
		} else {
			values[prefix] = map[string]any{"path": parts}
		}
		return
	}
	name := "path"
	if prefix != "" {
		name = prefix + ".path"
	}
	values[name] = dir
	r.setValue(values, name, parts)
	for i, segment := range segments {
		values[fmt.Sprintf("%s[%d]", name, i)] = segment
	}
}

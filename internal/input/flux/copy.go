package flux

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/object"
)

// copySpec is one step of an ArtifactGenerator. Its rules are those of internal/builder in fluxcd/source-watcher.
type copySpec struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Exclude  []string `json:"exclude"`
	Strategy string   `json:"strategy"`
}

// The strategies beside the default, which overwrites.
const (
	strategyMerge   = "Merge"
	strategyExtract = "Extract"
)

const globCharacters = "*?[]"

// literalPrefix returns the steps of a pattern before the first that has a wildcard.
func literalPrefix(pattern string) string {
	i := strings.IndexAny(pattern, globCharacters)
	if i < 0 {
		return pattern
	}
	return path.Dir(pattern[:i] + "_")
}

// apply adds what a path or pattern names in a source to the artifact.
func (c copySpec) apply(artifact *composed, files tree.Tree, pattern string) error {
	written, isMarked := strings.CutPrefix(c.To, "@artifact/")
	if !isMarked {
		return fmt.Errorf("the destination %q does not start with @artifact/", c.To)
	}
	to, err := nameIn("the destination", written)
	if err != nil {
		return err
	}
	if strings.ContainsAny(pattern, globCharacters) {
		return c.copyMatches(artifact, files, pattern, to)
	}

	info, err := files.Stat(pattern)
	if err != nil {
		return err
	}
	m := mount{source: files, from: pattern, to: to, excludes: c.excludesBelow(pattern)}
	if !info.IsDir() && m.excludes(pattern) {
		return nil
	}
	if c.Strategy == strategyExtract {
		return extract(artifact, m)
	}
	// As with cp, a folder or a file goes inside a destination that is a folder.
	if info.IsDir() || strings.HasSuffix(c.To, "/") || isDir(artifact, to) {
		m.to = path.Join(to, path.Base(pattern))
	}
	return c.copyOne(artifact, m)
}

func (c copySpec) copyMatches(artifact *composed, files tree.Tree, pattern, to string) error {
	prefix := literalPrefix(pattern)
	excludes := c.excludesBelow(prefix)
	matches, err := c.glob(files, pattern)
	if err != nil {
		return err
	}
	matches = slices.DeleteFunc(matches, excludes)
	if len(matches) == 0 {
		return errors.New("no file matches")
	}
	// Only DIR/** loses its folder. Any other match keeps its whole path.
	isContent := pattern == path.Join(prefix, "**")
	if isContent && c.Strategy != strategyMerge && c.Strategy != strategyExtract {
		artifact.add(mount{source: files, from: prefix, to: to, excludes: excludes})
		return nil
	}
	for _, match := range matches {
		m := mount{source: files, from: match, to: to, excludes: excludes}
		switch {
		case c.Strategy == strategyExtract && isTarball(match):
			err = extract(artifact, m)
		case c.Strategy == strategyExtract:
			continue
		case isContent:
			m.to = path.Join(to, path.Base(match))
			err = c.copyOne(artifact, m)
		default:
			m.to = path.Join(to, match)
			err = c.copyOne(artifact, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// glob lets ** cross folders only in the search for tarballs. Elsewhere it is one step, whose folders are copied whole.
func (c copySpec) glob(files tree.Tree, pattern string) ([]string, error) {
	if c.Strategy == strategyExtract {
		return doublestar.Glob(files, pattern)
	}
	return fs.Glob(files, pattern)
}

// excludesBelow matches the patterns against a whole name, against its part below a folder, and against its last step.
func (c copySpec) excludesBelow(dir string) func(name string) bool {
	return func(name string) bool {
		forms := []string{name}
		if relative, inside := below(dir, name); inside && relative != "." {
			forms = append(forms, relative)
		}
		return slices.ContainsFunc(c.Exclude, func(pattern string) bool {
			matches := func(form string) bool { return doublestar.MatchUnvalidated(pattern, form) }
			if !strings.Contains(pattern, "/") && matches(path.Base(name)) {
				return true
			}
			return slices.ContainsFunc(forms, matches)
		})
	}
}

func (c copySpec) copyOne(artifact *composed, m mount) error {
	if c.Strategy != strategyMerge || !isFile(m.source, m.from) || !isFile(artifact, m.to) {
		artifact.add(m)
		return nil
	}
	base, err := readMerged(artifact, m.to)
	if err != nil {
		return err
	}
	overlay, err := readMerged(m.source, m.from)
	if err != nil {
		return err
	}
	text, err := yaml.Marshal(mergeMaps(base, overlay))
	if err != nil {
		return err
	}
	// No file on disk has these lines, so no finding or fix may point into them.
	merged := newInMemory(m.source.File(path.Dir(m.from)).Path)
	name := path.Base(m.from) + " (merged)"
	merged.add(name, text)
	artifact.add(mount{source: merged, from: name, to: m.to})
	return nil
}

// readMerged merges the documents of a file into one.
func readMerged(files tree.Tree, name string) (mapping, error) {
	data, err := files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	shown := files.File(name).Path
	text, err := decode.TextOf(shown, data)
	if err != nil {
		return nil, err
	}
	merged := mapping{}
	for _, document := range decode.Split(object.Origin{Text: text.UTF8}) {
		parsed, err := parseMapping(document.Text)
		if err != nil {
			return nil, fmt.Errorf("%s is not a YAML mapping: %w", shown, err)
		}
		merged = mergeMaps(merged, parsed)
	}
	return merged, nil
}

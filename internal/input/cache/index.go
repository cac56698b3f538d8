package cache

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v2"

	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/internal/input/cache/store"
)

// maxParsedSize limits the YAML that is parsed at once, which takes some twenty times its size in memory.
const maxParsedSize = 32 << 20

// index is the index.yaml of a chart repository. A large one has hundreds of charts of which few are wanted,
// so it is cut into charts by its indentation, and only those are parsed.
type index struct {
	text []byte
	// sections holds the text of each chart. It is empty unless the index is YAML in block style.
	sections map[string][]byte
	whole    func() (map[string][]indexEntry, error)
	charts   flights[[]indexEntry]
}

// indexEntry is one version of a chart.
type indexEntry struct {
	Version string   `json:"version" yaml:"version"`
	URLs    []string `json:"urls" yaml:"urls"`
	Digest  string   `json:"digest" yaml:"digest"`
}

// digest is empty unless the index gives a SHA-256.
func (e indexEntry) digest() string {
	digest := "sha256:" + strings.TrimPrefix(strings.ToLower(e.Digest), "sha256:")
	if !store.IsDigest(digest) {
		return ""
	}
	return digest
}

func newIndex(text []byte) *index {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	return &index{
		text:     text,
		sections: splitCharts(text),
		whole:    sync.OnceValues(func() (map[string][]indexEntry, error) { return parseIndex(text) }),
	}
}

// find returns the best version of a chart. It has a URL.
func (i *index) find(name string, wanted versionRange) (indexEntry, error) {
	entries, err := i.charts.do(name, func() ([]indexEntry, error) { return i.entries(name) })
	if err != nil {
		return indexEntry{}, err
	}
	byVersion := map[string]indexEntry{}
	for _, entry := range slices.Backward(entries) {
		if len(entry.URLs) > 0 {
			byVersion[entry.Version] = entry
		}
	}
	if len(byVersion) == 0 {
		return indexEntry{}, failure.New(failure.NotFound, "the repository has no chart named %s", name)
	}
	version, err := wanted.pick(slices.Collect(maps.Keys(byVersion)))
	return byVersion[version], err
}

func (i *index) entries(name string) ([]indexEntry, error) {
	section, found := i.sections[name]
	// A quoted string that goes on at the start of a line would have hidden the charts after it.
	if !found && len(i.sections) > 0 && !bytes.Contains(i.text, []byte(" "+name+":")) {
		return nil, nil
	}
	if found && len(section) <= maxParsedSize {
		var chart map[string][]indexEntry
		// This fails for an alias whose anchor is in another chart.
		if err := yaml.Unmarshal(section, &chart); err == nil {
			return chart[name], nil
		}
	}
	all, err := i.whole()
	return all[name], err
}

func parseIndex(text []byte) (map[string][]indexEntry, error) {
	var file struct {
		APIVersion string                  `json:"apiVersion" yaml:"apiVersion"`
		Entries    map[string][]indexEntry `json:"entries" yaml:"entries"`
	}
	err := json.Unmarshal(text, &file)
	if err == nil && file.Entries != nil {
		return file.Entries, nil
	}
	if len(text) > maxParsedSize {
		return nil, failure.New(failure.TooLarge, "index.yaml is too large to parse as it is written")
	}
	err = yaml.Unmarshal(text, &file)
	isEmpty := file.APIVersion == "" && file.Entries == nil
	if err != nil || isEmpty {
		// The parser's message would quote the server's page.
		return nil, failure.New(failure.Corrupt, "index.yaml is corrupt, or is not the index of a Helm repository")
	}
	return file.Entries, nil
}

// splitCharts returns the text of each key under entries. It returns nil for YAML that it cannot be sure of.
func splitCharts(text []byte) map[string][]byte {
	sections := map[string][]byte{}
	var name string
	start, end, keyIndent := 0, 0, 0
	block := entriesBlock(text)
	for line := range bytes.Lines(block) {
		indent, content := splitIndent(line)
		if keyIndent == 0 && len(content) > 0 {
			keyIndent = indent
		}
		if len(content) > 0 && indent <= keyIndent && content[0] != '-' {
			key, isKey := chartKey(content)
			if !isKey || indent < keyIndent {
				return nil
			}
			name = key
			start = end
		}
		end += len(line)
		if name != "" {
			sections[name] = block[start:end]
		}
	}
	return sections
}

// entriesBlock returns the indented lines below the top-level key entries.
func entriesBlock(text []byte) []byte {
	start, end := 0, 0
	for line := range bytes.Lines(text) {
		indent, content := splitIndent(line)
		isTopLevel := indent == 0 && len(content) > 0
		if isTopLevel && start > 0 {
			break
		}
		end += len(line)
		if isTopLevel && string(content) == "entries:" {
			start = end
		}
	}
	if start == 0 {
		return nil
	}
	return text[start:end]
}

// splitIndent gives no content for a blank line or a comment.
func splitIndent(line []byte) (indent int, content []byte) {
	content = bytes.TrimLeft(line, " ")
	indent = len(line) - len(content)
	if bytes.HasPrefix(content, []byte("#")) {
		return indent, nil
	}
	return indent, bytes.TrimSpace(content)
}

// chartKey reads a line that is a plain or quoted name with nothing after it but an empty list.
func chartKey(content []byte) (string, bool) {
	key, isKey := strings.CutSuffix(strings.TrimSuffix(string(content), " []"), ":")
	key = strings.Trim(key, `"'`)
	return key, isKey && key != "" && !strings.ContainsAny(key, " \t\\\"'&*!{}[],:<")
}

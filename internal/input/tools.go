package input

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/text/words"
)

// tool is a program that makes manifests from files which nodefit does not evaluate.
type tool struct {
	Name     string   `json:"name"`
	Patterns []string `json:"patterns"`
	// SourceExtension marks the files that an Argo CD Application evaluates, and so names in a gap of its own.
	SourceExtension string `json:"sourceExtension"`
	Help            string `json:"help"`
	Source          string `json:"source"`
}

//go:embed tools.yaml
var toolsFile []byte

var tools = sync.OnceValue(func() []*tool {
	var all []*tool
	if err := yaml.UnmarshalStrict(toolsFile, &all); err != nil {
		panic(err) // the file is embedded, and a test reads it
	}
	return all
})

// toolOf returns the tool that a file belongs to, or nil.
func toolOf(path string) *tool {
	for _, t := range tools() {
		if slices.ContainsFunc(t.Patterns, func(pattern string) bool { return matchesEnd(pattern, path) }) {
			return t
		}
	}
	return nil
}

// toolFolder is the files of one tool in one folder.
type toolFolder struct {
	tool *tool
	dir  string
}

func (f toolFolder) gap(paths []string) gap.Gap {
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	g := gap.Gap{
		Kind:    gap.OtherTool,
		File:    f.dir,
		Message: fmt.Sprintf("nodefit does not evaluate %s files (%s)", f.tool.Name, words.Some(names, 3, "and")),
		Help:    f.tool.Help,
	}
	if len(paths) == 1 {
		g.File = paths[0]
	}
	return g
}

// sourcesAmong returns the paths that have the tool's SourceExtension.
func (t *tool) sourcesAmong(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return t.SourceExtension == "" || filepath.Ext(path) != t.SourceExtension
	})
}

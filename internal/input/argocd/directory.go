package argocd

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/words"
)

const skipFileMarker = "+argocd:skip-file-rendering"

// loadDirectory reads plain manifests, as findManifests of reposerver/repository does.
func (s *source) loadDirectory(folder tree.Tree, dir string) {
	in := s.app.newInstall(install.File, folder.File(dir).Path)
	names, err := s.Directory.list(folder, dir)
	if err != nil {
		in.Fail(gap.Unreadable, err, helpCorrect)
	}
	var texts []object.Origin
	var jsonnet []string
	for _, name := range names {
		shown := folder.File(name).Path
		text, err := readText(folder, name)
		switch {
		case errors.Is(err, fs.ErrNotExist): // a link to nothing
		case err != nil:
			addFileGap(in, folder, gap.Unreadable, shown, err)
		case bytes.Contains(text.UTF8, []byte(skipFileMarker)):
		case path.Ext(name) == ".jsonnet":
			jsonnet = append(jsonnet, shown)
		default:
			texts = append(texts, object.Origin{File: shown, Install: in.ID, Text: text.UTF8})
		}
	}
	if len(jsonnet) > 0 {
		in.Fail(gap.OtherTool, fmt.Errorf("nodefit does not evaluate the Jsonnet of %s", words.Some(jsonnet, 3, "and")),
			helpManifests)
	}

	content := &manifests{install: in, fetched: folder.File(dir).Fetched}
	for i, decoded := range decode.Files(texts, in.Namespace) {
		content.objects = append(content.objects, decoded.Objects...)
		for _, err := range manifestErrors(texts[i].Text, decoded) {
			addFileGap(in, folder, gap.Malformed, texts[i].File, err)
		}
	}
	in.Content = content
}

// manifestErrors is empty for a file that does not set out to be a manifest, which Argo CD passes over.
func manifestErrors(text []byte, decoded decode.Decoded) []error {
	if len(decoded.Objects) == 0 && !files.IsManifest(text) {
		return nil
	}
	if decoded.Foreign != nil {
		return append(decoded.Errs, decoded.Foreign)
	}
	return decoded.Errs
}

// addFileGap puts the gap on the file if it is the user's, and else on the Application.
func addFileGap(in *install.Install, folder tree.Tree, kind gap.Kind, file string, err error) {
	const help = "correct the file, or leave it out with directory.exclude"
	if folder.File(".").Fetched {
		in.Fail(kind, err, help)
		return
	}
	in.Gaps = append(in.Gaps, gap.FromError(kind, file, err, help))
}

// list returns the files that the options select, and the first folder that could not be read.
func (o *directoryOptions) list(folder tree.Tree, dir string) ([]string, error) {
	include, err := compileGlob("include", o.Include)
	if err != nil {
		return nil, err
	}
	// Argo CD takes a pattern that is not valid to match nothing.
	exclude, _ := compileGlob("exclude", o.Exclude)

	var names []string
	var failure error
	walk := func(name string, entry fs.DirEntry, err error) error {
		relative := strings.TrimPrefix(name, dir+"/")
		switch {
		case err != nil:
			failure = firstError(failure, err)
		case entry.IsDir() && name != dir && !o.Recurse:
			return fs.SkipDir
		case entry.IsDir() || !o.takesExtension(name):
		case exclude != nil && exclude.Match(relative):
		case include == nil || include.Match(relative):
			names = append(names, name)
		}
		return nil
	}
	err = fs.WalkDir(folder, dir, walk)
	return names, firstError(failure, err)
}

func (o *directoryOptions) takesExtension(name string) bool {
	return o.DisableExtensionFilter || slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(name))
}

// compileGlob returns nil for no pattern. With no separators, * crosses folders.
func compileGlob(option, pattern string) (glob.Glob, error) {
	if pattern == "" {
		return nil, nil
	}
	compiled, err := glob.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("directory.%s is not a valid pattern: %w", option, err)
	}
	return compiled, nil
}

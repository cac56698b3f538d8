package argocd

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/text/redact"
)

var refName = regexp.MustCompile(`^\$[\w-]+$`)

// valueFolder is the folder from which the relative paths of value files start.
type valueFolder struct {
	files valueStore
	dir   string
}

// valueFile is an entry of valueFiles or fileParameters: a name or pattern in a store, or else a URL.
type valueFile struct {
	// from is the source whose repository has the file.
	from  *source
	files valueStore
	name  string
	url   string
}

func hasWildcard(name string) bool { return strings.ContainsAny(name, "*?[") }

// shown is also what tells two files apart.
func (f valueFile) shown() string {
	if f.url != "" {
		return f.url
	}
	return f.files.File(f.name).Path
}

func (s *source) valueFileLayers(folder valueFolder) ([]install.Layer, error) {
	files, err := s.listValueFiles(folder)
	if err != nil {
		return nil, err
	}
	var layers []install.Layer
	for _, file := range files {
		if s.Helm.IgnoreMissingValueFiles && file.isMissing() {
			continue
		}
		layer, err := s.readLayer(file)
		if err != nil {
			return nil, err
		}
		if behind, found := s.behindHelmSecrets(folder, file.url); found {
			layer = behind
		}
		if isEncrypted(layer) {
			layers = append(layers, encryptedLayers(layer)...)
		} else {
			layers = append(layers, layer)
		}
	}
	return layers, nil
}

func (f valueFile) isMissing() bool {
	if f.url != "" {
		return false
	}
	_, err := f.files.ReadFile(f.name)
	return errors.Is(err, fs.ErrNotExist)
}

// listValueFiles is getResolvedValueFiles of reposerver/repository. A file counts once: where it is first named,
// or else where a pattern first matches it.
func (s *source) listValueFiles(folder valueFolder) ([]valueFile, error) {
	var entries []valueFile
	named := map[string]bool{}
	for _, written := range s.Helm.ValueFiles {
		entry, err := s.resolveValueFile(folder, written)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
		named[entry.shown()] = true
	}
	var files []valueFile
	seen := map[string]bool{}
	for _, entry := range entries {
		matches := []valueFile{entry}
		if hasWildcard(entry.name) {
			matches = entry.matches()
			if len(matches) == 0 && !s.Helm.IgnoreMissingValueFiles {
				return nil, entry.from.unreadable("the value file", entry.files.File(entry.name), fs.ErrNotExist)
			}
			matches = slices.DeleteFunc(matches, func(match valueFile) bool { return named[match.shown()] })
		}
		for _, match := range matches {
			if !seen[match.shown()] {
				files = append(files, match)
			}
			seen[match.shown()] = true
		}
	}
	return files, nil
}

func (f valueFile) matches() []valueFile {
	var files []valueFile
	for _, name := range f.files.Glob(f.name) {
		files = append(files, valueFile{from: f.from, files: f.files, name: name})
	}
	return files
}

func (s *source) resolveValueFile(folder valueFolder, written string) (valueFile, error) {
	if lender, _ := s.splitRef(written); lender != nil {
		return s.resolveRef(written)
	}
	first, _, hasFolder := strings.Cut(written, "/")
	looksLikeRef := hasFolder && refName.MatchString(first) && !strings.HasPrefix(first, "$ARGOCD_")
	if looksLikeRef && len(s.app.sources) > 1 {
		return valueFile{}, fmt.Errorf("the value file %s names %s, and no source has that ref", written, first)
	}
	expanded := s.expand(written)
	if parsed, err := url.Parse(expanded); err == nil && parsed.Scheme != "" {
		return valueFile{url: expanded}, nil
	}
	if path.IsAbs(expanded) {
		folder.dir = "."
	}
	return s.valueFileAt(folder, expanded)
}

func (s *source) valueFileAt(folder valueFolder, relative string) (valueFile, error) {
	if err := checkResolved("a value file", relative); err != nil {
		return valueFile{}, err
	}
	name, err := tree.Join(folder.dir, relative)
	if err != nil {
		return valueFile{}, fmt.Errorf("the value file %s leads outside the repository", relative)
	}
	return valueFile{from: s, files: folder.files, name: name}, nil
}

// splitRef returns the source that a path such as $values/web.yaml names, and the rest of the path.
func (s *source) splitRef(written string) (*source, string) {
	first, rest, _ := strings.Cut(written, "/")
	if !refName.MatchString(first) {
		return nil, ""
	}
	return s.app.sourceWithRef(first[1:]), s.expand(rest)
}

// resolveRef starts at the root of the other source's repository, whatever its path.
func (s *source) resolveRef(written string) (valueFile, error) {
	lender, relative := s.splitRef(written)
	if lender.Chart != "" {
		return valueFile{}, fmt.Errorf("the value file %s names a source that is a chart", written)
	}
	// One file that exists here shows that the repository is this one, also for those that may be missing.
	paths := []string{relative}
	for _, other := range s.Helm.ValueFiles {
		if otherLender, rest := s.splitRef(other); otherLender == lender {
			paths = append(paths, rest)
		}
	}
	files, err := lender.open(paths...)
	if err != nil {
		return valueFile{}, err
	}
	return lender.valueFileAt(valueFolder{files: treeFiles{files}, dir: "."}, relative)
}

func (s *source) readLayer(file valueFile) (install.Layer, error) {
	if file.url != "" {
		return s.readURL(file.url)
	}
	shown := file.files.File(file.name)
	data, err := file.files.ReadFile(file.name)
	if err != nil {
		return install.Layer{}, file.from.unreadable("the value file", shown, err)
	}
	return fileLayer(shown, data)
}

func (s *source) readURL(address string) (install.Layer, error) {
	scheme, _, _ := strings.Cut(address, ":")
	if scheme != "http" && scheme != "https" {
		// A Helm plugin reads it, as helm-secrets does secrets://.
		return install.Layer{Unknown: "the value file " + redact.URL(address)}, nil
	}
	item, err := s.app.scope.Helm.Cache.File(address)
	if err != nil {
		return install.Layer{}, err
	}
	data, err := os.ReadFile(item.Path)
	if err != nil {
		return install.Layer{}, cacheFailure(item)
	}
	return fileLayer(tree.File{Path: item.Address, Fetched: true}, data)
}

func fileLayer(file tree.File, data []byte) (install.Layer, error) {
	text, err := decode.TextOf(file.Path, data)
	if err != nil {
		return install.Layer{}, err
	}
	return install.Layer{Path: file.Path, Fetched: file.Fetched, Text: text}, nil
}

package helm

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/ignore"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/object"
)

// IsAddress reports whether an input names a chart in a registry.
func IsAddress(input string) bool { return strings.HasPrefix(input, "oci://") }

// readDownload unpacks a chart of the cache. No error names its place there.
func readDownload(item cache.Item) ([]chartEntry, error) {
	info, err := os.Stat(item.Path)
	if err != nil {
		return nil, object.FileError(item.Address, err)
	}
	r := &chartReader{root: item.Address}
	if err := r.checkSize(info.Size()); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(item.Path)
	if err != nil {
		return nil, object.FileError(item.Address, err)
	}
	return readPacked(item.Address, data)
}

// readPacked unpacks a chart that is no file of the user's. Releases share the result.
func readPacked(address string, data []byte) ([]chartEntry, error) {
	return unpackedCharts.get(digestOf([]byte(address), data), func() ([]chartEntry, error) {
		r := &chartReader{root: address}
		err := r.unpack("", chartEntry{shown: address, data: data, fetched: true})
		return slices.Clip(r.entries), err
	})
}

// treeReader gathers a chart's files from a tree, which sees to its links.
type treeReader struct {
	chartReader
	tree  tree.Tree
	dir   string
	rules *ignore.Rules
}

// readTreeChart reads the folder or archive at a name.
func readTreeChart(files tree.Tree, name string) ([]chartEntry, error) {
	r := &treeReader{chartReader: chartReader{root: files.File(name).Path}, tree: files, dir: name}
	info, err := files.Stat(name)
	if err != nil {
		return nil, object.FileError(r.root, err)
	}
	if !info.IsDir() {
		packed, err := r.readFile(name, info)
		if err != nil {
			return nil, err
		}
		err = r.unpack("", packed)
		return r.entries, err
	}
	// Any folder may be named by mistake, and would be read whole.
	if _, err := files.Stat(path.Join(name, ChartFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, &object.Error{File: r.root, Cause: "the folder has no " + ChartFile}
	}
	if err := r.readIgnoreFile(); err != nil {
		return nil, err
	}
	err = r.readFolder("")
	return r.entries, err
}

func (r *treeReader) readIgnoreFile() error {
	name := path.Join(r.dir, ignore.HelmIgnore)
	data, _ := r.tree.ReadFile(name) // most charts have none
	rules, err := ignore.Parse(bytes.NewReader(data))
	if err != nil {
		return object.FileError(r.tree.File(name).Path, err)
	}
	rules.AddDefaults()
	r.rules = rules
	return nil
}

func (r *treeReader) readFolder(inChart string) error {
	dir := path.Join(r.dir, inChart)
	shown := r.tree.File(dir).Path
	if err := r.countFolder(inChart, shown); err != nil {
		return err
	}
	entries, err := r.tree.ReadDir(dir)
	if err != nil {
		return object.FileError(shown, err)
	}
	for _, entry := range entries {
		if err := r.readEntry(path.Join(inChart, entry.Name()), entry); err != nil {
			return err
		}
	}
	return nil
}

func (r *treeReader) readEntry(inChart string, listed fs.DirEntry) error {
	name := path.Join(r.dir, inChart)
	info, err := listed.Info()
	if err != nil {
		return object.FileError(r.tree.File(name).Path, err)
	}
	if r.rules.Ignore(inChart, info) {
		return nil
	}
	if info.IsDir() {
		return r.readFolder(inChart)
	}
	entry, err := r.readFile(name, info)
	if err != nil {
		return err
	}
	entry.name = inChart
	return r.add(entry)
}

func (r *treeReader) readFile(name string, info fs.FileInfo) (chartEntry, error) {
	if err := r.checkSize(info.Size()); err != nil {
		return chartEntry{}, err
	}
	entry, err := readTreeFile(r.tree, name)
	if err != nil {
		return chartEntry{}, object.FileError(entry.shown, err)
	}
	return entry, nil
}

func readTreeFile(files tree.Tree, name string) (chartEntry, error) {
	file := files.File(name)
	data, err := files.ReadFile(name)
	return chartEntry{shown: file.Path, data: data, fetched: file.Fetched}, err
}

package argocd

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
)

// valueStore holds value files. It is a repository, or a packed chart.
type valueStore interface {
	ReadFile(name string) ([]byte, error)
	File(name string) tree.File
	// Glob returns no names for a pattern that is not valid.
	Glob(pattern string) []string
}

type treeFiles struct {
	tree.Tree
}

func (t treeFiles) Glob(pattern string) []string {
	names, _ := doublestar.Glob(t.Tree, pattern, doublestar.WithFilesOnly())
	return names
}

// chartFiles is a packed chart, which is unpacked only if a value file in it is named.
type chartFiles struct {
	address string
	unpack  func() (map[string][]byte, error)
}

func newChartFiles(chart cache.Item) chartFiles {
	unpack := func() (map[string][]byte, error) {
		packed, err := os.Open(chart.Path)
		if err != nil {
			return nil, cacheFailure(chart)
		}
		defer packed.Close()
		files, err := archive.LoadArchiveFiles(packed)
		byName := map[string][]byte{}
		for _, file := range files {
			byName[file.Name] = file.Data
		}
		return byName, err
	}
	return chartFiles{address: chart.Address, unpack: sync.OnceValues(unpack)}
}

func (c chartFiles) File(name string) tree.File {
	return tree.File{Path: c.address + "//" + name, Fetched: true}
}

func (c chartFiles) ReadFile(name string) ([]byte, error) {
	files, err := c.unpack()
	if err != nil {
		return nil, err
	}
	data, found := files[name]
	if !found {
		return nil, fs.ErrNotExist
	}
	return data, nil
}

func (c chartFiles) Glob(pattern string) []string {
	files, _ := c.unpack() // rendering the chart tells of a broken archive
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		return !doublestar.MatchUnvalidated(pattern, name)
	})
}

// cacheFailure stands for an error that would name a path of the cache.
func cacheFailure(item cache.Item) error {
	return &gap.Error{
		Kind:    gap.NotFetched,
		Message: "the cache's copy of " + item.Address + " cannot be read",
		Help:    "pass --fetch to download it",
	}
}

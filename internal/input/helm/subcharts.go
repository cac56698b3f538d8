package helm

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
)

var errNoRepository = errors.New("it names no repository")

// foundChart is the files of a dependency.
type foundChart struct {
	entries []chartEntry
	// place is the way to its folder from the top chart's, if it came from file://.
	place string
}

// localCharts reads the chart at a path that starts at the top chart's folder.
type localCharts interface {
	read(place string) ([]chartEntry, error)
}

func (r *resolver) read(d dependency) (found foundChart, err error) {
	if d.repository == "" {
		return foundChart{}, errNoRepository
	}
	if written, isLocal := strings.CutPrefix(d.repository, "file://"); isLocal {
		found, err = r.readLocal(d, written)
	} else {
		found.entries, err = r.download(d)
	}
	if err != nil {
		return foundChart{}, err
	}
	metadata, err := (&chart{install: r.chart.install, entries: found.entries}).metadata()
	if err != nil {
		return foundChart{}, err
	}
	if metadata.Name != d.name {
		return foundChart{}, fmt.Errorf("its repository holds the chart %s instead", metadata.Name)
	}
	return found, nil
}

func (r *resolver) readLocal(d dependency, written string) (foundChart, error) {
	if d.parent.packed {
		return foundChart{}, fmt.Errorf("%s is not in the archive", d.repository)
	}
	parent := r.placeOf(strings.TrimSuffix(d.parent.name, ChartFile))
	place := path.Join(parent, written)
	if path.IsAbs(written) {
		place = written
	}
	for folder := path.Dir(d.parent.name); ; folder = path.Dir(folder) {
		if r.placeOf(folder+"/") == place {
			return foundChart{}, fmt.Errorf("%s leads back to a chart that depends on it", d.repository)
		}
		if folder == "." {
			break
		}
	}
	entries, err := r.local.read(place)
	return foundChart{entries: entries, place: place}, err
}

// placeOf returns the way from the top chart's folder to a folder among the entries.
func (r *resolver) placeOf(folder string) string {
	innermost := ""
	for added := range r.folders {
		if strings.HasPrefix(folder, added) && len(added) > len(innermost) {
			innermost = added
		}
	}
	return path.Join(cmp.Or(r.folders[innermost], "."), folder[len(innermost):])
}

func (r *resolver) download(d dependency) ([]chartEntry, error) {
	item, err := r.chart.options.Cache.Chart(cache.ChartRef{Repository: d.repository, Name: d.name, Version: d.version})
	if err != nil {
		return nil, err
	}
	return readDownload(item)
}

// diskCharts are the charts around one that is an input.
type diskCharts struct {
	root        string
	namedFolder string
	drafts      install.Drafts
}

func (d diskCharts) read(place string) ([]chartEntry, error) {
	dir := filepath.FromSlash(place)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(d.root, dir)
	}
	if !d.mayRead(dir) {
		return nil, fmt.Errorf("%s: %w", dir, tree.ErrOutside)
	}
	if !files.Exists(filepath.Join(dir, ChartFile)) {
		return nil, fmt.Errorf("%s holds no chart", dir)
	}
	return readChart(dir, d.namedFolder, d.drafts)
}

// mayRead keeps a chart from a pull request inside its checkout.
func (d diskCharts) mayRead(dir string) bool {
	checkout := files.RepositoryRoot(d.root)
	if checkout == "" {
		return true
	}
	for _, root := range []string{checkout, cmp.Or(d.namedFolder, checkout)} {
		if _, inside := files.Within(files.Identity(dir), files.Identity(root)); inside {
			return true
		}
	}
	return false
}

// treeCharts are the charts around one that a release names.
type treeCharts struct {
	tree tree.Tree
	root string
}

func (t treeCharts) read(place string) ([]chartEntry, error) {
	name, err := tree.Join(t.root, place)
	if err != nil {
		return nil, err
	}
	return readTreeChart(t.tree, name)
}

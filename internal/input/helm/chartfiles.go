package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/render"
	"nodefit.dev/nodefit/internal/model/object"
)

// ChartFile marks the folder of a chart.
const ChartFile = "Chart.yaml"

const (
	valuesFile = "values.yaml"
	// maxChartSize is Helm's own limit, here applied to a chart together with its subcharts.
	maxChartSize   = 100 << 20
	maxChartFiles  = 20000
	maxChartDepth  = 16
	maxFolderDepth = 4 * maxChartDepth
)

// chartEntry is one file of a chart.
type chartEntry struct {
	// name is relative to the chart, with packed subcharts unpacked.
	name string
	// shown is the path for messages.
	shown string
	data  []byte
	// fetched means that shown is an address, and packed that it lies in an archive. Neither can be edited.
	fetched bool
	packed  bool
}

func (e chartEntry) isEditable() bool { return !e.fetched && !e.packed }

// chartReader gathers a chart's files. Helm's own loader follows links anywhere, and budgets each archive alone.
type chartReader struct {
	root string
	// linkRoots are the folders that a link may lead into.
	linkRoots []string
	drafts    install.Drafts
	entries   []chartEntry
	size      int64
}

// IsArchive reports whether the name is that of a packed chart.
func IsArchive(name string) bool {
	return strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz")
}

var (
	apiVersionKey = regexp.MustCompile(`\bapiVersion["']?\s*:`)
	nameOrVersion = regexp.MustCompile(`\b(name|version)["']?\s*:`)
)

// IsChartFile tells a Helm chart's Chart.yaml, however broken, from another file of that name.
func IsChartFile(path string) bool {
	text, err := decode.ReadFile(path)
	isEmpty := len(bytes.TrimSpace(text.UTF8)) == 0
	if err != nil || isEmpty || apiVersionKey.Match(text.UTF8) {
		return true
	}
	liesBeside := func(name string) bool { return files.Exists(filepath.Join(filepath.Dir(path), name)) }
	hasParts := slices.ContainsFunc([]string{"templates", "charts", valuesFile, "requirements.yaml"}, liesBeside)
	return hasParts && nameOrVersion.Match(text.UTF8)
}

var templatedNameOrVersion = regexp.MustCompile(`(?m)^(name|version):.*\{\{`)

// isScaffold reports whether Chart.yaml is invalid until a template engine, such as cookiecutter, fills it in.
func isScaffold(entries []chartEntry) bool {
	i := slices.IndexFunc(entries, func(entry chartEntry) bool { return entry.name == ChartFile })
	if i < 0 {
		return false
	}
	data := entries[i].data
	if !templatedNameOrVersion.Match(data) && !files.HasTemplateAction(data) {
		return false
	}
	_, err := loader.LoadFiles([]*archive.BufferedFile{{Name: ChartFile, Data: data}})
	return err != nil
}

// HoldsChart tells a packed chart from any other archive.
func HoldsChart(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return false
	}
	entries := tar.NewReader(io.LimitReader(unzipped, maxChartSize))
	for {
		header, err := entries.Next()
		if err != nil {
			return false
		}
		// Helm drops the first folder of each name.
		if _, inside, _ := strings.Cut(header.Name, "/"); inside == ChartFile {
			return true
		}
	}
}

// readChart reads a chart's folder or archive. A link may lead into the chart, its Git checkout or the named folder.
func readChart(root, namedFolder string, drafts install.Drafts) ([]chartEntry, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, object.FileError(root, err)
	}
	r := &chartReader{root: root, drafts: drafts}
	for _, dir := range []string{root, namedFolder, files.RepositoryRoot(root)} {
		if dir != "" {
			r.linkRoots = append(r.linkRoots, files.Identity(dir))
		}
	}
	if info.IsDir() {
		err = r.readRootFolder()
	} else {
		err = r.readRootArchive(info)
	}
	return r.entries, err
}

func (r *chartReader) readRootArchive(info fs.FileInfo) error {
	data, err := r.readFile(r.root, info)
	if err != nil {
		return err
	}
	return r.unpack("", chartEntry{shown: r.root, data: data})
}

func (r *chartReader) readRootFolder() error {
	rules := ignore.Empty()
	ignoreFile := filepath.Join(r.root, ignore.HelmIgnore)
	if data, err := os.ReadFile(ignoreFile); err == nil {
		rules, err = ignore.Parse(bytes.NewReader(data))
		if err != nil {
			return object.FileError(ignoreFile, err)
		}
	}
	rules.AddDefaults()
	return r.readFolder("", rules)
}

func (r *chartReader) readFolder(dir string, rules *ignore.Rules) error {
	shown := filepath.Join(r.root, dir)
	if err := r.countFolder(dir, shown); err != nil {
		return err
	}
	entries, err := os.ReadDir(shown)
	if err != nil {
		return object.FileError(shown, err)
	}
	for _, entry := range entries {
		if err := r.readEntry(path.Join(dir, entry.Name()), rules); err != nil {
			return err
		}
	}
	return nil
}

func (r *chartReader) countFolder(dir, shown string) error {
	if strings.Count(dir, "/") > maxFolderDepth {
		return &object.Error{File: shown, Cause: "the chart's folders are nested too deeply"}
	}
	// Links can multiply empty folders too, so each counts against the size.
	r.size += maxChartSize / maxChartFiles
	return r.checkSize(0)
}

func (r *chartReader) readEntry(name string, rules *ignore.Rules) error {
	shown := filepath.Join(r.root, name)
	own, err := os.Lstat(shown)
	if err != nil {
		return object.FileError(shown, err)
	}
	if name == ".git" || rules.Ignore(name, own) {
		return nil
	}
	info := own
	if own.Mode()&fs.ModeSymlink != 0 {
		info, err = os.Stat(shown)
		if err != nil {
			return &object.Error{File: shown, Cause: "the link leads nowhere"}
		}
		// A pattern such as docs/ matches only once the link is known to be a folder.
		if rules.Ignore(name, info) {
			return nil
		}
		if err := r.checkLink(shown); err != nil {
			return err
		}
	}
	if info.IsDir() {
		return r.readFolder(name, rules)
	}
	data, err := r.readFile(shown, info)
	if err != nil {
		return err
	}
	return r.add(chartEntry{name: name, shown: shown, data: data})
}

// checkLink keeps a chart from a pull request away from the files of the machine that checks it.
func (r *chartReader) checkLink(link string) error {
	target := files.Identity(link)
	if _, loops := files.Within(files.Identity(filepath.Dir(link)), target); loops {
		return &object.Error{File: link, Cause: "the link leads back to a folder that holds it"}
	}
	for _, root := range r.linkRoots {
		relative, inside := files.Within(target, root)
		// CI systems keep their token in .git/config.
		if inside && !slices.Contains(strings.Split(filepath.ToSlash(relative), "/"), ".git") {
			return nil
		}
	}
	return &object.Error{File: link, Cause: "the link leads outside the repository's files, so it is not followed; check the output of helm package instead"}
}

func (r *chartReader) checkSize(more int64) error {
	if r.size+more <= maxChartSize && len(r.entries) <= maxChartFiles {
		return nil
	}
	cause := fmt.Sprintf("the chart holds more than the limit of %d MiB or %d files", maxChartSize>>20, maxChartFiles)
	return &object.Error{File: r.root, Cause: cause}
}

func (r *chartReader) readFile(name string, info fs.FileInfo) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, &object.Error{File: name, Cause: "not a regular file"}
	}
	if err := r.checkSize(info.Size()); err != nil {
		return nil, err
	}
	if draft, found := r.drafts.Of(name); found {
		return draft.After, nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, object.FileError(name, err)
	}
	return data, nil
}

func (r *chartReader) unpack(dir string, packed chartEntry) error {
	if err := r.measure(packed.data); err != nil {
		return err
	}
	unpacked, err := archive.LoadArchiveFiles(bytes.NewReader(packed.data))
	if err != nil {
		return &object.Error{File: packed.shown, Cause: "not a readable chart archive: " + err.Error()}
	}
	for _, file := range unpacked {
		entry := chartEntry{
			name:    path.Join(dir, file.Name),
			shown:   packed.shown + "/" + file.Name,
			data:    file.Data,
			fetched: packed.fetched,
			packed:  true,
		}
		if err := r.add(entry); err != nil {
			return err
		}
	}
	return nil
}

// measure refuses an archive bomb by its headers, before any of it is held in memory.
func (r *chartReader) measure(data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil //nolint:nilerr // unpacking it gives the better message
	}
	const leastPerFile = maxChartSize / maxChartFiles / 2
	limited := &io.LimitedReader{R: unzipped, N: maxChartSize}
	entries := tar.NewReader(limited)
	var total int64
	for {
		header, err := entries.Next()
		if err != nil {
			break
		}
		total += max(header.Size, leastPerFile)
		if err := r.checkSize(total); err != nil {
			return err
		}
	}
	if limited.N == 0 {
		return r.checkSize(maxChartSize + 1)
	}
	return nil
}

func (r *chartReader) add(entry chartEntry) error {
	if err := r.checkSize(int64(len(entry.data))); err != nil {
		return err
	}
	r.size += int64(len(entry.data))
	depth, inChart := splitSubcharts(entry.name)
	if depth > maxChartDepth {
		return &object.Error{File: r.root, Cause: fmt.Sprintf("subcharts are nested more than %d deep", maxChartDepth)}
	}
	switch {
	case path.Dir(inChart) == "charts" && path.Ext(inChart) == ".tgz":
		// The suffix keeps Helm's loader from taking the folder for an archive.
		return r.unpack(entry.name+".d", entry)
	case inChart == valuesFile || isMetadataFile(inChart):
		text, err := decode.TextOf(entry.shown, entry.data)
		if err != nil {
			return err
		}
		entry.data = text.UTF8
		if err := render.CheckAliases(entry.shown, entry.data); err != nil {
			return err
		}
	default:
		entry.data = bytes.TrimPrefix(entry.data, []byte("\ufeff")) // as Helm's loader does
	}
	r.entries = append(r.entries, entry)
	return nil
}

// isMetadataFile is true of the files that name a chart and its dependencies.
func isMetadataFile(inChart string) bool {
	return slices.Contains([]string{ChartFile, "Chart.lock", "requirements.yaml", "requirements.lock"}, inChart)
}

// splitSubcharts returns how many subcharts deep a file lies, and its name within the innermost one.
func splitSubcharts(name string) (depth int, inChart string) {
	for {
		below, found := strings.CutPrefix(name, "charts/")
		_, rest, inSubchart := strings.Cut(below, "/")
		if !found || !inSubchart {
			return depth, name
		}
		depth++
		name = rest
	}
}

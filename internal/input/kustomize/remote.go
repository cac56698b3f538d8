package kustomize

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/text/redact"
)

// remoteName mirrors the names that Kustomize's loader fetches. Check it against api/internal/git on each upgrade.
var remoteName = regexp.MustCompile(`(?i)^(?:[a-z+]+://|git::|[\w-]+@|github\.com[/:])[^\n]*$`)

// localName is fetch for a resource or a component, without which the rest can be built.
func (p *plan) localName(l *layer, written string) (name string, available bool) {
	name, err := p.fetch(l, written)
	if err != nil {
		p.leaveOut(remoteGap(l, written, err))
		return "", false
	}
	// A tree says so of a submodule that is not checked out.
	_, err = p.disk.isDir(l.pathOf(name))
	if absent, isAbsent := errors.AsType[*gap.Error](err); isAbsent {
		p.leaveOut(gap.FromError(absent.Kind, p.install.Source.Path, absent, absent.Help))
		return "", false
	}
	return name, true
}

// fetch returns the name under which Kustomize finds what a layer names. A remote file or base comes from the cache,
// unless Kustomize may fetch it by itself.
func (p *plan) fetch(l *layer, written string) (string, error) {
	if !remoteName.MatchString(written) {
		return written, nil
	}
	// github.com/org/repo is a folder if there is one of that name.
	if !strings.Contains(written, ":") && p.disk.exists(l.pathOf(written)) {
		return "./" + written, nil
	}
	if p.spec.AllowRemote {
		return written, nil
	}
	base, isBase := parseRemoteBase(written)
	if !isBase {
		return p.fetchFile(l, written)
	}
	name, err := p.fetchBase(l, base)
	if err == nil || !base.mayBeFile {
		return name, err
	}
	if name, fileErr := p.fetchFile(l, written); fileErr == nil {
		return name, nil
	}
	return "", err
}

func (p *plan) fetchFile(l *layer, address string) (string, error) {
	item, err := p.spec.Helm.Cache.File(address)
	if err != nil {
		return "", err
	}
	data, err := decode.InputBytes(item.Path, nil)
	if err != nil {
		return "", errors.New("its copy in the cache cannot be read")
	}
	// A generator takes its key from the name.
	withoutQuery, _, _ := strings.Cut(address, "?")
	base := path.Base(path.Clean("/file/" + withoutQuery))
	return p.disk.attach(l.dir, base, attachment{shown: item.Address, data: data}), nil
}

func (p *plan) fetchBase(l *layer, base remoteBase) (string, error) {
	name, err := tree.Join(".", base.dir)
	if err != nil {
		return "", &gap.Error{Kind: gap.NotRendered, Message: "its path leads outside the repository", Help: helpBuild}
	}
	item, err := p.spec.Helm.Cache.Git(cache.GitRef{URL: base.repository, Revision: base.ref})
	if err != nil {
		return "", err
	}
	root := p.mountOnce(item)
	// Kustomize takes no absolute path for a base.
	return filepath.Rel(l.dir, filepath.Join(root, filepath.FromSlash(name)))
}

// mountOnce gives a commit the same path each time, so that a cycle through it shows.
func (p *plan) mountOnce(item cache.Item) string {
	if _, known := p.commits[item.Path]; !known {
		files := tree.Repository(tree.Fetched(item.Path, item.Address))
		leaveOut := func(err error) { p.leaveOut(gap.FromError(gap.NotFetched, p.install.Source.Path, err, "")) }
		p.commits[item.Path] = p.disk.mount(tree.Watch(files, leaveOut))
	}
	return p.commits[item.Path]
}

func remoteGap(l *layer, written string, err error) gap.Gap {
	g := gap.FromError(gap.NotFetched, l.file.Path, err, "remove the cache's folder, and pass --fetch")
	if g.Help == cache.HelpFetch {
		g.Message = redact.URL(written) + " is remote"
		g.Help = "pass --allow-remote with no --mirror to have Kustomize fetch it, or --fetch to download it into the cache"
		return g
	}
	g.Message = redact.URL(written) + " is remote: " + g.Message
	return g
}

// remoteBase is a folder of a Git repository.
type remoteBase struct {
	repository string
	dir        string
	ref        string
	// mayBeFile means that nothing in the address tells a repository from a file.
	mayBeFile bool
}

// gitAddress is a scheme, a user and a host with its separator, and then a path. All but the host may be missing.
var gitAddress = regexp.MustCompile(`(?i)^(?:git::)?([a-z+]+://[^/]*/|[\w-]+@[^/:]+[/:]|github\.com[/:])(.+)$`)

// parseRemoteBase splits an address as Kustomize's api/internal/git does. It returns false for that of a file.
func parseRemoteBase(written string) (remoteBase, bool) {
	address, rawQuery, _ := strings.Cut(written, "?")
	match := gitAddress.FindStringSubmatch(address)
	if match == nil {
		return remoteBase{}, false
	}
	host := match[1]
	lowerHost := strings.ToLower(host)
	isHTTP := strings.HasPrefix(lowerHost, "http")
	if isHTTP && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(address)) {
		return remoteBase{}, false
	}
	if strings.HasPrefix(lowerHost, "github.com") {
		host = "https://github.com/"
	}
	repository, dir, isMarked := splitRepository(match[2])
	if repository == "" {
		return remoteBase{}, false
	}
	query, _ := url.ParseQuery(rawQuery) // Kustomize ignores a bad query too
	base := remoteBase{repository: host + repository, dir: dir, ref: cmp.Or(query.Get("ref"), query.Get("version"))}
	base.mayBeFile = isHTTP && !isMarked && base.ref == ""
	return base, true
}

// splitRepository ends the repository at a marker, or else after an owner and a name.
func splitRepository(whole string) (repository, dir string, isMarked bool) {
	if project, rest, found := strings.Cut(whole, "_git/"); found {
		name, dir, _ := strings.Cut(rest, "/")
		return project + "_git/" + name, dir, true
	}
	if repository, dir, found := strings.Cut(whole, "//"); found {
		return repository, dir, true
	}
	if repository, dir, found := strings.Cut(whole, ".git"); found {
		return repository + ".git", dir, true
	}
	segments := strings.Split(whole, "/")
	if len(segments) < 2 {
		return "", "", false
	}
	return path.Join(segments[:2]...), path.Join(segments[2:]...), false
}

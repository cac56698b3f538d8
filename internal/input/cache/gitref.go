package cache

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/internal/input/cache/git"
	"nodefit.dev/nodefit/internal/input/cache/store"
)

const maxRepositorySize = 500 << 20

// The stored names of a repository are HEAD, or start with refs/ or with one of these.
const (
	commitPrefix   = "commit "
	revisionPrefix = "revision "
)

const (
	head     = "HEAD"
	branches = "refs/heads/"
	gitTags  = "refs/tags/"
)

var (
	commitPattern      = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	shortCommitPattern = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
)

// revision is all that a GitRef may mean, in the order in which it is tried.
type revision struct {
	// name is the stored name, and shown what the user wrote.
	name  string
	shown string

	refs []string
	// versions is a range of tags, and commit a whole or abbreviated hash. Either may be empty.
	versions string
	commit   string
}

func newRevision(ref GitRef) revision {
	switch {
	case ref.Commit != "":
		commit := strings.ToLower(ref.Commit)
		return revision{name: commitPrefix + commit, shown: commit, commit: commit}
	case ref.Name != "":
		// Flux takes this suffix for the commit of an annotated tag, which is meant here anyway.
		name := strings.TrimSuffix(ref.Name, "^{}")
		return revision{name: name, shown: name, refs: []string{name}}
	case ref.Semver != "":
		return revision{name: rangePrefix + ref.Semver, shown: ref.Semver, versions: ref.Semver}
	case ref.Tag != "":
		return revision{name: gitTags + ref.Tag, shown: ref.Tag, refs: []string{gitTags + ref.Tag}}
	case ref.Branch != "":
		return revision{name: branches + ref.Branch, shown: ref.Branch, refs: []string{branches + ref.Branch}}
	}
	return guessRevision(ref.Revision)
}

func guessRevision(text string) revision {
	switch {
	case text == "" || text == head:
		return revision{name: head, refs: []string{head}}
	case commitPattern.MatchString(strings.ToLower(text)):
		return newRevision(GitRef{Commit: text})
	case strings.HasPrefix(text, "refs/"):
		return newRevision(GitRef{Name: text})
	}
	r := revision{name: revisionPrefix + text, shown: text, refs: []string{branches + text, gitTags + text}}
	if shortCommitPattern.MatchString(strings.ToLower(text)) {
		r.commit = strings.ToLower(text)
		return r
	}
	// To Argo CD, 1.2 is a name and 1.2.* a range.
	if chartVersion(text) == nil && newRange(text, tagVersion).constraints != nil {
		r.versions = text
	}
	return r
}

func (r revision) pins() []string {
	var pins []string
	if r.commit != "" {
		pins = append(pins, commitPrefix+r.commit)
	}
	if isExact(r.versions) {
		pins = append(pins, r.name)
	}
	for _, name := range r.refs {
		tag, isTag := strings.CutPrefix(name, gitTags)
		if isTag && isExact(tag) {
			pins = append(pins, name)
		}
	}
	return pins
}

func (r revision) candidates(cached []store.Ref) []store.Ref {
	var found []store.Ref
	for _, ref := range cached {
		isCommit := r.commit != "" && strings.HasPrefix(ref.Name, commitPrefix+r.commit)
		if isCommit || slices.Contains(r.refs, ref.Name) {
			found = append(found, ref)
		}
	}
	if r.versions != "" {
		found = append(found, newRange(r.versions, tagVersion).among(gitTags)(cached)...)
	}
	return found
}

// pick returns the name of the ref that is meant. It is empty if the revision can only be a commit.
func (r revision) pick(commits map[string]string) (string, error) {
	for _, name := range r.refs {
		if commits[name] != "" {
			return name, nil
		}
	}
	if r.commit != "" {
		return "", nil
	}
	if r.versions == "" {
		return "", failure.New(failure.NotFound, "the repository has no %s", strings.Join(r.refs, " and no "))
	}
	var tags []string
	for name := range commits {
		if tag, isTag := strings.CutPrefix(name, gitTags); isTag {
			tags = append(tags, tag)
		}
	}
	tag, err := newRange(r.versions, tagVersion).pick(tags)
	return gitTags + tag, err
}

// Git returns the folder of a commit's files.
func (c *Cache) Git(ref GitRef) (Item, error) {
	c = c.orEmpty()
	address, err := git.ParseURL(ref.URL)
	if err != nil {
		return Item{}, badAddress(ref.URL, err)
	}
	wanted := newRevision(ref)
	shown := joinSet(show(address.URL), "@", wanted.shown)
	if ref.Commit != "" && !shortCommitPattern.MatchString(wanted.commit) {
		return Item{}, notFetched(shown, failure.New(failure.BadReference, "the commit is not 7 or more hex digits"))
	}
	repository := gitRepository{cache: c, address: address, source: gitSource(address.URL)}
	return c.get(lookup{
		source:     repository.source,
		name:       wanted.name,
		address:    shown,
		pins:       wanted.pins(),
		candidates: wanted.candidates,
		fetch:      func() (store.Ref, error) { return repository.fetch(wanted) },
		open: func(ref store.Ref) (Item, bool) {
			path, found := c.store.Tree(ref.Digest)
			return Item{Path: path, Address: joinSet(show(address.URL), "@", ref.Version), Revision: ref.Commit}, found
		},
	})
}

// gitSource is the same for a repository's HTTPS and SSH addresses.
func gitSource(address *url.URL) string {
	return "git " + download.Host(address) + strings.TrimSuffix(strings.TrimRight(address.Path, "/"), ".git")
}

type gitRepository struct {
	cache   *Cache
	address git.Address
	source  string
}

func (r gitRepository) fetch(wanted revision) (store.Ref, error) {
	if len(wanted.refs) == 0 && wanted.commit != "" {
		return r.fetchCommit(wanted.commit, "")
	}
	commits, err := r.list(wanted)
	if err != nil {
		return store.Ref{}, err
	}
	name, err := wanted.pick(commits)
	if err != nil {
		return store.Ref{}, err
	}
	if name == "" {
		return r.fetchCommit(wanted.commit, "")
	}
	ref, err := r.fetchCommit(commits[name], name)
	ref.Name = name
	ref.Version = shortName(name)
	return ref, err
}

func shortName(name string) string {
	if name == head {
		return ""
	}
	if branch, isBranch := strings.CutPrefix(name, branches); isBranch {
		return branch
	}
	return strings.TrimPrefix(name, gitTags)
}

// list returns the commit of each ref. It leaves out those of pull requests if it can, since they may be very many.
func (r gitRepository) list(wanted revision) (map[string]string, error) {
	isOther := func(name string) bool { return !strings.HasPrefix(name, branches) && !strings.HasPrefix(name, gitTags) }
	scope := git.BranchesAndTags
	if slices.ContainsFunc(wanted.refs, isOther) {
		scope = git.AllRefs
	}
	return r.cache.gitRefs.do(r.address.URL.String()+"\n"+string(scope), func() (map[string]string, error) {
		var commits map[string]string
		err := r.run("", func(remote *git.Remote) error {
			var err error
			commits, err = remote.List(scope)
			return err
		})
		return commits, err
	})
}

// fetchCommit stores a commit's files. If a ref is known to lead to it, that is what the server is asked for.
func (r gitRepository) fetchCommit(commit, name string) (store.Ref, error) {
	c := r.cache
	return c.downloads.do(r.address.URL.String()+"\n"+commit, func() (store.Ref, error) {
		known, _ := c.store.Ref(r.source, commitPrefix+commit)
		if _, found := c.store.Tree(known.Digest); found {
			return known, nil
		}
		var ref store.Ref
		err := r.run(cmp.Or(shortName(name), commit), func(remote *git.Remote) error {
			var err error
			ref.Commit, err = remote.Fetch(commit, name)
			if err != nil {
				return err
			}
			ref.Digest, err = remote.Export(ref.Commit, c.store.AddTree)
			return err
		})
		if err != nil {
			return store.Ref{}, err
		}
		ref.Name = commitPrefix + ref.Commit
		ref.Version = ref.Commit
		// An abbreviated hash is recorded too, since only the whole history can resolve it.
		asked := ref
		if strings.HasPrefix(ref.Commit, commit) {
			asked.Name = commitPrefix + commit
		}
		return ref, errors.Join(c.store.SetRef(r.source, ref), c.store.SetRef(r.source, asked))
	})
}

func (r gitRepository) run(version string, work func(*git.Remote) error) error {
	c := r.cache
	label := joinSet(show(r.address.URL), "@", version)
	task := download.Task{URL: r.address.URL, Label: label, Limit: maxRepositorySize}
	return c.client.Run(task, func(attempt *download.Attempt) error {
		dir, err := c.store.TempDir()
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		return work(git.NewRemote(r.address, c.options.Mirrors, attempt, dir))
	})
}

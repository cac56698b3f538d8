package cache

import (
	"io"
	"net/url"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/internal/input/cache/store"
)

const (
	maxIndexSize = 200 << 20
	// versionPrefix starts the stored name of a chart's version or range.
	versionPrefix = "version "
)

// Chart returns a packed chart.
func (c *Cache) Chart(ref ChartRef) (Item, error) {
	c = c.orEmpty()
	ref.Version = strings.TrimSpace(ref.Version)
	repository, err := c.expandAlias(strings.TrimSpace(ref.Repository))
	if err != nil {
		return Item{}, notFetched(joinSet(ref.Repository, "/", ref.Name), err)
	}
	ref.Repository = repository
	switch {
	case strings.HasPrefix(repository, "oci://"):
		return c.ociChart(ref)
	case ref.Name == "":
		return c.file(repository, store.Expected{Archive: true})
	}
	return c.indexedChart(ref)
}

// expandAlias reads @NAME and alias:NAME, by which a dependency names a repository of helm repo add.
func (c *Cache) expandAlias(repository string) (string, error) {
	for _, prefix := range []string{"@", "alias:"} {
		name, isAlias := strings.CutPrefix(repository, prefix)
		if !isAlias {
			continue
		}
		address, found := c.repositories().URL(name)
		if !found {
			return "", failure.New(failure.BadReference, "helm repo add has no repository named %s", name)
		}
		return address, nil
	}
	return repository, nil
}

func (c *Cache) indexedChart(ref ChartRef) (Item, error) {
	repository, err := parseHTTP(ref.Repository)
	if err != nil {
		return Item{}, badAddress(joinSet(ref.Repository, "/", ref.Name), err)
	}
	address := show(repository) + "/" + ref.Name
	wanted := newRange(ref.Version, chartVersion)
	l := lookup{
		source:     "chart " + identity(repository) + " " + ref.Name,
		name:       versionPrefix + ref.Version,
		address:    joinSet(address, ":", ref.Version),
		candidates: wanted.among(versionPrefix),
		fetch:      func() (store.Ref, error) { return c.fetchChart(c.withLogin(repository), ref.Name, wanted) },
		open: func(ref store.Ref) (Item, bool) {
			path, found := c.store.Blob(ref.Digest)
			return Item{Path: path, Address: address + ":" + ref.Version, Revision: ref.Digest}, found
		},
	}
	if isExact(ref.Version) {
		l.pins = []string{l.name}
	}
	return c.get(l)
}

func (c *Cache) fetchChart(repository *url.URL, name string, wanted versionRange) (store.Ref, error) {
	key := repository.User.String() + "@" + identity(repository)
	list, err := c.indexes.do(key, func() (*index, error) { return c.downloadIndex(repository) })
	if err != nil {
		return store.Ref{}, during("index.yaml", err)
	}
	entry, err := list.find(name, wanted)
	if err != nil {
		return store.Ref{}, err
	}
	source := "chart " + identity(repository) + " " + name
	picked := store.Ref{Name: versionPrefix + entry.Version, Version: entry.Version}
	return c.downloads.do(source+"\n"+picked.Name, func() (store.Ref, error) {
		// Some indexes have no digest, and some servers pack a chart anew for each request.
		known, _ := c.store.Ref(source, picked.Name)
		if _, found := c.store.Blob(known.Digest); found && entry.digest() == "" {
			return known, nil
		}
		picked.Digest, err = c.downloadChart(repository, entry)
		return picked, err
	})
}

func (c *Cache) downloadIndex(repository *url.URL) (*index, error) {
	address := repository.JoinPath("index.yaml")
	address.Path = "/" + strings.TrimPrefix(address.Path, "/")
	var text []byte
	task := download.Task{URL: address, Label: show(address), Limit: maxIndexSize}
	err := c.client.Run(task, func(attempt *download.Attempt) error {
		body, err := attempt.GetText(address)
		if err != nil {
			return err
		}
		defer body.Close()
		text, err = io.ReadAll(body)
		return err
	})
	if err != nil {
		return nil, err
	}
	return newIndex(text), nil
}

// downloadChart returns the digest of the blob that it has stored.
func (c *Cache) downloadChart(repository *url.URL, entry indexEntry) (string, error) {
	address, err := chartURL(repository, entry.URLs[0])
	if err != nil {
		return "", err
	}
	// A repository that has moved to a registry may keep its index.
	if address.Scheme == "oci" {
		return c.downloadMovedChart(address, entry.Version)
	}
	digest, err := c.downloadFile(c.withLogin(address), store.Expected{Digest: entry.digest(), Archive: true})
	if err != nil {
		return "", during(show(address), err)
	}
	return digest, nil
}

// chartURL resolves a URL of an index as Helm does: a relative one keeps the repository's query.
func chartURL(repository *url.URL, written string) (*url.URL, error) {
	reference, err := url.Parse(written)
	if err != nil {
		return nil, failure.New(failure.Corrupt, "index.yaml gives it a URL that is not valid")
	}
	address := repository.JoinPath("/").ResolveReference(reference)
	if !download.IsHTTP(address) && address.Scheme != "oci" {
		return nil, failure.New(failure.BadReference, "index.yaml gives it a %s:// URL, which is not supported", address.Scheme)
	}
	if reference.Host == "" && repository.RawQuery != "" {
		address.RawQuery = repository.RawQuery
	}
	if address.User == nil && download.SharesLogin(repository, address) {
		address.User = repository.User
	}
	return address, nil
}

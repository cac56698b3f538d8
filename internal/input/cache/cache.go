// Package cache downloads charts, artifacts and Git repositories, and keeps them on disk.
//
// Every method blocks, and is safe to call from many goroutines. Every error is a *gap.Error.
package cache

import "nodefit.dev/nodefit/internal/model/gap"

// Cache is the cache folder, and the permission to add to it. A nil Cache holds nothing and fetches nothing.
type Cache struct{}

// ChartRef names a chart in a repository.
type ChartRef struct {
	// Repository is an http, https or oci URL. With no Name, it is the chart's own: oci://HOST/PATH, or that of a .tgz.
	Repository string
	Name       string
	// Version is a version, a range or an OCI digest. Empty means the latest.
	Version string
}

// OCIRef names an artifact as Flux does: Digest beats Semver, which beats Tag.
type OCIRef struct {
	// URL is oci://HOST/PATH.
	URL          string
	Digest       string
	Semver       string
	SemverFilter string
	Tag          string
	// MediaType picks the layer. Empty means the first.
	MediaType string
}

// GitRef names a commit. The first field that is set decides; with none, it is the default branch.
type GitRef struct {
	URL    string
	Commit string
	// Name is a whole reference, such as refs/pull/1/head.
	Name   string
	Semver string
	Tag    string
	Branch string
	// Revision is any of those, as Argo CD's targetRevision is.
	Revision string
}

// Item is a file or folder in the cache.
type Item struct {
	// Path is never shown, and never written to.
	Path string
	// Address stands for the item in reports. It has the version that was picked, and no credentials.
	Address string
	// Revision is the commit, or the digest of an OCI manifest or of a file.
	Revision string
}

// Chart returns a packed chart.
func (c *Cache) Chart(ref ChartRef) (Item, error) { return notCached(ref.Repository + "/" + ref.Name) }

// Layer returns one layer of an artifact as it was pushed, such as a packed chart.
func (c *Cache) Layer(ref OCIRef) (Item, error) { return notCached(ref.URL) }

// Unpacked returns the folder that such a layer holds.
func (c *Cache) Unpacked(ref OCIRef) (Item, error) { return notCached(ref.URL) }

// Git returns the folder of a commit's files.
func (c *Cache) Git(ref GitRef) (Item, error) { return notCached(ref.URL) }

// File returns the file at an http or https URL.
func (c *Cache) File(url string) (Item, error) { return notCached(url) }

func notCached(address string) (Item, error) {
	return Item{}, &gap.Error{Kind: gap.NotFetched, Message: address + " is not in the cache", Help: "pass --fetch to download it"}
}

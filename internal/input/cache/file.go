package cache

import (
	"net/url"

	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/cache/store"
)

// maxFileSize is the limit of a chart, a layer or any other file.
const maxFileSize = 100 << 20

// File returns the file at an http or https URL.
func (c *Cache) File(url string) (Item, error) { return c.orEmpty().file(url, store.Expected{}) }

func (c *Cache) file(text string, expected store.Expected) (Item, error) {
	address, err := parseHTTP(text)
	if err != nil {
		return Item{}, badAddress(text, err)
	}
	name := "file"
	if expected.Archive {
		name = "archive"
	}
	return c.get(lookup{
		source:  "file " + identity(address),
		name:    name,
		address: show(address),
		fetch: func() (store.Ref, error) {
			digest, err := c.downloadFile(c.withLogin(address), expected)
			return store.Ref{Name: name, Digest: digest}, err
		},
		open: func(ref store.Ref) (Item, bool) {
			path, found := c.store.Blob(ref.Digest)
			return Item{Path: path, Address: show(address), Revision: ref.Digest}, found
		},
	})
}

// withLogin adds the login from helm repo add to a URL that has none.
func (c *Cache) withLogin(address *url.URL) *url.URL {
	if address.User != nil {
		return address
	}
	known := *address
	known.User = c.repositories().User(address)
	return &known
}

// downloadFile returns the digest of the blob that it has stored.
func (c *Cache) downloadFile(address *url.URL, expected store.Expected) (string, error) {
	if _, found := c.store.Blob(expected.Digest); found {
		return expected.Digest, nil
	}
	var digest string
	task := download.Task{URL: address, Label: show(address), Limit: maxFileSize}
	err := c.client.Run(task, func(attempt *download.Attempt) error {
		body, err := attempt.Get(address)
		if err != nil {
			return err
		}
		defer body.Close()
		digest, err = c.store.AddBlob(body, expected)
		return err
	})
	return digest, err
}

package cache

import (
	"cmp"
	"net/url"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/internal/text/redact"
)

// parseURL drops the parser's error, which quotes the URL.
func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Hostname() == "" {
		return nil, failure.New(failure.BadReference, "it is not a valid URL")
	}
	u.Fragment = ""
	return u, nil
}

func parseHTTP(text string) (*url.URL, error) {
	u, err := parseURL(text)
	if err != nil {
		return nil, err
	}
	if !download.IsHTTP(u) {
		return nil, failure.New(failure.BadReference, "%s:// is not supported", u.Scheme)
	}
	return u, nil
}

// badAddress is the error of an address that may not even parse.
func badAddress(text string, err error) error {
	return notFetched(cmp.Or(redact.Address(text), "an empty address"), err)
}

// show returns a URL without its user, password and query.
func show(u *url.URL) string {
	return u.Scheme + "://" + u.Host + strings.TrimRight(u.EscapedPath(), "/")
}

// identity gives one spelling to an HTTP URL. Logins are left out, so that a new password finds the same cache.
func identity(u *url.URL) string {
	text := u.Scheme + "://" + download.Host(u) + strings.TrimRight(u.EscapedPath(), "/")
	return joinSet(text, "?", u.RawQuery)
}

// joinSet appends the separator and the suffix, unless the suffix is empty.
func joinSet(text, separator, suffix string) string {
	if suffix == "" {
		return text
	}
	return text + separator + suffix
}

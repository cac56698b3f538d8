package download

import (
	"io"
	"net/http"
	"net/url"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

// Get returns the bytes at a URL as they are stored. The URL's user and password go to its own server alone.
func (a *Attempt) Get(address *url.URL) (io.ReadCloser, error) {
	// Some servers label a .tgz as gzip-encoded. Decoding it would change its digest.
	return a.get(address, http.Header{"Accept-Encoding": {"identity"}})
}

// GetText is like Get, but lets the server compress the transfer.
func (a *Attempt) GetText(address *url.URL) (io.ReadCloser, error) {
	return a.get(address, http.Header{})
}

func (a *Attempt) get(address *url.URL, header http.Header) (io.ReadCloser, error) {
	routed := a.client.options.Mirrors.Route(address)
	// net/http would send the URL's login on to other ports and to subdomains.
	anonymous := *routed
	anonymous.User = nil
	request, err := http.NewRequestWithContext(a.Context, http.MethodGet, anonymous.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header = header
	client := http.Client{Transport: withLogin{attempt: a, owner: routed}}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, failure.Status(response.StatusCode, "")
	}
	return response.Body, nil
}

// withLogin adds the user and password of a URL to the requests for that URL's server.
type withLogin struct {
	attempt *Attempt
	owner   *url.URL
}

func (w withLogin) RoundTrip(request *http.Request) (*http.Response, error) {
	if SharesLogin(w.owner, request.URL) {
		request = request.Clone(request.Context())
		setLogin(request, w.owner.User)
	}
	return w.attempt.RoundTrip(request)
}

// SharesLogin reports whether a login for one URL may go to another: on the same server, or from its port 80 up to HTTPS.
func SharesLogin(owner, other *url.URL) bool {
	upgraded := *owner
	upgraded.Scheme = "https"
	return Origin(other) == Origin(owner) || Origin(other) == Origin(&upgraded)
}

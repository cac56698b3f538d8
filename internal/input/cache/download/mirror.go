package download

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
)

// Mirrors sends the requests for some hosts elsewhere. The key is HOST, HOST:PORT or *.
type Mirrors map[string]*url.URL

var (
	hostPattern = regexp.MustCompile(`^(\*|([\w-]+(\.[\w-]+)*|\[[0-9a-fA-F:.]+\])(:\d+)?)$`)
	// secretParameter matches the names that tokens and signatures have in a query.
	secretParameter = regexp.MustCompile(`(?i)token|sig|key|secret|passw|credential|auth|jwt`)
)

// ParseMirrors reads pairs of the form HOST=URL. An error never repeats a URL, which may hold a password.
func ParseMirrors(pairs []string) (Mirrors, error) {
	mirrors := Mirrors{}
	for _, pair := range pairs {
		host, address, found := strings.Cut(pair, "=")
		if !found {
			return nil, errors.New("write HOST=URL, such as ghcr.io=https://mirror.example.com, or *=URL for every host")
		}
		if !hostPattern.MatchString(host) {
			return nil, errors.New("before the = comes a host name with no scheme or path, such as ghcr.io, or * alone")
		}
		target, err := url.Parse(address)
		if err != nil || !IsHTTP(target) {
			return nil, fmt.Errorf("the mirror of %s must be a URL that starts with https:// or http://", host)
		}
		if target.RawQuery != "" || target.Fragment != "" {
			return nil, fmt.Errorf("the URL of the mirror of %s must have no query and no fragment", host)
		}
		target.Path = strings.TrimRight(target.Path, "/")
		target.RawPath = strings.TrimRight(target.RawPath, "/")
		key := CanonicalHost(host)
		if earlier, found := mirrors[key]; found && earlier.String() != target.String() {
			return nil, fmt.Errorf("%s has two mirrors; give it one", host)
		}
		mirrors[key] = target
	}
	return mirrors, nil
}

// IsHTTP reports whether the URL is an http or https one with a host.
func IsHTTP(u *url.URL) bool {
	isWeb := u.Scheme == "http" || u.Scheme == "https"
	return isWeb && u.Hostname() != ""
}

// CanonicalHost gives one spelling to a host, and to Docker Hub's three names.
func CanonicalHost(host string) string {
	host = strings.ToLower(host)
	if host == "index.docker.io" || host == "registry-1.docker.io" {
		return "docker.io"
	}
	return host
}

// Origin is the scheme, host and port: what a credential belongs to.
func Origin(u *url.URL) string {
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), Port(u))
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "oci": "443", "ssh": "22", "git": "9418"}

// Port returns the URL's port, or that of its scheme.
func Port(u *url.URL) string { return cmp.Or(u.Port(), defaultPorts[u.Scheme]) }

// Host returns the canonical host, with the port only if that is not the scheme's.
func Host(u *url.URL) string {
	return CanonicalHost(strings.TrimSuffix(u.Host, ":"+defaultPorts[u.Scheme]))
}

// For returns the mirror of a URL's host, or nil. A host with no port stands for all its ports.
func (m Mirrors) For(u *url.URL) *url.URL {
	name := CanonicalHost(strings.TrimSuffix(strings.TrimSuffix(u.Host, ":"+u.Port()), "."))
	return cmp.Or(m[name+":"+Port(u)], m[name], m["*"])
}

// at returns a mirror that is on the URL's own server, or nil. It prefers the one with the longest path that holds the URL.
func (m Mirrors) at(u *url.URL) *url.URL {
	var best *url.URL
	for _, mirror := range m {
		if Origin(mirror) != Origin(u) {
			continue
		}
		if best == nil || closeness(mirror, u) > closeness(best, u) {
			best = mirror
		}
	}
	return best
}

func closeness(mirror, u *url.URL) int {
	if !strings.HasPrefix(u.Path, mirror.Path+"/") {
		return -1
	}
	return len(mirror.Path)
}

// Route returns where a request really goes: the URL itself, or its path on a mirror, without its credentials.
func (m Mirrors) Route(u *url.URL) *url.URL {
	mirror := m.For(u)
	if mirror == nil {
		return u
	}
	routed := &url.URL{
		Scheme:   mirror.Scheme,
		Host:     mirror.Host,
		Path:     mirror.Path + u.Path,
		RawPath:  mirror.EscapedPath() + u.EscapedPath(),
		RawQuery: withoutSecrets(u.RawQuery),
	}
	// A mirror may write its own address into an index.
	if Origin(u) == Origin(mirror) && closeness(mirror, u) >= 0 {
		routed.Path = u.Path
		routed.RawPath = u.RawPath
		routed.RawQuery = u.RawQuery
	}
	return routed
}

func withoutSecrets(query string) string {
	var kept []string
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		if !secretParameter.MatchString(name) {
			kept = append(kept, pair)
		}
	}
	return strings.Join(kept, "&")
}

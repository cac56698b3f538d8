// Package git downloads commits with the git program.
//
// The program rather than a library, because it alone knows the user's credential helpers, SSH settings and
// url.insteadOf rules, and speaks to every server. It works in an empty bare repository and checks nothing out,
// so no hook, filter or submodule of the download can run.
package git

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

// protocols leaves out file and ext, by which an input could read the disk or run a program.
var protocols = []string{"https", "http", "ssh", "git"}

var (
	scpPattern = regexp.MustCompile(`^(?:(\w[\w.+-]*)@)?(\w[\w.-]+):([^:\s]+)$`)
	// Neither can start with a dash, which ssh would take for an option.
	hostPattern = regexp.MustCompile(`^[\w:][\w.:-]*$`)
	userPattern = regexp.MustCompile(`^(\w[\w.+@-]*)?$`)
)

// Address is where a repository is.
type Address struct {
	// URL has the scheme ssh for an address in the style of scp.
	URL *url.URL
	// written is what git is given. In the style of scp, a path starts at the user's home.
	written string
}

// ParseURL reads a URL or USER@HOST:PATH.
func ParseURL(text string) (Address, error) {
	text = strings.TrimSpace(text)
	parts := scpPattern.FindStringSubmatch(text)
	if parts != nil && !strings.Contains(text, "://") && parts[2] != "file" {
		u := &url.URL{Scheme: "ssh", User: url.User(parts[1]), Host: parts[2], Path: "/" + strings.TrimPrefix(parts[3], "/")}
		return Address{URL: u, written: text}, nil
	}
	u, err := url.Parse(text)
	if err != nil || !slices.Contains(protocols, u.Scheme) {
		return Address{}, failure.New(failure.BadReference, "a Git URL must be https://, http://, ssh://, git:// or USER@HOST:PATH")
	}
	isBadUser := u.Scheme == "ssh" && !userPattern.MatchString(u.User.Username())
	if isBadUser || !hostPattern.MatchString(u.Hostname()) {
		return Address{}, failure.New(failure.BadReference, "its host or user is not valid")
	}
	u.RawQuery = ""
	u.Fragment = ""
	return Address{URL: u, written: u.String()}, nil
}

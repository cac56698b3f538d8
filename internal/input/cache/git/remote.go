package git

import (
	"bytes"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const (
	maxRedirects = 5
	maxListSize  = 64 << 20
	// verbatim overrides the download's own .gitattributes, which could drop, rewrite or filter files.
	verbatim = "* -export-ignore -export-subst -filter -ident -text -working-tree-encoding\n"
)

// Remote is one attempt at a repository.
type Remote struct {
	attempt *download.Attempt
	mirrors download.Mirrors
	// dir is an empty folder to work in.
	dir string
	// address is where requests go now, after mirrors and redirects.
	address  Address
	isMirror bool
}

// NewRemote runs nothing yet.
func NewRemote(address Address, mirrors download.Mirrors, attempt *download.Attempt, dir string) *Remote {
	r := &Remote{attempt: attempt, mirrors: mirrors, dir: dir}
	r.moveTo(address)
	return r
}

func (r *Remote) moveTo(address Address) {
	r.address = address
	if mirror := r.mirrors.For(address.URL); mirror != nil {
		routed := r.mirrors.Route(address.URL)
		routed.User = mirror.User
		r.address = Address{URL: routed, written: routed.String()}
		r.isMirror = true
	}
}

// Scope is which refs to list.
type Scope string

// The scopes, as flags of git ls-remote.
const (
	BranchesAndTags Scope = "--heads --tags"
	AllRefs         Scope = ""
)

// List returns the commit of each ref.
func (r *Remote) List(scope Scope) (map[string]string, error) {
	output, err := r.ask(append([]string{"ls-remote"}, strings.Fields(string(scope))...))
	if err != nil {
		return nil, err
	}
	commits := map[string]string{}
	for line := range strings.Lines(output) {
		hash, name, isRef := strings.Cut(strings.TrimSpace(line), "\t")
		isHash := len(hash) >= 40 && strings.Trim(hash, "0123456789abcdef") == ""
		if isRef && isHash {
			// An annotated tag is followed by its commit, under this suffix.
			commits[strings.TrimSuffix(name, "^{}")] = hash
		}
	}
	return commits, nil
}

// Fetch downloads a commit, whose hash may be abbreviated, and returns its whole hash.
// With the name of a ref, it downloads whichever commit that leads to by now.
func (r *Remote) Fetch(commit, name string) (string, error) {
	if err := r.create(len(commit) == 64); err != nil {
		return "", err
	}
	if name != "" {
		return r.fetchTip(name)
	}
	if len(commit) == 40 || len(commit) == 64 {
		found, err := r.fetchTip(commit)
		// Some servers give out only what a ref names.
		if !failure.Is(err, failure.Other) {
			return found, err
		}
	}
	if _, err := r.ask(fetchArgs(), "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"); err != nil {
		return "", err
	}
	found, err := r.commitOf(commit)
	if err != nil || !strings.HasPrefix(found, commit) {
		return "", failure.New(failure.NotFound, "the repository has no commit %s", commit)
	}
	return found, nil
}

func fetchArgs(more ...string) []string {
	return append([]string{"fetch", "--progress", "--no-tags", "--no-recurse-submodules"}, more...)
}

// fetchTip downloads no history, unless the server only has static files.
func (r *Remote) fetchTip(name string) (string, error) {
	const local = "refs/wanted"
	refspec := "+" + name + ":" + local
	_, err := r.ask(fetchArgs("--depth=1"), refspec)
	if failure.Is(err, failure.Other) && strings.Contains(err.Error(), "shallow") {
		_, err = r.ask(fetchArgs(), refspec)
	}
	if err != nil {
		return "", err
	}
	return r.commitOf(local)
}

func (r *Remote) commitOf(name string) (string, error) {
	var output bytes.Buffer
	err := r.run(&output, "rev-parse", "--verify", name+"^{commit}")
	return strings.TrimSpace(output.String()), err
}

func (r *Remote) gitDir() string { return filepath.Join(r.dir, "repository") }

func (r *Remote) create(isSHA256 bool) error {
	args := []string{"init", "--bare", "--template="}
	if isSHA256 {
		args = append(args, "--object-format=sha256")
	}
	if err := r.run(io.Discard, args...); err != nil {
		return err
	}
	info := filepath.Join(r.gitDir(), "info")
	if err := os.MkdirAll(info, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(info, "attributes"), []byte(verbatim), 0o644)
}

// Export gives a fetched commit's files to a function as a tar stream, and returns its result.
func (r *Remote) Export(commit string, read func(io.Reader) (string, error)) (string, error) {
	reader, writer := io.Pipe()
	done := make(chan error)
	go func() {
		err := r.run(writer, "archive", "--format=tar", commit)
		writer.CloseWithError(err)
		done <- err
	}()
	result, err := read(reader)
	reader.Close()
	if exportErr := <-done; err == nil {
		err = exportErr
	}
	return result, err
}

// ask runs a command against the server, and returns its output.
// Git is not left to follow redirects: it would take http.extraHeader along, and pass by the mirrors.
func (r *Remote) ask(command []string, refspecs ...string) (string, error) {
	for range maxRedirects {
		output := &limitedBuffer{limit: maxListSize}
		err := r.runWatched(output, slices.Concat(command, []string{"--", r.address.written}, refspecs))
		if output.isFull {
			return "", failure.OverLimit(maxListSize)
		}
		moved, isRedirect := errors.AsType[*redirect](err)
		if !isRedirect {
			return output.text.String(), err
		}
		if err := r.follow(moved.location); err != nil {
			return "", err
		}
	}
	return "", failure.New(failure.Other, "stopped after %d redirects", maxRedirects)
}

func (r *Remote) follow(location string) error {
	from := r.address.URL
	base := from.JoinPath("info", "refs")
	// With url.insteadOf, an SSH address may have been asked over HTTPS.
	if !download.IsHTTP(from) {
		base.Scheme = "https"
		base.User = nil
	}
	to, err := base.Parse(location)
	if err != nil || !download.IsHTTP(to) {
		return failure.New(failure.Other, "the server redirects to something other than an HTTP URL")
	}
	path, isRepository := strings.CutSuffix(to.Path, "/info/refs")
	if !isRepository {
		return failure.New(failure.Denied, "the server redirects to a page, perhaps one to log in")
	}
	next := &url.URL{Scheme: to.Scheme, Host: to.Host, Path: path}
	if !download.SharesLogin(from, next) {
		r.moveTo(Address{URL: next, written: next.String()})
		return nil
	}
	next.User = from.User
	r.address = Address{URL: next, written: next.String()}
	return nil
}

type limitedBuffer struct {
	text   strings.Builder
	limit  int
	isFull bool
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > b.limit {
		b.isFull = true
		return 0, io.ErrShortWrite
	}
	return b.text.Write(p)
}

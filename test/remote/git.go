package remote

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	gitCall = regexp.MustCompile(`^(.+?)(?:\.git)?/*(/info/refs|/git-upload-pack)$`)
	version = regexp.MustCompile(`^v?\d+\.\d+\.\d+`)
)

// gitEnvironment shuts out the user's settings, and makes the same files give the same commit.
var gitEnvironment = []string{
	"GIT_CONFIG_NOSYSTEM=1",
	"GIT_CONFIG_GLOBAL=" + os.DevNull,
	"GIT_AUTHOR_NAME=test",
	"GIT_AUTHOR_EMAIL=test@example.com",
	"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z",
	"GIT_COMMITTER_NAME=test",
	"GIT_COMMITTER_EMAIL=test@example.com",
	"GIT_COMMITTER_DATE=2026-01-01T00:00:00Z",
}

func refName(short string) string {
	if version.MatchString(short) {
		return "refs/tags/" + short
	}
	return "refs/heads/" + short
}

// GitDir returns the bare repository that is served at a path such as org/repo.
func (s *Server) GitDir(repository string) string {
	return filepath.Join(s.dir, strings.TrimSuffix(repository, ".git")+".git")
}

// Git runs a command in a served repository, and returns its output.
func (s *Server) Git(repository string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"--git-dir", s.GitDir(repository)}, args...)...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, gitEnvironment...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

// AddCommit commits a folder to a ref such as refs/heads/main, and returns the commit. The default branch is main.
// A tag is an annotated one.
func (s *Server) AddCommit(repository, ref, dir string) (string, error) {
	if err := os.MkdirAll(s.GitDir(repository), 0o755); err != nil {
		return "", err
	}
	for _, args := range [][]string{
		{"init", "--bare", "--template=", "--initial-branch=main"},
		{"read-tree", "--empty"},
		{"-C", dir, "--work-tree", ".", "add", "--all", "--force"},
	} {
		if _, err := s.Git(repository, args...); err != nil {
			return "", err
		}
	}
	tree, err := s.Git(repository, "write-tree")
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "-m", ref, tree}
	if parent, err := s.Git(repository, "rev-parse", "--verify", ref+"^{commit}"); err == nil {
		args = append(args, "-p", parent)
	}
	commit, err := s.Git(repository, args...)
	if err != nil {
		return "", err
	}
	args = []string{"update-ref", ref, commit}
	if tag, isTag := strings.CutPrefix(ref, "refs/tags/"); isTag {
		args = []string{"tag", "--force", "-m", tag, tag, commit}
	}
	_, err = s.Git(repository, args...)
	return commit, err
}

// serveGit speaks the smart protocol through git's own CGI program.
func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	program, err := exec.LookPath("git")
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotImplemented)
		return
	}
	parts := gitCall.FindStringSubmatch(r.URL.Path)
	r = r.Clone(r.Context())
	r.URL.Path = parts[1] + ".git" + parts[2]
	backend := cgi.Handler{
		Path:   program,
		Args:   []string{"http-backend"},
		Env:    append([]string{"GIT_PROJECT_ROOT=" + s.dir, "GIT_HTTP_EXPORT_ALL=1"}, gitEnvironment...),
		Stderr: io.Discard,
	}
	backend.ServeHTTP(w, r)
}

package cache_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const gitURL = "https://git.test/org/repo"

func TestGitRevisions(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	commits := map[string]string{"old": l.commit("refs/heads/main", "old")}
	for ref, content := range map[string]string{
		"refs/heads/main": "main", "refs/heads/team/dev": "dev", "refs/pull/1/head": "pull",
		"refs/tags/v1.2.0": "1.2", "refs/tags/v1.10.0": "1.10", "refs/tags/20260101": "date",
	} {
		commits[content] = l.commit(ref, content)
	}
	for ref, want := range map[cache.GitRef]string{
		{}:                                       "main",
		{Branch: "team/dev"}:                     "dev",
		{Tag: "v1.2.0", Branch: "main"}:          "1.2",
		{Semver: ">=1.0.0", Tag: "v1.2.0"}:       "1.10",
		{Name: "refs/pull/1/head", Semver: "*"}:  "pull",
		{Commit: commits["old"], Branch: "main"}: "old",
		{Name: "refs/tags/v1.2.0^{}"}:            "1.2",
		{Revision: "HEAD"}:                       "main",
		{Revision: "team/dev"}:                   "dev",
		{Revision: "v1.2.0"}:                     "1.2",
		{Revision: "1.*"}:                        "1.10",
		{Revision: "20260101"}:                   "date",
		{Revision: "refs/pull/1/head"}:           "pull",
		{Revision: commits["old"]}:               "old",
		{Revision: commits["old"][:8]}:           "old",
	} {
		ref.URL = gitURL
		l.dir = t.TempDir()
		fetched, err := l.online().Git(ref)
		must(t, err)
		equal(t, fmt.Sprint(ref), read(t, fetched.Path, "f"), want)
		equal(t, "commit", fetched.Revision, commits[want])
		cached, err := l.offline().Git(ref)
		must(t, err)
		equal(t, "from the cache", cached, fetched)
	}
	for _, ref := range []cache.GitRef{
		{URL: gitURL, Branch: "gone"},
		{URL: gitURL, Revision: "--upload-pack=true"},
		{URL: gitURL, Semver: "3.x"},
		{URL: gitURL, Commit: strings.Repeat("a", 40)},
		{URL: gitURL + "-gone"},
	} {
		_, err := l.online().Git(ref)
		wantFailure(t, err, failure.NotFound, "could not be fetched")
	}
}

func TestBranchMovesOnlyWithFetch(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	content := func(run *cache.Cache, ref cache.GitRef) string {
		ref.URL = gitURL
		item, err := run.Git(ref)
		must(t, err)
		return read(t, item.Path, "f")
	}
	main := cache.GitRef{Branch: "main"}
	first := l.commit("refs/heads/main", "one")
	l.commit("refs/tags/v1.0.0", "tag")
	equal(t, "at first", content(l.online(), main), "one")
	content(l.online(), cache.GitRef{Semver: "1.x"})
	l.commit("refs/heads/main", "two")

	before := l.count("")
	equal(t, "offline", content(l.offline(), main), "one")
	equal(t, "by another name", content(l.offline(), cache.GitRef{Revision: "main"}), "one")
	equal(t, "by another range", content(l.offline(), cache.GitRef{Revision: "^1"}), "tag")
	equal(t, "a commit", content(l.online(), cache.GitRef{Commit: first}), "one")
	equal(t, "a version", content(l.online(), cache.GitRef{Tag: "v1.0.0"}), "tag")
	equal(t, "requests", l.count(""), before)

	equal(t, "refreshed", content(l.online(), main), "two")
	l.Close()
	equal(t, "with the server down", content(l.online(), main), "two")
	equal(t, "warnings", len(l.warnings), 1)
}

func TestAbbreviatedCommitIsPinned(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	ref := cache.GitRef{URL: gitURL, Revision: l.commit("refs/heads/main", "one")[:7]}
	_, err := l.online().Git(ref)
	must(t, err)
	before := l.count("")
	_, err = l.online().Git(ref)
	must(t, err)
	equal(t, "requests", l.count(""), before)
}

func TestEverySpellingOfAGitURLGoesToTheMirror(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.commit("refs/heads/main", "one")
	for _, url := range []string{
		"ssh://git@git.test/org/repo", "ssh://git@git.test:22/org/repo.git", "git@git.test:org/repo.git",
		"git://git.test/org/repo", "https://GIT.test/org/repo.git/",
	} {
		l.dir = t.TempDir()
		_, err := l.online().Git(cache.GitRef{URL: url})
		must(t, err)
		_, err = l.offline().Git(cache.GitRef{URL: gitURL})
		must(t, err)
	}
}

func TestGitRefusesLocalAddresses(t *testing.T) {
	l := newLab(t)
	l.commit("refs/heads/main", "one")
	local := l.GitDir("org/repo")
	for _, url := range []string{
		"", local, "file://" + local, "file:" + local, "../repo", "ext::true", "fd::7", "--upload-pack=true",
		"ssh://-V/repo", "ssh://-V@git.test/repo", "-V:repo",
	} {
		_, err := l.online().Git(cache.GitRef{URL: url})
		wantFailure(t, err, failure.BadReference, "could not be fetched")
	}
	equal(t, "requests", l.count(""), 0)
}

func TestGitGivesFilesAsCommittedAndRunsNothing(t *testing.T) {
	l := newLab(t)
	files := folder(t, map[string]string{
		".gitattributes": "ignored export-ignore\nf export-subst filter=mark eol=crlf\n",
		"ignored":        "here",
		"f":              "$Format:%H$\n",
	})
	must(t, os.Symlink("f", filepath.Join(files, "link")))
	_, err := l.AddCommit("org/repo", "refs/heads/main", files)
	must(t, err)

	mark := filepath.Join(t.TempDir(), "ran")
	hooks := folder(t, map[string]string{"reference-transaction": "#!/bin/sh\ntouch " + mark + "\n"})
	settings := fmt.Sprintf("[core]\nhooksPath = %s\n[filter \"mark\"]\nsmudge = touch %s\n", hooks, mark)
	t.Setenv("HOME", folder(t, map[string]string{".gitconfig": settings}))
	// As in a pre-commit hook.
	own := t.TempDir()
	t.Setenv("GIT_DIR", own)
	t.Setenv("GIT_OBJECT_DIRECTORY", own)

	item, err := l.direct().Git(cache.GitRef{URL: l.URL + "/org/repo"})
	must(t, err)
	equal(t, "ignored", read(t, item.Path, "ignored"), "here")
	equal(t, "link", read(t, item.Path, "link"), "$Format:%H$\n")
	_, err = os.Stat(mark)
	equal(t, "nothing ran", os.IsNotExist(err), true)
	written, err := os.ReadDir(own)
	must(t, err)
	equal(t, "files in the user's repository", len(written), 0)
}

func TestGitFromOlderServers(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	old := l.commit("refs/heads/main", "old")
	l.commit("refs/heads/main", "new")
	_, err := l.Git("org/repo", "update-server-info")
	must(t, err)
	static := http.StripPrefix("/org/repo", http.FileServer(http.Dir(l.GitDir("org/repo"))))
	for name, server := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"static files": func(w http.ResponseWriter, r *http.Request, _ http.Handler) { static.ServeHTTP(w, r) },
		"protocol 0": func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			r.Header.Del("Git-Protocol")
			next.ServeHTTP(w, r)
		},
	} {
		l.Intercept(server)
		for revision, want := range map[string]string{"main": "new", old: "old"} {
			l.dir = t.TempDir()
			item, err := l.online().Git(cache.GitRef{URL: gitURL, Revision: revision})
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			equal(t, name, read(t, item.Path, "f"), want)
		}
	}
}

func TestGitIsNotInstalled(t *testing.T) {
	l := newLab(t)
	t.Setenv("PATH", t.TempDir())
	_, err := l.online().Git(cache.GitRef{URL: gitURL})
	wantFailure(t, err, failure.NoGit, "git program is not installed")
}

func TestSubmoduleIsAnEmptyFolder(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	first := l.commit("refs/heads/main", "one")
	_, err := l.Git("org/repo", "update-index", "--add", "--cacheinfo", "160000,"+first+",vendor/agent")
	must(t, err)
	tree, err := l.Git("org/repo", "write-tree")
	must(t, err)
	commit, err := l.Git("org/repo", "commit-tree", "-m", "Add a submodule", tree)
	must(t, err)
	_, err = l.Git("org/repo", "update-ref", "refs/heads/main", commit)
	must(t, err)

	item, err := l.online().Git(cache.GitRef{URL: gitURL})
	must(t, err)
	entries, err := os.ReadDir(filepath.Join(item.Path, "vendor", "agent"))
	must(t, err)
	equal(t, "files", len(entries), 0)
}

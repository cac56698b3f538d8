package gitops

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/text/redact"
	"nodefit.dev/nodefit/internal/text/words"
)

// Git returns this checkout, whatever the revision, if the URL is one of its remotes, or else if one of the paths
// exists in it. Any other repository comes from the cache. The URL is empty if the source is not among the inputs.
// Paths start at the repository's root, and may be patterns. An error is a *gap.Error.
func (s *Scope) Git(ref cache.GitRef, paths ...string) (tree.Tree, error) {
	if root, found := s.ownRoot(ref.URL, paths); found {
		return tree.Own(s.shown(root), s.Drafts, s.noteRead), nil
	}
	if ref.URL == "" {
		return nil, unknownSource(paths)
	}
	item, err := s.Helm.Cache.Git(ref)
	if err != nil {
		return nil, err
	}
	return tree.Fetched(item.Path, item.Address), nil
}

// Claim marks a file as one that the owner installs, if the repository is this checkout. It downloads nothing.
func (s *Scope) Claim(url, name string) {
	if root, found := s.ownRoot(url, []string{name}); found {
		_, _ = tree.Own(s.shown(root), s.Drafts, s.noteRead).ReadFile(name) // there may be none to claim
	}
}

func unknownSource(paths []string) error {
	message := "its source is not among the inputs"
	for _, path := range paths {
		if _, err := tree.Join(path); err != nil {
			const help = "give a path from the root of the repository"
			return &gap.Error{Kind: gap.NotFollowed, Message: path + " leads outside the repository", Help: help}
		}
	}
	if len(paths) > 0 {
		message += ", and this checkout has no " + words.Some(paths, 3, "or")
	}
	return &gap.Error{Kind: gap.NotFollowed, Message: message, Help: "add the source object to the inputs, or correct the path"}
}

// ownRoot returns the identity of the folder that stands for the repository, if that is the user's own.
func (s *Scope) ownRoot(url string, paths []string) (string, bool) {
	start := s.inputFolder()
	checkout := s.Checkouts.of(start)
	if slices.Contains(checkout.remotes, repositoryName(url)) {
		return checkout.root, true
	}
	if s.cameFrom(url) {
		return "", false
	}
	for _, root := range possibleRoots(start, checkout.root) {
		if !slices.ContainsFunc(paths, func(path string) bool { return holds(root, path) }) {
			continue
		}
		s.noteGuess(url, "where its paths exist here")
		return root, true
	}
	// Every repository has a root, so that path says nothing of which one is meant.
	if len(paths) > 0 && !slices.ContainsFunc(paths, isRoot) {
		return "", false
	}
	root := checkout.root
	if root == "" {
		root = s.namedFolder()
	}
	isNamedAlike := len(checkout.remotes) == 0 && filepath.Base(repositoryName(url)) == strings.ToLower(filepath.Base(root))
	if isNamedAlike {
		s.noteGuess(url, "by its name")
	}
	return root, url == "" || isNamedAlike
}

// IsOtherRemote reports whether the checkout has remotes, and the URL is none of them.
func (s *Scope) IsOtherRemote(url string) bool {
	remotes := s.Checkouts.of(s.inputFolder()).remotes
	return len(remotes) > 0 && !slices.Contains(remotes, repositoryName(url))
}

// noteGuess tells the user, since a third party's repository can have the same paths.
func (s *Scope) noteGuess(url, reason string) {
	if url != "" {
		s.notice(fmt.Sprintf("%s is no remote of this checkout, but was taken for it %s", redact.URL(url), reason))
	}
}

// inputFolder is the identity of the folder of the user's input that led to the owner.
func (s *Scope) inputFolder() string {
	path := files.Identity(s.Owner.Install.Root().Source.Path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	return filepath.Dir(path)
}

func (s *Scope) namedFolder() string {
	if s.NamedFolder == "" {
		return s.inputFolder()
	}
	return files.Identity(s.NamedFolder)
}

// cameFrom reports whether the owner itself was fetched from the repository.
func (s *Scope) cameFrom(url string) bool {
	file := s.Owner.Object.Origin.File
	if url == "" || files.Exists(file) {
		return false
	}
	rest, found := strings.CutPrefix(repositoryName(file), repositoryName(url))
	// The file's address goes on with a revision or a path. Anything else is the name of another repository.
	rest = strings.TrimPrefix(rest, ".git")
	return found && strings.IndexAny(rest, "@/") == 0
}

// shown writes a root as the user writes paths: from the working directory, unless the input was absolute.
func (s *Scope) shown(root string) string {
	if filepath.IsAbs(s.Owner.Install.Root().Source.Path) {
		return root
	}
	relative, err := filepath.Rel(files.Identity("."), root)
	if err != nil {
		return root
	}
	return relative
}

// possibleRoots lists the folders from which a path may start. A repository can be a folder of a larger checkout,
// or a copy with no .git.
func possibleRoots(start, checkout string) []string {
	var roots []string
	if checkout != "" {
		roots = append(roots, checkout)
	}
	for dir := start; dir != checkout && !isShared(dir); dir = filepath.Dir(dir) {
		roots = append(roots, dir)
	}
	return roots
}

// isShared is true of the folders that hold much besides a repository.
func isShared(dir string) bool {
	home, _ := os.UserHomeDir() // there may be none
	isHome := home != "" && dir == files.Identity(home)
	return isHome || dir == files.Identity(os.TempDir()) || dir == filepath.Dir(dir)
}

func isRoot(path string) bool {
	name, err := tree.Join(path)
	return err == nil && name == "."
}

// holds reports whether a path exists below the root. Of a pattern, the folders before its first wildcard must.
func holds(root, path string) bool {
	name, err := tree.Join(path)
	if err != nil || name == "." {
		return false
	}
	folder := tree.Own(root, nil, nil)
	if _, err := folder.Stat(name); err == nil {
		return true
	}
	base, pattern := doublestar.SplitPattern(name)
	if !strings.ContainsAny(pattern, "*?[{") {
		return false
	}
	if base != "." {
		return holds(root, base)
	}
	matches, _ := doublestar.Glob(folder, name) // a bad pattern matches nothing
	return len(matches) > 0
}

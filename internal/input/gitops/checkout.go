package gitops

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"nodefit.dev/nodefit/internal/input/files"
)

// Checkouts remembers the Git checkouts that hold the inputs. The zero value is ready for use.
type Checkouts struct {
	mutex  sync.Mutex
	byRoot map[string]checkout
}

// checkout is zero for a folder that is in none.
type checkout struct {
	root string
	// remotes are names from repositoryName.
	remotes []string
}

func (c *Checkouts) of(dir string) checkout {
	root := files.RepositoryRoot(dir)
	if root == "" {
		return checkout{}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.byRoot == nil {
		c.byRoot = map[string]checkout{}
	}
	if _, known := c.byRoot[root]; !known {
		c.byRoot[root] = checkout{root: root, remotes: remotesOf(root)}
	}
	return c.byRoot[root]
}

// remotesOf is empty if the configuration cannot be read. Sources are then known by their paths.
func remotesOf(root string) []string {
	file, err := os.Open(filepath.Join(gitFolder(root), "config"))
	if err != nil {
		return nil
	}
	defer file.Close()
	settings := config.New()
	if err := config.NewDecoder(file).Decode(settings); err != nil {
		return nil
	}
	var remotes []string
	for _, remote := range settings.Section("remote").Subsections {
		for _, url := range append(remote.OptionAll("url"), remote.OptionAll("pushurl")...) {
			if name := repositoryName(url); name != "" {
				remotes = append(remotes, name)
			}
		}
	}
	return remotes
}

// gitFolder follows the pointers of a submodule or a linked work tree (gitrepository-layout).
func gitFolder(root string) string {
	dir := filepath.Join(root, ".git")
	if pointer, err := os.ReadFile(dir); err == nil {
		dir = pointedTo(root, strings.TrimPrefix(string(pointer), "gitdir:"))
	}
	if pointer, err := os.ReadFile(filepath.Join(dir, "commondir")); err == nil {
		dir = pointedTo(dir, string(pointer))
	}
	return dir
}

func pointedTo(from, pointer string) string {
	path := strings.TrimSpace(pointer)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(from, path)
}

// spellings turn the URLs of one repository into one name, in order.
var spellings = []struct {
	pattern *regexp.Regexp
	with    string
}{
	// A URL: its scheme, user and port.
	{regexp.MustCompile(`^[a-z+]+://(?:[^/]*@)?([^/:]*)(?::\d+\b|:)?`), "$1/"},
	// Git's short form for SSH.
	{regexp.MustCompile(`^(?:[^/@]*@)?([^/:]+):`), "$1/"},
	{regexp.MustCompile(`/+`), "/"},
	{regexp.MustCompile(`(\.git)?/?$`), ""},
	// Hosts that serve SSH under another name: GitHub, GitLab, Bitbucket and Azure DevOps.
	{regexp.MustCompile(`^(?:www|ssh|altssh)\.`), ""},
	// Azure DevOps has v3 in its SSH paths and _git in the others, and Bitbucket Data Center has scm over HTTP.
	{regexp.MustCompile(`^(dev\.azure\.com)/v3/`), "$1/"},
	{regexp.MustCompile(`/_git/`), "/"},
	{regexp.MustCompile(`^([^/]+)/scm/`), "$1/"},
}

// repositoryName is the same for every spelling of a repository's URL.
func repositoryName(url string) string {
	name := strings.ToLower(strings.TrimSpace(url))
	for _, spelling := range spellings {
		name = spelling.pattern.ReplaceAllString(name, spelling.with)
	}
	return name
}

package gitops

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestSpellingsOfOneRepositoryHaveOneName(t *testing.T) {
	repositories := [][]string{
		{
			"https://github.com/acme/fleet", "https://github.com/Acme/Fleet.git", "https://github.com/acme/fleet.git/",
			"git@github.com:acme/fleet.git", "ssh://git@github.com/acme/fleet", "ssh://git@ssh.github.com:443/acme/fleet.git",
			"https://bot:token@www.github.com/acme/fleet", "git://github.com/acme/fleet", "ssh://git@github.com:acme/fleet.git",
		},
		{"https://github.com/acme/fleet-infra"},
		{"https://gitlab.com/acme/fleet"},
		{"https://acme@dev.azure.com/acme/ops/_git/fleet", "git@ssh.dev.azure.com:v3/acme/ops/fleet"},
		{"https://git.example.com/scm/ops/fleet.git", "ssh://git@git.example.com:7999/ops/fleet.git"},
	}
	owner := map[string]int{}
	for i, urls := range repositories {
		want := repositoryName(urls[0])
		if other, taken := owner[want]; taken {
			t.Errorf("%s and %s have one name", urls[0], repositories[other][0])
		}
		owner[want] = i
		for _, url := range urls {
			if got := repositoryName(url); got != want {
				t.Errorf("%s is named %s, want %s", url, got, want)
			}
		}
	}
}

func TestRemotesOfALinkedWorkTree(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"main/.git/config": "[remote \"origin\"]\n\turl = git@example.com:ops/fleet.git\n" +
			"[submodule \"vendor\"]\n\turl = https://example.com/vendor\n",
		"main/.git/worktrees/review/commondir": "../..\n",
		"review/.git":                          "gitdir: ../main/.git/worktrees/review\n",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var checkouts Checkouts
	got := checkouts.of(filepath.Join(dir, "review")).remotes
	if want := []string{"example.com/ops/fleet"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

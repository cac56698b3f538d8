package kustomize

import "testing"

func TestRemoteBaseIsSplitAsKustomizeDoes(t *testing.T) {
	tests := map[string]remoteBase{
		"https://git.test/org/repo//a/b?ref=v1&timeout=9": {repository: "https://git.test/org/repo", dir: "a/b", ref: "v1"},
		"https://git.test/group/sub/repo.git/a?version=2": {repository: "https://git.test/group/sub/repo.git", dir: "/a", ref: "2"},
		"git::https://git.test/org/repo//a":               {repository: "https://git.test/org/repo", dir: "a"},
		"https://git.test/org/project/_git/repo/a":        {repository: "https://git.test/org/project/_git/repo", dir: "a"},
		"https://git.test/org/repo/a":                     {repository: "https://git.test/org/repo", dir: "a", mayBeFile: true},
		"github.com/org/repo/a/b?ref=main":                {repository: "https://github.com/org/repo", dir: "a/b", ref: "main"},
		"git@git.test:org/repo//a":                        {repository: "git@git.test:org/repo", dir: "a"},
		"ssh://git@git.test:22/org/repo":                  {repository: "ssh://git@git.test:22/org/repo"},
		"https://git.test/org/repo/releases/v1/all.yaml":  {},
		"https://files.test/install":                      {},
	}
	for address, want := range tests {
		if got, _ := parseRemoteBase(address); got != want {
			t.Errorf("%s: got %+v, want %+v", address, got, want)
		}
	}
}

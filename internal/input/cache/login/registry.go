package login

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/docker/cli/cli/config"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"helm.sh/helm/v4/pkg/helmpath"

	"nodefit.dev/nodefit/internal/input/cache/download"
)

// helperTimeout leaves the user time to unlock a keychain.
const helperTimeout = 30 * time.Second

// Registry returns the login for a registry: Helm's, or else Docker's or Podman's.
// It always returns one that can be used, which may be the anonymous one. The error says what could not be read.
func Registry(registry name.Registry) (authn.Authenticator, error) {
	type result struct {
		login authn.Authenticator
		err   error
	}
	// A credential helper cannot be cancelled.
	done := make(chan result, 1)
	go func() {
		login, err := findLogin(registry)
		done <- result{login, err}
	}()
	select {
	case found := <-done:
		return found.login, found.err
	case <-time.After(helperTimeout):
		return authn.Anonymous, errors.New("the credential helper does not answer")
	}
}

// findLogin drops the errors of the files' parser and of helpers, which may quote a password.
func findLogin(registry name.Registry) (authn.Authenticator, error) {
	keys := []string{registry.RegistryStr()}
	if download.CanonicalHost(registry.RegistryStr()) == "docker.io" {
		keys = []string{authn.DefaultAuthKey, "registry-1.docker.io", "docker.io"}
		registry, _ = name.NewRegistry(name.DefaultRegistry) // a constant
	}
	var problem error
	login, err := helmLogin(keys)
	if err != nil {
		problem = errors.New("the registry config of Helm, or its credential helper, is broken")
	}
	if login != nil {
		return login, nil
	}
	login, err = authn.DefaultKeychain.Resolve(registry)
	if err != nil {
		return authn.Anonymous, errors.New("the config.json of Docker, or its credential helper, is broken")
	}
	return login, problem
}

// helmLogin returns nil if helm registry login has stored nothing under any of the keys.
func helmLogin(keys []string) (authn.Authenticator, error) {
	file, err := os.Open(cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json")))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	settings, err := config.LoadFromReader(file)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		stored, err := settings.GetAuthConfig(key)
		if err != nil {
			return nil, err
		}
		login := authn.AuthConfig{
			Username:      stored.Username,
			Password:      stored.Password,
			IdentityToken: stored.IdentityToken,
			RegistryToken: stored.RegistryToken,
		}
		if login != (authn.AuthConfig{}) {
			return authn.FromConfig(login), nil
		}
	}
	return nil, nil
}

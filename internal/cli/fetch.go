package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/report"
)

// fetchFlags say whether and from where charts and sources are downloaded.
type fetchFlags struct {
	fetch   bool
	mirrors []string
	timeout time.Duration
}

func addFetchFlags(cmd *cobra.Command) *fetchFlags {
	f := &fetchFlags{}
	flags := cmd.Flags()
	flags.BoolVar(&f.fetch, "fetch", false, "download remote charts and sources into the cache; without it only the cache is read")
	flags.StringArrayVar(&f.mirrors, "mirror", nil, "send a host's requests to a mirror, as `HOST=URL`; HOST may be *")
	flags.DurationVar(&f.timeout, "fetch-timeout", download.DefaultTimeout, "how long a server may be silent during --fetch")
	return f
}

// usesOnlyCache reports whether all downloads go through the cache. Kustomize's own would pass by the mirrors.
func (f *fetchFlags) usesOnlyCache() bool { return f.fetch || len(f.mirrors) > 0 }

// open returns the cache of the run.
func (f *fetchFlags) open(cmd *cobra.Command) (*cache.Cache, error) {
	mirrors, err := download.ParseMirrors(f.mirrors)
	if err != nil {
		return nil, fmt.Errorf("--mirror: %w", err)
	}
	if f.timeout <= 0 {
		return nil, errors.New("--fetch-timeout must be more than zero, such as 30s")
	}
	// Taken now, since os.Stderr is nil while Kustomize builds.
	stderr := cmd.ErrOrStderr()
	options := cache.Options{
		Dir:       cache.DefaultDir(),
		Fetch:     f.fetch,
		Mirrors:   mirrors,
		Timeout:   f.timeout,
		UserAgent: "nodefit/" + Version(),
		Warn:      func(message string) { fmt.Fprintln(stderr, "nodefit:", report.Plain(message)) },
	}
	if isTerminal(stderr) {
		options.Progress = stderr
	}
	return cache.New(options), nil
}

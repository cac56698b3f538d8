package git

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const watchInterval = 100 * time.Millisecond

// settings override the user's.
var settings = []string{
	"core.hooksPath=" + os.DevNull,
	"core.fsmonitor=false",
	"core.autocrlf=false",
	"gc.auto=0",
	"maintenance.auto=false",
	"http.followRedirects=false",
	"credential.interactive=false",
	// The download stays one file, which grows as it arrives.
	"fetch.unpackLimit=1",
}

// userVariables start the names of those of git's variables that say how to connect and log in. The others are
// dropped, since in a Git hook they point at the user's own repository.
var userVariables = []string{"GIT_SSH", "GIT_SSL_", "GIT_PROXY_", "GIT_HTTP_", "GIT_CONFIG_", "GIT_EXEC_PATH="}

// mirrorVariables are those of them that hold no login.
var mirrorVariables = []string{"GIT_SSL_CA", "GIT_SSL_NO_VERIFY=", "GIT_EXEC_PATH="}

func (r *Remote) environment() []string {
	kept := userVariables
	if r.isMirror {
		kept = mirrorVariables
	}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		isKept := slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
		return strings.HasPrefix(variable, "GIT_") && !isKept
	})
	env = append(env,
		"GIT_DIR="+r.gitDir(),
		"GIT_ALLOW_PROTOCOL="+strings.Join(protocols, ":"),
		// Nobody is asked for a password. An askpass program would also give its token to any host.
		"GIT_TERMINAL_PROMPT=0",
		"GIT_ASKPASS=",
		"SSH_ASKPASS_REQUIRE=never",
		"GCM_INTERACTIVE=never",
		// Only this trace shows a response's Location and Retry-After. It is read in English, and never shown.
		"GIT_TRACE_CURL=1",
		"GIT_TRACE_CURL_NO_DATA=1",
		"LC_ALL=C",
		// This ends a download whose nodefit was killed.
		"GIT_HTTP_LOW_SPEED_LIMIT=1",
		"GIT_HTTP_LOW_SPEED_TIME="+strconv.Itoa(int(r.attempt.Timeout.Seconds())+30),
	)
	if r.isMirror {
		// With no settings and no .netrc, git has no login to give away.
		env = append(env, "HOME="+r.dir, "XDG_CONFIG_HOME="+r.dir, "NETRC="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	}
	return env
}

func (r *Remote) command(ctx context.Context, stdout io.Writer, stderr *messages, args []string) error {
	var all []string
	for _, setting := range settings {
		all = append(all, "-c", setting)
	}
	// Git would save a password from the URL in the user's keychain.
	if _, hasPassword := r.address.URL.User.Password(); hasPassword {
		all = append(all, "-c", "credential.helper=")
	}
	cmd := exec.CommandContext(ctx, "git", append(all, args...)...)
	cmd.Dir = r.dir
	cmd.Env = r.environment()
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	// An SSH master connection outlives git, and keeps its pipes open.
	cmd.WaitDelay = 2 * time.Second
	detach(cmd)

	err := cmd.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cmd.Process == nil:
		return failure.New(failure.NoGit, "the git program is not installed, or cannot be run")
	}
	return stderr.failure(r.dir)
}

// run is for a command that needs no server.
func (r *Remote) run(stdout io.Writer, args ...string) error {
	return r.command(r.attempt.Context, stdout, &messages{}, args)
}

// runWatched ends a command that gets nothing from the server, or too much.
func (r *Remote) runWatched(stdout io.Writer, args []string) error {
	ctx, cancel := context.WithCancelCause(r.attempt.Context)
	defer cancel(nil)
	stderr := &messages{}
	go func() { cancel(r.watch(ctx, stderr)) }()
	if err := r.command(ctx, stdout, stderr, args); err != nil {
		return err
	}
	if diskUsage(r.dir) > r.attempt.Limit {
		return failure.OverLimit(r.attempt.Limit)
	}
	return nil
}

// watch returns why the command must end, or nil once it has.
func (r *Remote) watch(ctx context.Context, stderr *messages) error {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	lastProgress := time.Now()
	var lastSize, lastSteps int64
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		size := diskUsage(r.dir)
		if size > r.attempt.Limit {
			return failure.OverLimit(r.attempt.Limit)
		}
		steps := stderr.steps.Load()
		if steps > lastSteps || size-lastSize >= download.MinProgress {
			lastProgress = time.Now()
			lastSize = size
			lastSteps = steps
		}
		if time.Since(lastProgress) > r.attempt.Timeout {
			return failure.Silence()
		}
	}
}

// diskUsage passes over errors, since git renames files meanwhile.
func diskUsage(dir string) int64 {
	var size int64
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			size += diskUsage(filepath.Join(dir, entry.Name()))
			continue
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}

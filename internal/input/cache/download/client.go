// Package download runs downloads within limits, through mirrors, and with retries.
package download

import (
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"sync"
	"time"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const (
	// DefaultTimeout is how long a server may be silent.
	DefaultTimeout = 15 * time.Second
	// A download may take this many times as long in all.
	timeoutsPerDownload = 40

	maxParallel        = 16
	maxParallelPerHost = 6

	maxTries   = 4
	firstPause = 250 * time.Millisecond
)

// Options say how to download. Each is optional.
type Options struct {
	Mirrors Mirrors
	// Timeout is how long a server may be silent.
	Timeout   time.Duration
	UserAgent string
	// Progress is a terminal.
	Progress io.Writer
	// TLS returns the user's settings for a server, or nil.
	TLS func(*url.URL) (*tls.Config, error)
}

// Client is the state that the downloads of one run share.
type Client struct {
	options  Options
	slots    chan struct{}
	progress progress

	mu         sync.Mutex
	hosts      map[string]*host
	transports map[string]*http.Transport
}

// NewClient opens no connection.
func NewClient(options Options) *Client {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	return &Client{
		options:    options,
		slots:      make(chan struct{}, maxParallel),
		progress:   progress{terminal: options.Progress},
		hosts:      map[string]*host{},
		transports: map[string]*http.Transport{},
	}
}

// Task is one thing to download.
type Task struct {
	// URL is the original address, before any mirror.
	URL *url.URL
	// Label stands for it in the progress line. It has no credentials.
	Label string
	// Limit is the most bytes that the task may receive.
	Limit int64
}

// Run calls the work once there is room, and again if it fails in a way that may pass. The work must not call Run.
func (c *Client) Run(task Task, work func(*Attempt) error) error {
	c.progress.start(task.Label)
	defer c.progress.finish(task.Label)

	origin := Origin(task.URL)
	server := c.host(origin)
	server.slots <- struct{}{}
	defer func() { <-server.slots }()

	mirror := newHost()
	mirrorURL := c.options.Mirrors.For(task.URL)
	if mirrorURL != nil {
		mirror = c.host("mirror " + Origin(mirrorURL))
	}
	started := time.Now()
	err := c.retry(task, server, mirror, work)
	server.record(task.Label, started, err)
	// A mirror is down only if several of its hosts are, since it may just be waiting for one of them.
	mirror.record(origin, started, err)
	switch {
	case err == nil:
		return nil
	case mirrorURL == nil:
		return err
	case err.Kind == failure.Denied:
		return failure.New(failure.MirrorDenied, "%v (through --mirror)", err)
	}
	return failure.New(err.Kind, "%v (through --mirror)", err)
}

func (c *Client) retry(task Task, server, mirror *host, work func(*Attempt) error) *failure.Error {
	for try := 1; ; try++ {
		if err := server.awaitTurn(); err != nil {
			return err
		}
		err := c.attempt(task, server, mirror, work)
		if err == nil || !err.Kind.IsPassing() {
			return err
		}
		server.pause(err)
		isDown := server.outage() != nil || mirror.outage() != nil
		if try == maxTries || isDown {
			return err
		}
		if err.RetryAfter == 0 {
			pause := firstPause << (try - 1)
			time.Sleep(pause/2 + rand.N(pause))
		}
	}
}

func (c *Client) attempt(task Task, server, mirror *host, work func(*Attempt) error) *failure.Error {
	c.slots <- struct{}{}
	defer func() { <-c.slots }()

	if err := cmp.Or(server.outage(), mirror.outage()); err != nil {
		return err
	}
	timeout := c.options.Timeout
	// This attempt only has to show whether the server is alive after all.
	if server.isSilent() || mirror.isSilent() {
		timeout = (timeout / 3).Round(time.Millisecond)
	}
	allowed := timeoutsPerDownload * c.options.Timeout
	tooSlow := failure.New(failure.TimedOut, "timed out: the download did not end within %s", allowed)
	ctx, cancel := context.WithTimeoutCause(context.Background(), allowed, tooSlow)
	defer cancel()

	err := work(&Attempt{Context: ctx, Timeout: timeout, Limit: task.Limit, client: c})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return tooSlow
	}
	return failure.Of(err)
}

func (c *Client) host(key string) *host {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.hosts[key] == nil {
		c.hosts[key] = newHost()
	}
	return c.hosts[key]
}

// transport gives each server a transport of its own, so that a client certificate is shown to no other.
func (c *Client) transport(u *url.URL) (*http.Transport, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known, found := c.transports[Origin(u)]; found {
		return known, nil
	}
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: maxParallelPerHost,
		IdleConnTimeout:     time.Minute,
	}
	if c.options.TLS != nil && u.Scheme == "https" {
		settings, err := c.options.TLS(u)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig = settings
	}
	c.transports[Origin(u)] = transport
	return transport, nil
}

// WithoutProgress takes the progress line off the terminal while something else is printed.
func (c *Client) WithoutProgress(write func()) { c.progress.without(write) }

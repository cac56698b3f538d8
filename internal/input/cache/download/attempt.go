package download

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const (
	// MinProgress is the bytes that must come within each time-out, so that a trickle counts as silence.
	MinProgress = 8 << 10
	// maxRequests ends a list whose pages never do.
	maxRequests = 1000
)

// Attempt is one try at a task. As an http.RoundTripper it applies the mirrors and the limits.
type Attempt struct {
	Context context.Context
	// Timeout is how long the server may be silent, and Limit how many bytes it may send.
	Timeout time.Duration
	Limit   int64

	client   *Client
	requests atomic.Int64
	received atomic.Int64
}

// RoundTrip implements http.RoundTripper. A busy server is an error, so that Run sees its Retry-After.
func (a *Attempt) RoundTrip(original *http.Request) (*http.Response, error) {
	if a.requests.Add(1) > maxRequests {
		return nil, failure.New(failure.TooLarge, "it takes more than the limit of %d requests", maxRequests)
	}
	ctx, cancel := context.WithCancelCause(original.Context())
	watchdog := time.AfterFunc(a.Timeout, func() { cancel(failure.Silence()) })
	watched := &body{ReadCloser: http.NoBody, attempt: a, ctx: ctx, cancel: cancel, watchdog: watchdog}

	response, err := a.send(original.Clone(ctx))
	if err != nil {
		defer watched.Close()
		return nil, watched.explain(err)
	}
	watchdog.Reset(a.Timeout)
	watched.ReadCloser = response.Body
	response.Body = watched
	if err := a.check(response); err != nil {
		watched.Close()
		return nil, err
	}
	return response, nil
}

func (a *Attempt) send(request *http.Request) (*http.Response, error) {
	if err := guardRedirect(request); err != nil {
		return nil, err
	}
	a.route(request)
	request.Header.Set("User-Agent", a.client.options.UserAgent)
	transport, err := a.client.transport(request.URL)
	if err != nil {
		return nil, err
	}
	return transport.RoundTrip(request)
}

// guardRedirect holds back what net/http would pass on to another server.
func guardRedirect(request *http.Request) error {
	if request.Response == nil {
		return nil
	}
	// The referring URL may have a token in its query.
	request.Header.Del("Referer")
	// The only body that is ever sent is a registry's refresh token.
	isElsewhere := Origin(request.URL) != Origin(request.Response.Request.URL)
	if isElsewhere && request.ContentLength != 0 {
		return failure.New(failure.Denied, "the server redirects the login to another host")
	}
	return nil
}

// route catches the requests that a server asks for, such as redirects, so that none reaches a mirrored host.
func (a *Attempt) route(request *http.Request) {
	mirrors := a.client.options.Mirrors
	mirror := mirrors.at(request.URL)
	if mirror == nil {
		mirror = mirrors.For(request.URL)
		if mirror == nil {
			return
		}
		request.URL = mirrors.Route(request.URL)
		request.Host = ""
		request.Header.Del("Authorization")
		request.Body = nil
		request.GetBody = nil
		request.ContentLength = 0
	}
	if request.Header.Get("Authorization") == "" {
		setLogin(request, mirror.User)
	}
}

func (a *Attempt) check(response *http.Response) error {
	status := failure.Status(response.StatusCode, response.Header.Get("Retry-After"))
	if status.Kind == failure.Busy {
		return status
	}
	if response.ContentLength > a.Limit {
		return failure.OverLimit(a.Limit)
	}
	return nil
}

// body is a response's body that must keep coming, and must end.
type body struct {
	io.ReadCloser
	attempt  *Attempt
	ctx      context.Context
	cancel   context.CancelCauseFunc
	watchdog *time.Timer
	// recent counts the bytes since the watchdog was reset.
	recent int
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.attempt.received.Add(int64(n)) > b.attempt.Limit {
		return 0, failure.OverLimit(b.attempt.Limit)
	}
	b.recent += n
	if b.recent >= MinProgress {
		b.recent = 0
		b.watchdog.Reset(b.attempt.Timeout)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return n, b.explain(err)
	}
	return n, err
}

func (b *body) Close() error {
	b.watchdog.Stop()
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

func (b *body) explain(err error) error {
	if cause := context.Cause(b.ctx); cause != nil {
		return cause
	}
	return failure.OfConnection(err)
}

func setLogin(request *http.Request, user *url.Userinfo) {
	if user == nil {
		return
	}
	password, _ := user.Password()
	request.SetBasicAuth(user.Username(), password)
}

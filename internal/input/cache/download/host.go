package download

import (
	"sync"
	"time"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const (
	// maxOutages is more than one, since a single item may hang on a healthy host.
	maxOutages = 3
	// maxRetryAfter is the longest that a run waits for a host.
	maxRetryAfter = time.Minute
)

// host is what a run has learnt of a server.
type host struct {
	slots chan struct{}

	mu sync.Mutex
	// answered is when a task last ended in anything but an outage.
	answered time.Time
	// failed holds what has met an outage since then, and lastOutage what other tasks are told.
	failed     map[string]bool
	lastOutage *failure.Error
	// pausedUntil comes from the Retry-After of pausedBy.
	pausedUntil time.Time
	pausedBy    *failure.Error
}

func newHost() *host {
	return &host{slots: make(chan struct{}, maxParallelPerHost), failed: map[string]bool{}}
}

// outage returns an error once the host is taken to be down.
func (h *host) outage() *failure.Error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.failed) < maxOutages {
		return nil
	}
	return h.lastOutage
}

// isSilent reports whether the last that was heard of the host is a time-out.
func (h *host) isSilent() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.failed) > 0 && h.lastOutage.Kind == failure.TimedOut
}

// record notes how a task ended. An outage counts only if the host answered nobody else meanwhile.
func (h *host) record(what string, started time.Time, err *failure.Error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err == nil || !err.Kind.IsOutage() {
		h.answered = time.Now()
		clear(h.failed)
		return
	}
	if h.answered.After(started) {
		return
	}
	if len(h.failed) < maxOutages {
		h.failed[what] = true
		h.lastOutage = failure.New(err.Kind, "given up, since the server keeps failing: %v", err)
	}
}

// pause holds back every task for the host, for as long as it has asked.
func (h *host) pause(err *failure.Error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	until := time.Now().Add(err.RetryAfter)
	if until.After(h.pausedUntil) {
		h.pausedUntil = until
		h.pausedBy = err
	}
}

// awaitTurn waits for a pause to end, unless that would take too long.
func (h *host) awaitTurn() *failure.Error {
	h.mu.Lock()
	wait := time.Until(h.pausedUntil)
	cause := h.pausedBy
	h.mu.Unlock()
	if wait > maxRetryAfter {
		return failure.New(failure.Busy, "%v, and asks to wait %s", cause, cause.RetryAfter.Round(time.Second))
	}
	time.Sleep(wait)
	return nil
}

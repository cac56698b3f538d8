// Package render holds the limits that Helm's engine and Kustomize run within.
package render

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/object"
)

const (
	maxTime   = 20 * time.Second
	maxMemory = 512 << 20
	// stopGrace is how long cancelled work gets to notice.
	stopGrace = 100 * time.Millisecond
	// crowdedGrace is longer, since the work may be innocent and in a step that cannot be interrupted.
	crowdedGrace = 5 * time.Second
	watchPeriod  = 5 * time.Millisecond
)

var (
	cores = int64(runtime.GOMAXPROCS(0))
	// turns has one unit for each core. Work that must run alone takes them all.
	turns = semaphore.NewWeighted(cores)
	// running counts the work that has its turn, and started all that ever had one.
	running, started atomic.Int64
	// runaways counts work that passed the memory limit and has not stopped.
	runaways atomic.Int32
)

// ErrCrowded means that the memory limit was passed while other work ran too. Try again with WithinLimits.
var ErrCrowded = errors.New("the memory limit was passed while several inputs were rendered")

var (
	errRunaway = errors.New("not rendered, because another input is still past the memory limit; fix or exclude that one")
	errMemory  = fmt.Errorf("rendering needs more than the limit of %d MiB", maxMemory>>20)
	errTime    = fmt.Errorf("rendering did not end within the limit of %s", maxTime)
)

// WithinLimits gives up on work that takes too long or too much, and cancels its context.
// Neither Go templates nor Kustomize can be interrupted, so work that ignores the context goes on in the background.
//
// The heap is the whole process's, so the work waits until it can run alone. It must not download, and must not render.
func WithinLimits[T any](work func(context.Context) (T, error)) (T, error) {
	return run(cores, work)
}

// Alongside is WithinLimits for work that can be done again, and so may run beside more of its kind.
func Alongside[T any](work func(context.Context) (T, error)) (T, error) {
	return run(1, work)
}

func run[T any](units int64, work func(context.Context) (T, error)) (T, error) {
	var none T
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if err := turns.Acquire(ctx, units); err != nil {
		return none, err
	}
	defer turns.Release(units)
	if runaways.Load() > 0 {
		return none, errRunaway
	}
	w := startWatch(cancel)
	defer running.Add(-1)

	var value T
	var err error
	go func() {
		defer close(w.done)
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("rendering failed: %v", fault)
			}
		}()
		value, err = work(ctx)
	}()
	if err := w.wait(); err != nil {
		return none, err
	}
	return value, err
}

// watch holds one piece of work to the limits.
type watch struct {
	cancel  context.CancelFunc
	done    chan struct{}
	ceiling uint64
	// number counts the work that has started, up to this one.
	number int64
	// joined means that other work was running at the start.
	joined bool
}

func startWatch(cancel context.CancelFunc) *watch {
	// Garbage may fill the heap up to the collector's goal, which has no bound if the collector is off.
	heap := heapSize()
	usual := min(max(heap, metric("/gc/heap/goal:bytes")), 2*heap)
	return &watch{
		cancel:  cancel,
		done:    make(chan struct{}),
		ceiling: usual + maxMemory,
		number:  started.Add(1),
		joined:  running.Add(1) > 1,
	}
}

func (w *watch) wait() error {
	err := w.waitWithin(maxTime, w.ceiling)
	if !errors.Is(err, errMemory) {
		return err
	}
	w.cancel()
	wasAlone := !w.joined && started.Load() == w.number
	grace := crowdedGrace
	if wasAlone {
		grace = stopGrace
	}
	if w.waitWithin(grace, heapSize()+maxMemory) != nil {
		// Work that does not stop blocks later renders, so that the run ends soon.
		runaways.Add(1)
		go func() {
			<-w.done
			runaways.Add(-1)
		}()
		return errMemory
	}
	runtime.GC()
	if wasAlone {
		return errMemory
	}
	return ErrCrowded
}

func (w *watch) waitWithin(limit time.Duration, ceiling uint64) error {
	ticker := time.NewTicker(watchPeriod)
	defer ticker.Stop()
	deadline := time.After(limit)
	for {
		select {
		case <-w.done:
			return nil
		case <-deadline:
			return errTime
		case <-ticker.C:
			if heapSize() > ceiling {
				return errMemory
			}
		}
	}
}

func heapSize() uint64 { return metric("/memory/classes/heap/objects:bytes") }

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// CheckAliases refuses a YAML file whose aliases would exhaust memory in a reader that has no such guard.
func CheckAliases(file string, text []byte) error {
	// Values files reuse large blocks many times, so they get more room than a manifest does.
	const factor, allowance = 64, 16 << 20
	for _, doc := range decode.Split(object.Origin{Text: text}) {
		if decode.MayHaveAnchors(doc.Text) && yamledit.ExpandsBeyond(doc.Text, factor*len(doc.Text)+allowance) {
			return &object.Error{File: file, Cause: "invalid YAML: its aliases expand to far more than the document holds"}
		}
	}
	return nil
}

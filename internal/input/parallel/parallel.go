// Package parallel spreads pure work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns the results in the order of the items.
// If work panics, Map panics in the caller's goroutine, where that can be recovered.
func Map[Item, Result any](items []Item, work func(Item) Result) []Result {
	return MapOn(runtime.GOMAXPROCS(0), items, work)
}

// MapOn is Map on a given number of goroutines, for work that also waits.
func MapOn[Item, Result any](goroutines int, items []Item, work func(Item) Result) []Result {
	results := make([]Result, len(items))
	var taken atomic.Int64
	var workers sync.WaitGroup
	var fault atomic.Pointer[any]
	for range min(goroutines, len(items)) {
		workers.Go(func() {
			defer func() {
				if recovered := recover(); recovered != nil {
					fault.Store(&recovered)
				}
			}()
			for {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					return
				}
				results[i] = work(items[i])
			}
		})
	}
	workers.Wait()
	if recovered := fault.Load(); recovered != nil {
		panic(*recovered)
	}
	return results
}

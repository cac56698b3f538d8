package render

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestWorkWithinLimitsRunsAlone(t *testing.T) {
	var active atomic.Int32
	var callers sync.WaitGroup
	for i := range 40 {
		callers.Go(func() {
			isAlone := i%2 == 0
			limit := Alongside[int32]
			if isAlone {
				limit = WithinLimits[int32]
			}
			others, err := limit(func(context.Context) (int32, error) {
				active.Add(1)
				time.Sleep(time.Millisecond)
				return active.Add(-1), nil
			})
			if err != nil {
				t.Error(err)
			}
			if isAlone && others > 0 {
				t.Errorf("%d others ran at the same time", others)
			}
		})
	}
	callers.Wait()
}

// hoard allocates until it is cancelled. It touches none of the memory, so the machine need not have it.
func hoard(ctx context.Context) (int, error) {
	var blocks [][]byte
	for ctx.Err() == nil {
		blocks = append(blocks, make([]byte, 32<<20))
		time.Sleep(watchPeriod)
	}
	runtime.KeepAlive(blocks)
	return 0, ctx.Err()
}

func TestWorkIsNotBlamedForTheMemoryOfOtherWork(t *testing.T) {
	if cores < 2 {
		t.Skip("nothing runs alongside on one core")
	}
	hasStarted := make(chan struct{})
	var hoarder sync.WaitGroup
	hoarder.Go(func() {
		<-hasStarted
		_, err := Alongside(hoard)
		if !errors.Is(err, ErrCrowded) && !errors.Is(err, errMemory) {
			t.Errorf("the hoarder got %v", err)
		}
	})
	hasEnded := make(chan struct{})
	go func() {
		hoarder.Wait()
		close(hasEnded)
	}()
	_, err := Alongside(func(ctx context.Context) (int, error) {
		close(hasStarted)
		select {
		case <-ctx.Done():
		case <-hasEnded:
		}
		return 0, ctx.Err()
	})
	<-hasEnded
	if err != nil && !errors.Is(err, ErrCrowded) {
		t.Errorf("the other work got %v", err)
	}
	if _, err := WithinLimits(hoard); !errors.Is(err, errMemory) {
		t.Errorf("alone, the hoarder got %v", err)
	}
}

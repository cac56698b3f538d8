package cache

import "sync"

// flights does the work for each key once. Whoever asks meanwhile or later gets the same result, or the same error.
type flights[T any] struct {
	mu    sync.Mutex
	calls map[string]func() (T, error)
}

func (f *flights[T]) do(key string, work func() (T, error)) (T, error) {
	f.mu.Lock()
	if f.calls == nil {
		f.calls = map[string]func() (T, error){}
	}
	call, found := f.calls[key]
	if !found {
		call = sync.OnceValues(work)
		f.calls[key] = call
	}
	f.mu.Unlock()
	return call()
}

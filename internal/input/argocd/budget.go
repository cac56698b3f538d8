package argocd

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"nodefit.dev/nodefit/internal/model/gap"
)

// The limits of one generator with its template. They are far above what a real ApplicationSet needs.
const (
	// maxItems bounds the sets of parameters, and any list that a template makes.
	maxItems = 10_000
	// maxValue bounds one value or one Application, in bytes.
	maxValue = 4 << 20
	maxDepth = 200
	// maxWork bounds the bytes that are handled in all. Each step counts as stepCost of them.
	maxWork  = 256 << 20
	stepCost = 512
	// maxTime is for work that is slow and small, which the count of bytes misses.
	maxTime = 20 * time.Second
)

// budget stops a generator or a template that explodes.
type budget struct {
	left     int
	deadline time.Time
}

func newBudget() *budget {
	return &budget{left: maxWork, deadline: time.Now().Add(maxTime)}
}

func (b *budget) spend(bytes int) error {
	b.left -= bytes
	if b.left < 0 {
		return beyondLimit("it takes more steps than the limit")
	}
	if time.Now().After(b.deadline) {
		return beyondLimit(fmt.Sprintf("it did not end within the limit of %s", maxTime))
	}
	return nil
}

// spendOn pays for handling a value, and returns its size.
func (b *budget) spendOn(value reflect.Value) (int, error) {
	size := sizeOf(value, maxValue, maxDepth)
	if size > maxValue {
		return 0, errValueTooLarge
	}
	return size, b.spend(size)
}

var (
	errValueTooLarge = beyondLimit(fmt.Sprintf("a value is beyond the limit of %d MiB or %d items", maxValue>>20, maxItems))
	errTooManySets   = beyondLimit(fmt.Sprintf("it gives more than the limit of %d sets of parameters", maxItems))
)

const helpLimit = "make the generator or the template smaller"

// beyondLimit is no broken input: the limits are nodefit's, and Argo CD may well get through.
func beyondLimit(message string) error {
	return &gap.Error{Kind: gap.NotFollowed, Message: message, Help: helpLimit}
}

func isBeyondLimit(err error) bool {
	known, ok := errors.AsType[*gap.Error](err)
	return ok && known.Help == helpLimit
}

// sizeOf is about the length of the value as text. Past the limit it stops counting, so a cycle ends too.
func sizeOf(value reflect.Value, limit, depth int) int {
	const overhead = 16
	size := overhead
	if depth == 0 {
		return limit + 1
	}
	switch value.Kind() {
	case reflect.String:
		size += value.Len()
	case reflect.Interface:
		return sizeOf(value.Elem(), limit, depth)
	case reflect.Slice:
		if value.Len() > maxItems {
			return limit + 1
		}
		for i := 0; i < value.Len() && size <= limit; i++ {
			size += sizeOf(value.Index(i), limit-size, depth-1)
		}
	case reflect.Map:
		for entry := value.MapRange(); size <= limit && entry.Next(); {
			size += sizeOf(entry.Key(), limit-size, depth-1)
			size += sizeOf(entry.Value(), limit-size, depth-1)
		}
	}
	return size
}

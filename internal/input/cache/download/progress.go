package download

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	eraseLine = "\r\x1b[K"
	// With wrapping off, a narrow terminal cuts the line, which can then still be erased.
	wrapOff = "\x1b[?7l"
	wrapOn  = "\x1b[?7h"
)

// progress keeps one line on a terminal while anything is downloaded, and leaves nothing behind.
type progress struct {
	// terminal is nil if there is none.
	terminal io.Writer

	mu      sync.Mutex
	running []string
	done    int
}

func (p *progress) start(label string) {
	p.without(func() { p.running = append(p.running, label) })
}

func (p *progress) finish(label string) {
	p.without(func() {
		at := slices.Index(p.running, label)
		p.running = slices.Delete(p.running, at, at+1)
		p.done++
	})
}

// without erases the line, calls the function, and draws the line again.
func (p *progress) without(call func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isShown() {
		fmt.Fprint(p.terminal, eraseLine)
	}
	call()
	if p.isShown() {
		// The oldest download is the one that the user is waiting for.
		label := strings.Map(printable, p.running[0])
		fmt.Fprintf(p.terminal, "%sfetching (%d of %d done) %s%s", wrapOff, p.done, p.done+len(p.running), label, wrapOn)
	}
}

func (p *progress) isShown() bool { return p.terminal != nil && len(p.running) > 0 }

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return '?'
}

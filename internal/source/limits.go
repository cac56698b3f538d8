package source

import (
	"context"
	"fmt"
	"runtime/metrics"
	"strings"
	"text/template"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

// The largest public charts render in under two seconds and 100 MiB.
const (
	maxRenderTime   = 20 * time.Second
	maxRenderMemory = 512 << 20
	maxRepeat       = 1 << 20
)

// withinLimits gives up on work that takes too long or too much. Neither Go templates nor Kustomize
// can be interrupted, so the work is left behind and the caller is expected to exit.
func withinLimits[T any](work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done, ceiling := make(chan outcome, 1), heapSize()+maxRenderMemory
	go func() {
		var o outcome
		defer func() {
			if fault := recover(); fault != nil {
				o.err = fmt.Errorf("rendering failed: %v", fault)
			}
			done <- o
		}()
		o.value, o.err = work()
	}()
	watch, deadline := time.NewTicker(5*time.Millisecond), time.After(maxRenderTime)
	defer watch.Stop()
	var none T
	for {
		select {
		case o := <-done:
			return o.value, o.err
		case <-deadline:
			return none, fmt.Errorf("rendering did not end within the limit of %s", maxRenderTime)
		case <-watch.C:
			if heapSize() > ceiling {
				return none, fmt.Errorf("rendering needs more than the limit of %d MiB", maxRenderMemory>>20)
			}
		}
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func renderWithinLimits(chart *chartv2.Chart, scope common.Values) (map[string]string, error) {
	// These allocate in one step, faster than the heap is watched.
	indent := func(width int, text string) (string, error) {
		if width < 0 || width > maxRepeat || width*(1+strings.Count(text, "\n")) > maxChartSize {
			return "", fmt.Errorf("an indent of %d is beyond the limit", width)
		}
		pad := strings.Repeat(" ", width)
		return pad + strings.ReplaceAll(text, "\n", "\n"+pad), nil
	}
	bounded := template.FuncMap{
		"indent": indent,
		"nindent": func(width int, text string) (string, error) {
			indented, err := indent(width, text)
			return "\n" + indented, err
		},
		"repeat": func(count int, text string) (string, error) {
			if count < 0 || count > maxRepeat || count*len(text) > maxChartSize {
				return "", fmt.Errorf("repeating text %d times is beyond the limit", count)
			}
			return strings.Repeat(text, count), nil
		},
	}
	return withinLimits(func() (map[string]string, error) {
		return engine.Engine{CustomTemplateFuncs: bounded}.RenderWithContext(context.Background(), chart, scope)
	})
}

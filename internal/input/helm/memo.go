package helm

import (
	"container/list"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"nodefit.dev/nodefit/internal/model/field"
)

// Each result below follows from its key alone, but for a chart's random values. So the same release in many clusters,
// or read again after a fix, is rendered once and has the same text.
var (
	releaseOutputs = newMemo(256<<20, (*output).size)
	// trialOutputs are kept apart, so that tracing one chart does not push out the releases.
	trialOutputs   = newMemo(32<<20, (*output).size)
	unpackedCharts = newMemo(128<<20, sizeOfEntries)
	definedAPIs    = newMemo(4<<20, func(apis []string) int { return 128 * len(apis) })
)

type memoKey = [sha256.Size]byte

// memo keeps results up to a budget of bytes, and then drops those that were not asked for the longest.
type memo[T any] struct {
	budget int
	sizeOf func(T) int

	mutex   sync.Mutex
	results map[memoKey]*list.Element
	// recent holds a *memoResult for each key, the last used first.
	recent list.List
	size   int
}

type memoResult[T any] struct {
	key  memoKey
	get  func() (T, error)
	size int
}

func newMemo[T any](budget int, sizeOf func(T) int) *memo[T] {
	return &memo[T]{budget: budget, sizeOf: sizeOf, results: map[memoKey]*list.Element{}}
}

// get computes a result unless it is known. Callers with the same key wait for the first.
func (m *memo[T]) get(key memoKey, compute func() (T, error)) (T, error) {
	element, isNew := m.lookUp(key, compute)
	result := element.Value.(*memoResult[T])
	value, err := result.get()
	if !isNew {
		return value, err
	}

	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.results[key] != element {
		return value, err
	}
	const overhead = 1 << 10
	result.size = overhead
	if err == nil {
		result.size += m.sizeOf(value)
	}
	m.size += result.size
	for m.size > m.budget {
		m.drop(m.recent.Back())
	}
	return value, err
}

func (m *memo[T]) lookUp(key memoKey, compute func() (T, error)) (element *list.Element, isNew bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if known := m.results[key]; known != nil {
		m.recent.MoveToFront(known)
		return known, false
	}
	m.results[key] = m.recent.PushFront(&memoResult[T]{key: key, get: sync.OnceValues(compute)})
	return m.results[key], true
}

func (m *memo[T]) drop(element *list.Element) {
	result := m.recent.Remove(element).(*memoResult[T])
	delete(m.results, result.key)
	m.size -= result.size
}

func digestOf(parts ...[]byte) memoKey {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(binary.AppendUvarint(nil, uint64(len(part))))
		hash.Write(part)
	}
	return memoKey(hash.Sum(nil))
}

// digestOfFiles covers all that the chart's files put into an output, which includes how they are shown.
func (c *chart) digestOfFiles() memoKey {
	var parts [][]byte
	for _, entry := range c.entries {
		parts = append(parts, fmt.Appendf(nil, "%q %q %t", entry.name, entry.shown, c.leadsTo(entry)), entry.data)
	}
	for _, layer := range c.ownDefaults {
		parts = append(parts, fmt.Appendf(nil, "%q %t", layer.Path, layer.Fetched), layer.Text.UTF8)
	}
	return digestOf(parts...)
}

func (c *chart) keyOf(given values, v variation) memoKey {
	settings := fmt.Appendf(nil, "%q %q %q %q %q %#v %t %t %t %t %t",
		c.spec.ReleaseNamespace,
		c.install.Release, c.install.Namespace, c.spec.BuildMetadata, v.apiVersions, c.options.Capabilities,
		c.options.ValidateSchema, c.lenient, c.findsObjects, c.spec.IncludeCRDs, v.rewrite != nil)
	return digestOf(c.digest[:], settings, appendTyped(nil, given))
}

// appendTyped writes values with their types, since templates tell the 1 of --set from that of a file.
func appendTyped(text []byte, tree field.Tree) []byte {
	switch node := tree.(type) {
	case values:
		text = append(text, '{')
		for _, key := range slices.Sorted(maps.Keys(node)) {
			text = appendTyped(strconv.AppendQuote(text, key), node[key])
		}
		return append(text, '}')
	case []field.Tree:
		text = append(text, '[')
		for _, item := range node {
			text = appendTyped(text, item)
		}
		return append(text, ']')
	}
	return fmt.Appendf(text, "%T(%#v)", tree, tree)
}

func (o *output) size() int {
	// Maps take several times the room of their text.
	const valuesFactor = 8
	data, _ := json.Marshal(o.values)
	size := valuesFactor * len(data)
	for _, document := range o.documents {
		size += len(document.File) + len(document.Text)
	}
	return size
}

func sizeOfEntries(entries []chartEntry) int {
	size := 0
	for _, entry := range entries {
		size += len(entry.name) + len(entry.shown) + len(entry.data)
	}
	return size
}

package git

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const (
	maxLineLength = 4096
	maxLines      = 50
)

var (
	headerTrace = regexp.MustCompile(`^\S+ +\S+ +<= Recv header: (.*)`)
	otherTrace  = regexp.MustCompile(`^\d\d:\d\d:\d\d\.\d+ `)
	statusLine  = regexp.MustCompile(`^HTTP/\S+ (\d{3})`)
	// quoted is where git repeats a URL.
	quoted = regexp.MustCompile(` ?'[^']*://[^']*'|\S+://\S+`)
)

// symptoms are what git, curl and ssh say of each kind of failure, in lower case. The first match decides.
var symptoms = []struct {
	kind    failure.Kind
	reason  string
	phrases []string
}{
	{failure.Unwritable, "the cache cannot be written: no room is left", []string{"no space left", "quota exceeded"}},
	{failure.Untrusted, "the server's SSH key is not known", []string{"host key verification failed"}},
	{failure.Untrusted, "the server's certificate is not trusted", []string{"certificate"}},
	{failure.Denied, "the server wants a login", []string{
		"permission denied (", "authentication failed", "could not read username",
	}},
	{failure.Unreachable, "the host was not found", []string{"could not resolve", "unable to look up"}},
	{failure.Unreachable, "the server cannot be reached", []string{
		"failed to connect", "couldn't connect", "unable to connect", "connection refused", "connect to host",
	}},
	{failure.NotFound, "there is no such repository", []string{"repository not found", "not appear to be a git", "is this a git"}},
	{failure.Corrupt, "the download is corrupt", []string{"corrupt", "bad object", "inflate", "pack signature"}},
	{failure.Interrupted, "the connection broke", []string{"early eof", "empty reply", "connection reset", "transfer closed"}},
}

// messages reads git's standard error.
type messages struct {
	// steps counts the signs of life: responses and lines of progress.
	steps atomic.Int64

	unfinished []byte
	// lines are the last that are neither a trace nor the server's own words.
	lines []string
	// status and header are those of the last response.
	status int
	header http.Header
}

func (m *messages) Write(p []byte) (int, error) {
	for _, b := range p {
		if b == '\n' || b == '\r' {
			m.read(string(m.unfinished))
			m.unfinished = m.unfinished[:0]
		} else if len(m.unfinished) < maxLineLength {
			m.unfinished = append(m.unfinished, b)
		}
	}
	return len(p), nil
}

func (m *messages) read(line string) {
	if header := headerTrace.FindStringSubmatch(line); header != nil {
		m.readHeader(header[1])
		return
	}
	if line == "" || otherTrace.MatchString(line) {
		return
	}
	// This line is repeated however little arrives. The size on disk says more.
	if !strings.HasPrefix(line, "Receiving objects") {
		m.steps.Add(1)
	}
	if strings.HasPrefix(line, "remote:") {
		return
	}
	m.lines = append(m.lines, line)
	if len(m.lines) > maxLines {
		m.lines = m.lines[1:]
	}
}

func (m *messages) readHeader(line string) {
	if status := statusLine.FindStringSubmatch(line); status != nil {
		m.steps.Add(1)
		m.status, _ = strconv.Atoi(status[1]) // three digits
		m.header = http.Header{}
		return
	}
	name, value, _ := strings.Cut(line, ":")
	isWanted := strings.EqualFold(name, "Location") || strings.EqualFold(name, "Retry-After")
	if isWanted && m.header != nil {
		m.header.Set(name, strings.TrimSpace(value))
	}
}

// redirect is a server's answer that the repository is elsewhere.
type redirect struct{ location string }

func (*redirect) Error() string { return "the repository has moved" }

// failure says why git failed, without the folder that it ran in.
func (m *messages) failure(dir string) error {
	if m.status/100 == 3 && m.header.Get("Location") != "" {
		return &redirect{location: m.header.Get("Location")}
	}
	if m.status >= http.StatusBadRequest {
		return failure.Status(m.status, m.header.Get("Retry-After"))
	}
	said := strings.ReplaceAll(strings.Join(m.lines, "\n"), dir, "")
	said = quoted.ReplaceAllString(said, "")
	for _, symptom := range symptoms {
		for _, phrase := range symptom.phrases {
			if strings.Contains(strings.ToLower(said), phrase) {
				return failure.New(symptom.kind, "%s", symptom.reason)
			}
		}
	}
	for line := range strings.Lines(said) {
		if reason, found := strings.CutPrefix(line, "fatal: "); found {
			return failure.New(failure.Other, "git: %.200s", strings.TrimSpace(reason))
		}
	}
	return failure.New(failure.Other, "git failed without a reason")
}

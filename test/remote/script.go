package remote

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// script is the state of one script, which has a server once it has asked for one.
type script struct {
	dir    string
	server *Server
}

type scriptKey struct{}

// Setup gives a script a cache of its own, outside its working folder. A script has no HOME, and so no logins.
func Setup(env *testscript.Env) error {
	dir, err := os.MkdirTemp("", "nodefit-remote")
	if err != nil {
		return err
	}
	state := &script{dir: dir}
	env.Values[scriptKey{}] = state
	env.Setenv("NODEFIT_CACHE", filepath.Join(dir, "cache"))
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Defer(func() {
		if state.server != nil {
			state.server.Close()
		}
		os.RemoveAll(dir)
	})
	return nil
}

// Serve is the script command serve. It needs Setup.
//
//	serve DIR        adds a folder as AddFolder does, and sets $MIRROR: nodefit check . --fetch --mirror $MIRROR
//	serve -requests  prints the path of each request so far
//	serve -stop      stops the server
//
// $MIRROR is *=URL. $SERVER is the URL alone.
func Serve(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: serve DIR | -requests | -stop")
	}
	state := ts.Value(scriptKey{}).(*script)
	if state.server == nil {
		state.server = Start(filepath.Join(state.dir, "git"))
		ts.Setenv("SERVER", state.server.URL)
		ts.Setenv("MIRROR", "*="+state.server.URL)
	}
	switch args[0] {
	case "-stop":
		state.server.Close()
	case "-requests":
		// Taking the writer clears the last command's output, even if there was no request.
		stdout := ts.Stdout()
		for _, path := range state.server.Requests() {
			fmt.Fprintln(stdout, path)
		}
	default:
		ts.Check(state.server.AddFolder(ts.MkAbs(args[0])))
	}
}

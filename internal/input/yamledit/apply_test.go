package yamledit

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nodefit.dev/nodefit/internal/model/field"
)

func TestOnlyTheBytesThatMustChangeDo(t *testing.T) {
	p := field.ParsePath
	for _, c := range []struct {
		before string
		edit   field.Edit
		after  string
	}{
		{"a:   old  # why\n", field.Set(p("a"), "new"), "a:   new  # why\n"},
		{"a: 'old'\nb: \"é\"\n", field.Set(p("a"), "it's"), "a: 'it''s'\nb: \"é\"\n"},
		{"é: {é: \"x\", b: 1}\n", field.Set(p("é.b"), "no"), "é: {é: \"x\", b: \"no\"}\n"},
		{"a:\r\n    b: 1 # c\r\n# d\r\n", field.Set(p("a.c.d"), true), "a:\r\n    b: 1 # c\r\n    c:\r\n        d: true\r\n# d\r\n"},
		{"a: [] # none\nb:\n- x\n", field.Append(p("a"), map[string]int{"k": 1}), "a: # none\n- k: 1\nb:\n- x\n"},
		{"a:\n  - {k: 1}\n", field.Append(p("a"), map[string]int{"k": 2}), "a:\n  - {k: 1}\n  - {k: 2}\n"},
		{"a: |\n  cd /old\n\n  run   /old/x\nb: 1", field.Set(p("a"), "cd /new\n\nrun   /new/x\n"), "a: |\n  cd /new\n\n  run   /new/x\nb: 1"},
		{"a:\n  - b: 1\n    c: 2\n", field.Delete(p("a[0].b")), "a:\n  - c: 2\n"},
		{"# keep\na:\n  - x\n  - y\n# keep too\nb: 1\n", field.Delete(p("a")), "# keep\n# keep too\nb: 1\n"},
		{"a:\n  b: 1\nc: 2\n", field.Delete(p("a.b")), "a: {}\nc: 2\n"},
		{"{\n\t\"a\": 1\n}\n", field.Set(p("b.c"), "x"), "{\n\t\"a\": 1,\n\t\"b\": {\"c\": \"x\"}\n}\n"},
		{"a: 1", field.Set(p("b"), "x: y\n"), "a: 1\nb: |\n  x: y\n"},
		{"# only a comment", field.Set(p("a.b"), 1), "# only a comment\na:\n  b: 1\n"},
		{"a: &unused {b: 1}\n", field.Set(p("a.b"), 2), "a: &unused {b: 2}\n"},
	} {
		if got, err := Apply([]byte(c.before), []field.Edit{c.edit}); err != nil || string(got) != c.after {
			t.Errorf("%q became %q, %v; want %q", c.before, got, err, c.after)
		}
	}
}

func TestSharedFieldsAreLeftAlone(t *testing.T) {
	const text = "a: &x {k: 1}\nb: *x\nc: {<<: *x}\n"
	for _, edit := range []field.Edit{field.Set(field.Path{"a", "k"}, 2), field.Set(field.Path{"b", "k"}, 2), field.Set(field.Path{"b", "new"}, 2), field.Set(field.Path{"c", "k"}, 2), field.Delete(field.Path{"a"})} {
		if _, err := Apply([]byte(text), []field.Edit{edit}); !errors.Is(err, ErrShared) {
			t.Errorf("%v: got %v", edit.Path, err)
		}
	}
}

func trees(depth int) *rapid.Generator[field.Tree] {
	leaf := rapid.SampledFrom([]field.Tree{"x", "two words", "yes", "", "a: b", "#c", "-", "é'\"", "l1\nl2\n", json.Number("1"), true, nil})
	if depth == 0 {
		return leaf
	}
	keys := rapid.SampledFrom([]string{"a", "b", "c.d/e", "on"})
	return rapid.OneOf(leaf, rapid.SliceOfN(trees(depth-1), 0, 3).AsAny(), rapid.MapOfN(keys, trees(depth-1), 0, 3).AsAny())
}

func pathsIn(tree field.Tree, at field.Path) []field.Path {
	paths := []field.Path{at}
	switch node := tree.(type) {
	case map[string]field.Tree:
		for key, value := range node {
			paths = append(paths, pathsIn(value, at.To(key))...)
		}
	case []field.Tree:
		for i, value := range node {
			paths = append(paths, pathsIn(value, at.Index(i))...)
		}
	}
	slices.SortFunc(paths, slices.Compare)
	return paths
}

func TestEveryEditOfEveryLayoutSucceedsAndKeepsTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := map[string]field.Tree{"root": trees(3).Draw(t, "tree"), "z": "end"}
		node, _ := nodeOf(field.Set(nil, tree).Value)
		l := layout{rapid.IntRange(1, 4).Draw(t, "step"), rapid.IntRange(0, 2).Draw(t, "list step"), false, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")}
		body := rapid.SampledFrom([]string{l.block(node, 0), l.flow(node)}).Draw(t, "style")
		head, tail := "# head"+l.newline, " # tail"+l.newline
		path := rapid.SampledFrom(pathsIn(tree["root"], field.Path{"root"})).Draw(t, "path")
		value := trees(2).Draw(t, "value")
		edits := []field.Edit{field.Set(path, value), field.Delete(path)}
		switch old, _ := field.Get(tree, path); old.(type) {
		case map[string]field.Tree, nil:
			edits = append(edits, field.Set(path.To("new", "deeper"), value))
		case []field.Tree:
			edits = append(edits, field.Append(path, value))
		}
		edit := rapid.SampledFrom(edits).Draw(t, "edit")
		got, err := Apply([]byte(head+body+tail), []field.Edit{edit})
		if err != nil {
			t.Fatalf("%v in\n%s", err, body)
		}
		want, _ := edit.On(tree)
		if read, _ := meaning(got); !reflect.DeepEqual(read, want) || !strings.HasPrefix(string(got), head) || !strings.HasSuffix(string(got), tail) ||
			strings.Count(string(got), l.newline) != strings.Count(string(got), "\n") {
			t.Fatalf("%s\nbecame\n%s", body, got)
		}
	})
}

func FuzzApply(f *testing.F) {
	f.Add("a:\n  - b: |\n      x\n    c: &d [1, {e: 'f'}] # g\nh: *d\n", "a[0].c[1].e", byte(0))
	f.Add(`{"a": {"b": [1, 2]}}`, "a.b", byte(1))
	f.Add("? a\n: !!str b\nc:\n", "c", byte(2))
	f.Fuzz(func(t *testing.T, text, path string, op byte) {
		if ExpandsBeyond([]byte(text), 1<<20) {
			return
		}
		edit := field.Edit{Op: field.Op(op % 3), Path: field.ParsePath(path), Value: json.RawMessage(`{"k": ["v"]}`)}
		if got, err := Apply([]byte(text), []field.Edit{edit}); err == nil {
			before, _ := meaning([]byte(text))
			want, _ := edit.On(before)
			if read, err := meaning(got); err != nil || !reflect.DeepEqual(read, want) {
				t.Fatalf("%q became %q", text, got)
			}
		}
	})
}

func TestAnEditThatWouldMakeTwoKeysCollideIsRefused(t *testing.T) {
	if got, err := Apply([]byte("00:"), []field.Edit{field.Set(field.Path{"0"}, 1)}); err == nil {
		t.Errorf("got %q", got)
	}
}

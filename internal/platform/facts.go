package platform

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"nodefit.dev/nodefit/internal/manifest"
	"nodefit.dev/nodefit/internal/suggest"
)

//go:embed facts
var embedded embed.FS

// Generic names the profile that holds only what is true of every Linux node.
const Generic = "linux"

// Facts is everything known, after users' files have been applied.
type Facts struct {
	Profiles   []*Profile
	Drivers    []*Driver
	Components []*Component
	Taints     []*Taint
	Pools      []*Pool
	// Defines lists the platforms that each user's file names.
	Defines map[string][]string

	knownLocations map[Role][]string
}

// entry is one named fact as JSON, so that a later file can change some keys and keep the rest.
type entry map[string]json.RawMessage

func (e entry) text(key string) string {
	var value string
	_ = json.Unmarshal(e[key], &value) // a missing key is empty
	return value
}

// over lays e on base. Tables keyed by path or role are merged row by row; all else is replaced.
func (e entry) over(base entry) entry {
	merged := maps.Clone(base)
	maps.Copy(merged, e)
	for _, table := range []string{"mounts", "links", "locations", "reserved"} {
		var rows entry
		if json.Unmarshal(base[table], &rows) == nil && json.Unmarshal(e[table], &rows) == nil {
			maps.DeleteFunc(rows, func(_ string, row json.RawMessage) bool { return string(row) == "null" })
			merged[table], _ = json.Marshal(rows) // they were just read as JSON
		}
	}
	return merged
}

type entries struct {
	Platforms  []entry `json:"platforms"`
	Drivers    []entry `json:"drivers"`
	Components []entry `json:"components"`
	Taints     []entry `json:"taints"`
	Pools      []entry `json:"pools"`
}

// overlay changes the entries of the same name. New ones go first when the first match wins.
func overlay(base, more []entry, first bool) []entry {
	var added []entry
	for _, e := range more {
		name := e.text("name")
		if i := slices.IndexFunc(base, func(old entry) bool { return old.text("name") == name }); i >= 0 {
			base[i] = e.over(base[i])
		} else {
			added = append(added, e)
		}
	}
	if first {
		return append(added, base...)
	}
	return append(base, added...)
}

func (all *entries) add(doc manifest.Origin) (entries, error) {
	more, err := manifest.Into[entries](&manifest.Object{Origin: doc})
	if err != nil {
		return entries{}, err
	}
	all.Platforms = overlay(all.Platforms, more.Platforms, false)
	all.Drivers = overlay(all.Drivers, more.Drivers, true)
	all.Components = overlay(all.Components, more.Components, true)
	all.Taints = overlay(all.Taints, more.Taints, true)
	all.Pools = overlay(all.Pools, more.Pools, false)
	return *more, nil
}

// Load returns the embedded facts with the given files applied in order.
func Load(files ...string) (*Facts, error) {
	var all entries
	builtin, err := builtinFiles()
	if err != nil {
		return nil, err
	}
	for _, doc := range builtin {
		if _, err := all.add(doc); err != nil {
			return nil, err
		}
	}
	facts := &Facts{Defines: map[string][]string{}}
	for _, file := range files {
		if facts.Defines[file], err = all.addFile(file); err != nil {
			return nil, err
		}
	}
	profiles := make([]entry, len(all.Platforms))
	for i, e := range all.Platforms {
		profiles[i] = all.inherit(e)
	}
	err = cmp.Or(
		convert(profiles, &facts.Profiles), convert(all.Drivers, &facts.Drivers), convert(all.Components, &facts.Components),
		convert(all.Taints, &facts.Taints), convert(all.Pools, &facts.Pools))
	facts.indexLocations()
	return facts, err
}

func builtinFiles() ([]manifest.Origin, error) {
	var files []manifest.Origin
	err := fs.WalkDir(embedded, "facts", func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		text, err := embedded.ReadFile(name)
		files = append(files, manifest.Origin{File: name, Text: text, Line: 1})
		return err
	})
	return files, err
}

func (all *entries) addFile(file string) (platforms []string, err error) {
	text, err := manifest.ReadFile(file)
	if err != nil {
		return nil, err
	}
	documents := manifest.Split(manifest.Origin{File: file, Text: text.UTF8})
	if len(documents) == 0 {
		return nil, &manifest.Error{File: file, Cause: "the file is empty"}
	}
	for _, doc := range documents {
		more, err := all.add(doc)
		if err := cmp.Or(validate(doc, all), err); err != nil {
			return nil, err
		}
		for _, e := range more.Platforms {
			platforms = append(platforms, e.text("name"))
		}
	}
	return platforms, nil
}

// lineage returns a profile and its ancestors, stopping at a missing or repeated one.
func (all *entries) lineage(name string) (chain []entry, whole bool) {
	for len(chain) <= len(all.Platforms) {
		i := slices.IndexFunc(all.Platforms, func(e entry) bool { return e.text("name") == name })
		if i < 0 {
			break
		}
		chain = append(chain, all.Platforms[i])
		if name == Generic {
			return chain, true
		}
		name = cmp.Or(all.Platforms[i].text("extends"), Generic)
	}
	return chain, false
}

func (all *entries) inherit(profile entry) entry {
	chain, _ := all.lineage(profile.text("name"))
	merged := entry{}
	for _, e := range slices.Backward(chain) {
		for _, own := range []string{"title", "partial", "recognise"} {
			delete(merged, own)
		}
		merged = e.over(merged)
	}
	return merged
}

func convert[T any](from []entry, to *[]*T) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

// Profile returns the named profile, or nil.
func (f *Facts) Profile(name string) *Profile {
	if i := slices.IndexFunc(f.Profiles, func(p *Profile) bool { return p.Name == name }); i >= 0 {
		return f.Profiles[i]
	}
	return nil
}

// Platforms lists the profiles that stand for a whole cluster.
func (f *Facts) Platforms() []*Profile {
	return slices.DeleteFunc(slices.Clone(f.Profiles), func(p *Profile) bool { return p.Partial })
}

// Select resolves what --platform names: profiles, "all", or files that were given to Load.
func (f *Facts) Select(names []string) ([]*Profile, error) {
	var selected []*Profile
	for _, name := range names {
		var found []*Profile
		defined, isFile := f.Defines[name]
		switch {
		case name == "all":
			found = f.Platforms()
		case isFile && len(defined) == 0:
			return nil, &manifest.Error{File: name, Cause: "the file describes no platform; pass other facts with --facts"}
		case isFile:
			for _, name := range defined {
				found = append(found, f.Profile(name))
			}
		case f.Profile(name) != nil:
			found = []*Profile{f.Profile(name)}
		default:
			var known []string
			for _, profile := range f.Platforms() {
				known = append(known, profile.Name)
			}
			return nil, fmt.Errorf("unknown platform %q%s (nodefit platforms lists them)", name, suggest.Hint(name, known))
		}
		for _, profile := range found {
			if !slices.Contains(selected, profile) {
				selected = append(selected, profile)
			}
		}
	}
	return selected, nil
}

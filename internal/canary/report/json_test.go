package report_test

import (
	"bytes"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report"
	jsonreport "cc-canary/internal/canary/report/json"
)

// fields adds to found the path of every field in a JSON value, as "days[].date".
func fields(value json.RawMessage, path string, found map[string]bool) {
	found[path] = true
	var object map[string]json.RawMessage
	var list []json.RawMessage
	if json.Unmarshal(value, &object) == nil {
		for name, field := range object {
			fields(field, path+"."+name, found)
		}
	}
	if json.Unmarshal(value, &list) == nil {
		for _, item := range list {
			fields(item, path+"[]", found)
		}
	}
}

// testdata/v1.json is what the first release wrote of the example. Never rewrite it.
func TestJSONKeepsEveryFieldOfVersion1(t *testing.T) {
	first, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	var stored jsonreport.Document
	strict := json.NewDecoder(bytes.NewReader(first))
	strict.DisallowUnknownFields()
	err = strict.Decode(&stored)
	if err != nil {
		t.Fatalf("a report of version 1 doesn't open whole: %v", err)
	}

	in := example()
	var today bytes.Buffer
	err = jsonreport.Render(&today, report.NewStory(in))
	if err != nil {
		t.Fatal(err)
	}
	was, is := map[string]bool{}, map[string]bool{}
	fields(first, "", was)
	fields(today.Bytes(), "", is)
	for _, path := range slices.Sorted(maps.Keys(was)) {
		if !is[path] {
			t.Errorf("the field %s is gone", path)
		}
	}

	// A metric's unit comes from the English catalogue, where it could be reworded.
	var current jsonreport.Document
	err = json.Unmarshal(today.Bytes(), &current)
	if err != nil {
		t.Fatal(err)
	}
	for _, old := range stored.Metrics {
		if !slices.ContainsFunc(current.Metrics, func(m jsonreport.Metric) bool { return m.ID == old.ID && m.Unit == old.Unit }) {
			t.Errorf("no metric has the id %s and the unit %q", old.ID, old.Unit)
		}
	}
}

func TestJSONRulesNothingOutOnTooFewDays(t *testing.T) {
	in := example()
	calm(in, drift.Inconclusive, drift.TooFewDays)
	var saved bytes.Buffer
	err := jsonreport.Render(&saved, report.NewStory(in))
	if err != nil {
		t.Fatal(err)
	}
	var got jsonreport.Document
	err = json.Unmarshal(saved.Bytes(), &got)
	if err != nil {
		t.Fatal(err)
	}
	if got.P != nil || got.Sensitivity != nil || len(got.Bounds) > 0 {
		t.Errorf("p %v, sensitivity %v and bounds %v, want none", got.P, got.Sensitivity, got.Bounds)
	}
}

// The analysis encodes itself, so a private field of it must be marked as left out.
func TestJSONNamesNoProject(t *testing.T) {
	in := example()
	eachFinding(in, func(f *drift.Finding) { f.Cause, f.Project = drift.CauseProject, "/home/ana/moonshot" })
	var saved bytes.Buffer
	err := jsonreport.Render(&saved, report.NewStory(in))
	if err != nil || bytes.Contains(saved.Bytes(), []byte("/home/ana")) {
		t.Errorf("error %v, or a project's folder in:\n%s", err, &saved)
	}
}

// A new field of the analysis would be published under its own name, were it left untagged.
func TestJSONPublishesOnlyTaggedFields(t *testing.T) {
	var check func(reflect.Type)
	check = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			check(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				tag := field.Tag.Get("json")
				switch {
				case tag == "-", !field.IsExported() && !field.Anonymous:
				case tag == "" && !field.Anonymous:
					t.Errorf(`%s.%s needs a JSON name, or "-" if it is private`, of, field.Name)
				default:
					check(field.Type)
				}
			}
		default:
		}
	}
	check(reflect.TypeFor[jsonreport.Document]())
}

package price

import (
	"maps"
	"slices"
	"strings"

	"cc-canary/internal/plaintext"
)

// Shareable returns a model's canonical id if that is public, and else one name
// for all private models. It is for ids from others' reports, whose aliases mean
// nothing side by side.
func Shareable(id string) string {
	id = Normalize(id)
	if Public(id) {
		return id
	}
	return private
}

// Aliases names private models custom-model-a, custom-model-b and so on, in the
// order in which they are met. A hash would let a reader confirm a guess.
type Aliases struct {
	// IDs holds the private id behind each alias.
	IDs map[string]string

	reveal bool
	prices Table
	names  map[string]string // by id as stored
	unused map[string]model  // the rows of the user's prices that no model has matched
}

// NewAliases returns aliases whose prices are added to the table, and so to its copies.
// reveal makes each model's id its alias, for output that is private anyway.
func NewAliases(prices Table, reveal bool) *Aliases {
	return &Aliases{IDs: map[string]string{}, reveal: reveal, prices: prices, names: map[string]string{"": ""}, unused: maps.Clone(prices.own)}
}

// Of returns the name under which a model can be shared and priced. The id may be
// one that an earlier release stored.
func (a *Aliases) Of(stored string) string {
	name, known := a.names[stored]
	if known {
		return name
	}
	name = Normalize(stored)
	switch {
	case Public(name):
		delete(a.unused, name)
	case name != stored:
		name = a.Of(name)
	default:
		name = a.add(stored)
	}
	a.names[stored] = name
	return name
}

func (a *Aliases) add(id string) (alias string) {
	alias = private + "-" + strings.ToLower(plaintext.Letters(len(a.IDs)))
	if a.reveal {
		alias = id
	}
	a.IDs[alias] = id

	// A row may give the whole id or its end, or stand for all models of its kind.
	kind := private
	if strings.HasPrefix(id, "arn:") {
		kind = profile
	}
	for _, row := range []string{id, lastSegment(id), kind} {
		own, ok := a.prices.own[row]
		if ok {
			a.prices.own[alias] = own
			delete(a.unused, row)
			break
		}
	}
	return alias
}

// Unmatched returns the rows of the user's prices that name neither a listed model
// nor one that was met, as a misspelt row does.
func (a *Aliases) Unmatched() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.unused)), func(row string) bool { return listPrices[row] != model{} })
}

package price

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEachPrivateModelHasItsOwnAliasAndPrice(t *testing.T) {
	const arn = bedrock + "application-inference-profile/"
	rows := []string{arn + "aaa\t1\t1\t1", "jane-dev\t2\t2\t2", "custom-model\t3\t3\t3", "opos 4.6\t4\t4\t4", "claude-opus-4-1\t5\t5\t5"}
	table, _, err := Parse(strings.NewReader(strings.Join(rows, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	aliases := NewAliases(table, false)
	for _, tt := range []struct {
		id, name string
		usd      float64
	}{
		{arn + "aaa", "custom-model-a", 1},
		{arn + "bbb", "custom-model-b", 0},
		{arn + "AAA[1m]", "custom-model-a", 1},
		{"accounts/acme/models/jane-dev", "custom-model-c", 2},
		{"claude-acme-payroll", "custom-model-d", 3},
		{"custom-model", "custom-model", 3},
		{"z-ai/glm-4.6", "glm-4.6", 0},
		{"", "", 0},
	} {
		name := aliases.Of(tt.id)
		cost, _ := table.Cost(Request{Model: name, Input: 1e6})
		if name != tt.name || cost.USD() != tt.usd {
			t.Errorf("%s is %s at $%v, want %s at $%v", tt.id, name, cost.USD(), tt.name, tt.usd)
		}
	}
	diff := cmp.Diff([]string{"opos 4.6"}, aliases.Unmatched())
	if diff != "" {
		t.Error(diff)
	}
}

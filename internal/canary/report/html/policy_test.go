package html

import (
	"crypto/sha256"
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite policy.txt")

func TestThePolicyAllowsTheStyleAndTheScript(t *testing.T) {
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(compact(source)))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	want := fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'",
		hash(styleSheet), hash(script))
	if *update {
		if err := os.WriteFile("policy.txt", []byte(want+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	if strings.TrimSpace(policy) != want {
		t.Error("a browser would refuse page.css or page.js; after changing either, run: go test ./internal/canary/report/html -run Policy -update")
	}
}

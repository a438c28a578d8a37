package transcript

import (
	"testing"
)

func TestStartDir(t *testing.T) {
	tests := []struct{ cwd, log, want string }{
		{"/home/dev/my app/build/x", "/p/-home-dev-my-app/s.jsonl", "/home/dev/my app"},
		{"/home/dev/知見/docs", "/p/-home-dev---/s/subagents/agent-a.jsonl", "/home/dev/知見"},
		{"/home/dev/🐤/docs", "/p/-home-dev---/s.jsonl", "/home/dev/🐤"},
		{"/home/dev/application", "/p/-home-dev-app/s.jsonl", "/home/dev/application"},
		{"D:/app/src", "/p/d--app/s.jsonl", "D:/app"},
		{"/home/dev/app/build", "/p/renamed/s.jsonl", "/home/dev/app/build"},
	}
	for _, tt := range tests {
		if got := StartDir(tt.cwd, tt.log); got != tt.want {
			t.Errorf("StartDir(%q, %q) = %q, want %q", tt.cwd, tt.log, got, tt.want)
		}
	}
}

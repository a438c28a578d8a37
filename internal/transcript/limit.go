package transcript

// shortList is the size in bytes up to which no list can have more than MaxBlocks items.
const shortList = MaxBlocks * len("0,")

// withinBlocks reports whether a line's lists can be decoded without passing
// MaxBlocks. Unchecked, a line of empty blocks would take 200 times its size.
func (d *decoder) withinBlocks(line []byte) bool {
	if len(line) <= shortList {
		return true
	}
	type message struct {
		Content census `json:"content"`
		Usage   struct {
			Iterations census `json:"iterations"`
		} `json:"usage"`
	}
	var lists struct {
		Message message `json:"message"`
		Data    struct {
			Message struct {
				Message message `json:"message"`
			} `json:"message"`
		} `json:"data"`
	}
	unmarshal(line, &lists)
	own := &lists.Message
	nested := &lists.Data.Message.Message
	return max(own.Content, own.Usage.Iterations, nested.Content, nested.Usage.Iterations) <= MaxBlocks
}

// A census is the length of a list, or of the longest if its key is repeated.
type census int

// UnmarshalJSON takes a value of any other type for an empty list.
func (c *census) UnmarshalJSON(data []byte) error {
	*c = max(*c, census(length(data)))
	return nil
}

// length counts the items of a JSON list, and keeps none of them.
func length(list []byte) int {
	var items []ignored
	unmarshal(list, &items)
	return len(items)
}

// ignored takes any value, and no memory.
type ignored struct{}

// UnmarshalJSON does nothing.
func (*ignored) UnmarshalJSON([]byte) error { return nil }

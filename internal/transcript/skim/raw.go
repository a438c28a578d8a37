package skim

// Raw is a value of any type as it stands in the JSON, quotes and escapes
// included. Taking it costs no more than passing over it.
type Raw string

// UnmarshalJSON lets the plain decoder fill in a Raw too.
func (r *Raw) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*r = Raw(data)
	}
	return nil
}

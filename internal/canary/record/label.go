package record

import "strings"

const digits = "0123456789"

// cleanVersion keeps the number of a version: a build's suffix can name anything.
func cleanVersion(version string) string {
	const longest = 16
	number := strings.Trim(strings.TrimSuffix(version, strings.TrimLeft(version, digits+".")), ".")
	if len(number) > longest {
		return ""
	}
	return number
}

func cleanEffort(effort string) string {
	switch effort = strings.ToLower(effort); effort {
	case "", "minimal", "low", "medium", "high", "xhigh", "max", "auto":
		return effort
	}
	return "other"
}

package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// derive builds every helper and returns the files that the bundle should hold for them.
func derive(m manifest, gc compiler, progress io.Writer) ([]file, error) {
	var files []file
	m.Helpers = slices.Clone(m.Helpers)
	for i, h := range m.Helpers {
		// Each skill has its own copy, as the installer takes a skill's folder alone.
		users := slices.DeleteFunc(slices.Clone(m.Skills), func(s skill) bool { return s.Helper != h.Name })
		m.Helpers[i].SHA256 = map[string]string{}
		for _, platform := range m.Platforms {
			binary, err := gc.compile(h, platform, m.Version)
			if err != nil {
				return nil, err
			}
			if len(binary) > h.MaxBytes {
				return nil, fmt.Errorf("%s for %s has %d bytes, over its limit of %d in %s: see what it imports with \"go list -deps %s\"",
					h.Name, platform, len(binary), h.MaxBytes, manifestName, h.Package)
			}
			fmt.Fprintf(progress, "%-8s %-14s %5.2f MB\n", h.Name, platform, float64(len(binary))/1e6)
			m.Helpers[i].SHA256[platform] = fmt.Sprintf("%x", sha256.Sum256(binary))
			for _, s := range users {
				files = append(files, file{s.binary(platform), binary, true})
			}
		}
		text, err := licenses(m, h, gc)
		if err != nil {
			return nil, err
		}
		for _, s := range users {
			files = append(files, file{s.licenses(), text, false})
		}
	}
	updated, err := json.MarshalIndent(m, "", "  ")
	return append(files, file{manifestName, append(updated, '\n'), false}), err
}

// licenses joins the licences of all the code in a helper, which ask to travel with it.
func licenses(m manifest, h helper, gc compiler) ([]byte, error) {
	dirs, err := gc.modules(h.Package, m.Platforms)
	if err != nil {
		return nil, err
	}
	goroot, err := gc.run(nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	dirs["Go"] = strings.TrimSpace(goroot)
	dirs[m.Name] = gc.root

	text := fmt.Appendf(nil, "The licences of the code in the %s binaries. Written by scripts/build.\n", h.Name)
	for _, name := range slices.Sorted(maps.Keys(dirs)) {
		license, err := readLicense(dirs[name])
		if err != nil && name == "Go" {
			continue // Linux distributions move it; the pinned toolchain has it.
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		text = fmt.Appendf(text, "\n==== %s ====\n\n%s\n", name, strings.TrimSpace(strings.ReplaceAll(license, "\r\n", "\n")))
	}
	return text, nil
}

func readLicense(dir string) (string, error) {
	for _, name := range []string{"LICENSE", "LICENSE.md", "LICENSE.txt", "COPYING"} {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			return string(text), nil
		}
	}
	return "", fmt.Errorf("no licence file in %s", dir)
}

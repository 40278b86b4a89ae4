package run

import (
	"go/build"
	"slices"
	"strings"
	"testing"

	"tacit.dev/engine/internal/fixture"
)

// Lattigo, the codec, the kernels and the back ends all show what a ciphertext is made of.
func TestNeitherRunNorTheInterfaceImportsArithmetic(t *testing.T) {
	allowed := []string{"tacit.dev/engine/backend", "tacit.dev/engine/circuit", "tacit.dev/engine/evalkey", "tacit.dev/engine/guard"}
	for _, directory := range []string{".", "../backend"} {
		found := fixture.Must(build.ImportDir(directory, 0))
		for _, path := range found.Imports {
			if standard := !strings.Contains(path, "."); !standard && !slices.Contains(allowed, path) {
				t.Errorf("package %s imports %s", found.Name, path)
			}
		}
	}
}

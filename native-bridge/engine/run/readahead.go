package run

import (
	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
)

// ReadAhead starts the disk on as much of each plane as the circuit reads. Called on chunks that
// wait their turn, it hides their reads behind the arithmetic of the ones before.
func ReadAhead(planes backend.Planes) {
	for _, node := range planes.Circuit().Nodes {
		if node.Op == circuit.Plane && !planes.IsPattern(node.Value) {
			planes.Prefetch(node.Value, node.Level)
		}
	}
}

package cpu

import (
	"errors"
	"slices"
	"testing"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/internal/fixture"
)

// withFinal adds nodes after the totals of overPlanes, and rotates the last.
func withFinal(nodes ...circuit.Node) *circuit.Circuit {
	return overPlanesThen(append(nodes, circuit.Node{Op: circuit.Rotate, Level: 2, Args: []int{12 + len(nodes)}, Value: 4})...)
}

func TestPartialsAddUpToOneRun(t *testing.T) {
	shift := circuit.Node{Op: circuit.Shift, Level: 2, Args: []int{8}, Value: 3}
	for name, c := range map[string]struct {
		circuit *circuit.Circuit
		packs   bool
	}{
		"totals alone":           {overPlanes(), true},
		"packing":                {withFinal(shift, circuit.Node{Op: circuit.Sub, Level: 2, Args: []int{13, 8}}), true},
		"a shared value added":   {withFinal(circuit.Node{Op: circuit.Add, Level: 2, Args: []int{8, 1}}), false},
		"a product of the total": {withFinal(circuit.Node{Op: circuit.Product, Level: 3, Args: []int{12, 12}}, circuit.Node{Op: circuit.Rescale, Level: 2, Args: []int{13}}), false},
	} {
		t.Run(name, func(t *testing.T) {
			if c.circuit.Packs != c.packs {
				t.Error("the circuit is misjudged")
			}
			b := newTable(t)
			b.circuit = c.circuit
			checkPartials(t, b)
		})
	}
}

func checkPartials(t *testing.T, b table) {
	start := b.query()
	whole, worker, merger := start(), start(), start()
	for range 2 {
		var partials [][]byte
		for chunk := range 3 {
			planes := b.write(t, chunk)
			if err := errors.Join(whole.Add([]backend.Chunk{b.chunk(planes)}), worker.Add([]backend.Chunk{b.chunk(planes)})); err != nil {
				t.Fatal(err)
			}
			partials = append(partials, fixture.Must(worker.Partial()))
		}
		empty := fixture.Must(worker.Partial())
		pair := fixture.Must(Backend{}.AddPartials(b.circuit, partials[0], partials[1]))
		if err := errors.Join(merger.Merge(pair), merger.Merge(partials[2]), merger.Merge(empty)); err != nil {
			t.Fatal(err)
		}
		decrypt := func(reply []byte) []uint64 { return fixture.Must(b.key.Decrypt(fixture.Space(), 1, reply)) }
		// Totals add up bit for bit. Outputs that were packed apart have other noise.
		same := func(x, y []byte) bool {
			return slices.Equal(x, y) || b.circuit.Packs && slices.Equal(decrypt(x), decrypt(y))
		}
		if !slices.EqualFunc(fixture.Must(merger.Finish(nil)), fixture.Must(whole.Finish(nil)), same) {
			t.Error("the replies differ")
		}
	}
}

func TestADamagedPartialIsRefused(t *testing.T) {
	b := newTable(t)
	good := fixture.Must(b.start().Partial())
	flipped := slices.Clone(good)
	flipped[len(good)/2] ^= 1
	for _, bad := range [][]byte{nil, good[:len(good)-1], flipped} {
		if _, err := (Backend{}).AddPartials(b.circuit, good, bad); err == nil || b.start().Merge(bad) == nil {
			t.Errorf("a damaged partial of %d bytes was taken", len(bad))
		}
	}
}

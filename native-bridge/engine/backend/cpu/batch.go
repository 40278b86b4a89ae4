package cpu

import (
	"context"
	"slices"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/guard"
)

const (
	maxBatch = 8
	// Ciphertexts of up to cachedBytes stay in a processor's last cache from one chunk to the next.
	cachedBytes = 16 << 20
)

// batched has a ciphertext for each chunk of a batch.
type batched []ciphertext

func (b batched) Bytes() (total int64) {
	for _, c := range b {
		if c != nil {
			total += c.Bytes()
		}
	}
	return total
}

// value is nil for zeros alone, and a plain ciphertext for a batch of one.
func (b batched) value() backend.Value {
	if len(b) == 1 || b.Bytes() == 0 {
		return wrap(b[0])
	}
	return b
}

// ofChunk returns what the values are for one chunk of their batch.
func ofChunk(values []backend.Value, chunk int) []ciphertext {
	all := make([]ciphertext, len(values))
	for i, v := range values {
		if b, ok := v.(batched); ok {
			all[i] = b[chunk]
		} else {
			all[i] = unwrap(v)
		}
	}
	return all
}

// BatchSize is above one only where every chunk would read many shared ciphertexts from memory
// again, which is twice the traffic of its plaintexts. Each chunk of a batch keeps its values alive.
func (e *evaluator) BatchSize(memoryLimit int64) int {
	var shared, own int64
	for i := range e.circuit.Nodes {
		node := &e.circuit.Nodes[i]
		if node.Phase != circuit.PerChunk {
			continue
		}
		bytes := int64(16 * (node.Level + 1) * e.space.At(0).N())
		own += bytes
		if e.weighsShared(node) {
			shared += bytes * int64(len(node.Args))
		}
	}
	if shared <= cachedBytes {
		return 1
	}
	return int(max(1, min(maxBatch, min(shared, memoryLimit-shared)/(2*own))))
}

func (e *evaluator) weighsShared(node *circuit.Node) bool {
	return node.Op == circuit.Dot && !slices.ContainsFunc(node.Args, func(arg int) bool { return e.circuit.Nodes[arg].Phase != circuit.Shared })
}

func (e *evaluator) applyToBatch(ctx context.Context, node *circuit.Node, args []backend.Value, batch []backend.Chunk) (backend.Value, error) {
	out := make(batched, len(batch))
	err := guard.Share(len(batch), func(i int) (err error) {
		if own := ofChunk(args, i); node.Op == circuit.Plane || slices.ContainsFunc(own, func(c ciphertext) bool { return c != nil }) {
			out[i], err = e.apply(ctx, node, own, batch[i])
		}
		return err
	})
	if err != nil {
		e.Release(out)
		return nil, err
	}
	return out.value(), nil
}

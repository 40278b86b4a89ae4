// Package cpu is the back end that computes in host memory, on the vector kernels and Lattigo.
// It is the reference that any other back end must agree with.
package cpu

import (
	"context"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/scheme"
)

// Backend implements backend.Backend.
type Backend struct{}

type evaluator struct {
	circuit *circuit.Circuit
	space   *scheme.Space
	keys    evalkey.Set
}

// NewEvaluator never fails.
func (Backend) NewEvaluator(c *circuit.Circuit, keys evalkey.Set) (backend.Evaluator, error) {
	return &evaluator{circuit: c, space: c.Space, keys: keys}, nil
}

// Close has nothing to drop: the keys and the pool outlive the run.
func (e *evaluator) Close() {}

func (e *evaluator) ReadInput(port circuit.Port, data []byte) (backend.Value, error) {
	pair, err := codec.ReadInput(e.space, e.keys.ID, e.circuit.Nodes[port.Node].Level, port.Parts, data)
	if err != nil {
		e.recycle(pair[:])
		return nil, err
	}
	return ciphertext(pair[:]), nil
}

func (e *evaluator) Apply(ctx context.Context, node *circuit.Node, args []backend.Value, batch []backend.Chunk) (backend.Value, error) {
	if len(batch) > 1 {
		return e.applyToBatch(ctx, node, args, batch)
	}
	var chunk backend.Chunk
	if len(batch) > 0 {
		chunk = batch[0]
	}
	out, err := e.apply(ctx, node, ofChunk(args, 0), chunk)
	return wrap(out), err
}

func (e *evaluator) Release(v backend.Value) {
	all, ok := v.(batched)
	if !ok {
		all = batched{unwrap(v)}
	}
	for _, c := range all {
		e.recycle(c)
	}
}

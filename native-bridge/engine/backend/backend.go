// Package backend has the interfaces between the scheduler, the arithmetic and a chunk's operands.
// Before the seal, which is random, every back end gives the same bits at any size of batch.
package backend

import (
	"context"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/evalkey"
)

// Backend is one way to compute on ciphertexts. It is safe for concurrent use.
type Backend interface {
	// NewEvaluator serves one run.
	NewEvaluator(c *circuit.Circuit, keys evalkey.Set) (Evaluator, error)
	// Encode prepares plaintexts ahead of use, which trades memory for time in every run that follows.
	// It spends at most that many bytes, and leaves the other operands to each run.
	Encode(plaintexts Plaintexts, bytes int64) (EncodedChunk, error)
	// AddPartials adds two results of Evaluator.WritePartial, and needs no key.
	AddPartials(c *circuit.Circuit, a, b []byte) ([]byte, error)
}

// Value is what a node comes to, in a form and a place that only its back end knows. That of a
// per-chunk node has a ciphertext for each chunk of a batch. Any other has one, which serves them all.
//
// Nil stands for zero. It arises from empty plaintext operands alone, so skipping work on it shows
// nothing about a secret.
type Value interface {
	// Bytes is what the value counts against its run's memory limit. It never changes.
	Bytes() int64
}

// Evaluator is the arithmetic of one circuit under one set of keys. Calls may overlap, but for those
// that change one value. The caller releases every value that it is given, and is given none
// beside an error.
type Evaluator interface {
	// BatchSize is the most chunks that a batch may have, and at least one. The run fails once the
	// Bytes of its values pass memoryLimit, so a larger batch must still fit where one chunk would.
	BatchSize(memoryLimit int64) int
	// Close gives back what the evaluator itself holds. It is the last call, and every value has
	// been released by then.
	Close()

	// ReadInput checks and expands one of the query's ciphertexts.
	ReadInput(port circuit.Port, data []byte) (Value, error)
	// Apply computes a node that is no input, dot product or total, and leaves its arguments as they
	// are. Not all of them are zero. The batch is empty unless the node runs for each chunk.
	// A long operation ends early with the cause of ctx.
	Apply(ctx context.Context, node *circuit.Node, args []Value, batch []Chunk) (Value, error)
	// Dots is Apply for the nodes of a family, in its order, from the arguments of each of its
	// columns. Any of them may be zero.
	Dots(ctx context.Context, family *circuit.Family, columns [][]Value, batch []Chunk) ([]Value, error)
	// Release gives back the memory of a value that is not nil.
	Release(v Value)

	// NewSum returns a sum of nothing, to which AddToTotal and AddPartial add in place.
	NewSum(shape circuit.SumShape) (Value, error)
	// AddToTotal adds what a summing node comes to on each of that many chunks.
	AddToTotal(node *circuit.Node, total Value, args []Value, chunks int) error
	// Relinearize turns a sum of products into a new, ordinary value. The sum is then fit only for Release.
	Relinearize(products Value) (Value, error)

	// WritePartial serializes sums that have the shapes of the circuit's PartialSums.
	WritePartial(sums []Value) ([]byte, error)
	// AddPartial checks a result of WritePartial, and adds it to such sums.
	AddPartial(sums []Value, partial []byte) error

	// Reply serializes an output as it is.
	Reply(port circuit.Port, v Value) ([]byte, error)
	// SealedReply serializes an output so that it shows the key holder each result's sum and no
	// more.
	SealedReply(port circuit.Port, v Value, seal Seal) ([]byte, error)
}

// Seal says what the key holder may learn of one output.
type Seal struct {
	// Results names the result that each slot belongs to.
	Results []int32
	// Offsets is empty, or has for each slot a value that is added to its result's sum.
	Offsets []uint64
}

// Package run takes a query through a circuit: it orders the nodes, batches the chunks, counts memory
// and stops when cancelled. A back end does the arithmetic, and no ciphertext is looked into here.
package run

import (
	"context"
	"errors"
	"slices"
	"sync"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/guard"
)

// Run is one query's pass over a circuit: Add chunks, Finish the block, and repeat for each block.
type Run struct {
	circuit   *circuit.Circuit
	evaluator backend.Evaluator
	memory    memoryAccount

	ctx    context.Context
	cancel context.CancelCauseFunc

	lock sync.Mutex
	// held has the shared values, the totals so far and the outputs, by node.
	held []backend.Value
	// totalLocks lets one batch at a time add to a node's total.
	totalLocks []sync.Mutex
	feed       feed
	failed     error
	closed     bool
}

// feed is what a run's totals are made from. Its first Add or Merge decides.
type feed int

const (
	undecided feed = iota
	fromChunks
	fromPartials
)

var errMixedFeed = errors.New("a run takes chunks or merges partials, never both")

// New checks the keys and inputs of a query.
func New(arithmetic backend.Backend, c *circuit.Circuit, keys []*evalkey.Key, inputs [][]byte, memoryLimit int64) (*Run, error) {
	set, err := evalkey.NewSet(c, keys)
	if err != nil {
		return nil, err
	}
	if len(inputs) != len(c.Inputs) {
		return nil, guard.Fail(guard.BadCiphertext, "the plan takes %d ciphertexts, not %d; encrypt the inputs that it lists", len(c.Inputs), len(inputs))
	}
	evaluator, err := arithmetic.NewEvaluator(c, set)
	if err != nil {
		return nil, err
	}
	r := &Run{
		circuit: c, evaluator: evaluator, memory: memoryAccount{limit: memoryLimit},
		held: make([]backend.Value, len(c.Nodes)), totalLocks: make([]sync.Mutex, len(c.Nodes)),
	}
	r.ctx, r.cancel = context.WithCancelCause(context.Background())
	err = guard.Each(len(inputs), func(i int) (err error) {
		port := c.Inputs[i]
		r.held[port.Node], err = r.track(evaluator.ReadInput(port, inputs[i]))
		return err
	})
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Cancel stops the run before its next operation. It may be called at any time.
func (r *Run) Cancel() { r.cancel(guard.Fail(guard.Cancelled, "the query was cancelled")) }

// Close cancels the run, and releases its values and its evaluator. It may be called again.
func (r *Run) Close() {
	r.Cancel()
	r.lock.Lock()
	defer r.lock.Unlock()
	if !r.closed {
		r.closed = true
		r.releaseAll(r.held)
		r.evaluator.Close()
	}
}

// Add runs the circuit on each chunk and adds the results to the totals. No batch spans two calls.
func (r *Run) Add(chunks []backend.Chunk) error {
	return r.exclusively(func() error {
		if r.feed == fromPartials {
			return errMixedFeed
		}
		if slices.ContainsFunc(chunks, func(chunk backend.Chunk) bool { return chunk.Circuit() != r.circuit }) {
			return errors.New("the chunk belongs to another circuit")
		}
		work := newPass(r)
		if r.feed == undecided {
			r.feed = fromChunks
			work.addPhase(circuit.Shared, nil)
		}
		for batch := range slices.Chunk(chunks, r.evaluator.BatchSize(r.memory.limit)) {
			work.addPhase(circuit.PerChunk, batch)
		}
		return work.execute()
	})
}

// Finish returns the block's outputs and clears the totals. Outputs of plaintext operands are
// sealed, each under its own of seals.
func (r *Run) Finish(seals []backend.Seal) ([][]byte, error) {
	return r.finish(!r.circuit.Stored, seals)
}

// FinishUnsealed is Finish for plaintext operands that the key holder may learn whole.
func (r *Run) FinishUnsealed() ([][]byte, error) {
	return r.finish(false, nil)
}

func (r *Run) finish(sealed bool, seals []backend.Seal) (replies [][]byte, err error) {
	err = r.exclusively(func() error {
		if err := r.computeOutputs(); err != nil {
			return err
		}
		if sealed && len(seals) != len(r.circuit.Outputs) {
			return errors.New("each output needs its layout")
		}
		defer r.releaseBlock()
		replies = make([][]byte, len(r.circuit.Outputs))
		return guard.Each(len(replies), func(i int) (err error) {
			if err = r.checkAlive(); err == nil {
				replies[i], err = r.reply(i, sealed, seals)
			}
			return err
		})
	})
	return replies, err
}

func (r *Run) computeOutputs() error {
	// The partials of a circuit that packs are outputs already.
	if r.feed == fromPartials && r.circuit.Packs {
		return nil
	}
	if err := guard.Each(len(r.held), r.closeTotal); err != nil {
		return err
	}
	work := newPass(r)
	work.addPhase(circuit.Final, nil)
	return work.execute()
}

// reply needs no seal for an output of stored planes, since the key holder owns everything in it.
func (r *Run) reply(output int, sealed bool, seals []backend.Seal) ([]byte, error) {
	port := r.circuit.Outputs[output]
	if !sealed {
		return r.evaluator.Reply(port, r.held[port.Node])
	}
	return r.evaluator.SealedReply(port, r.held[port.Node], seals[output])
}

func (r *Run) releaseBlock() {
	for i := range r.circuit.Nodes {
		if r.circuit.Nodes[i].Phase == circuit.Final {
			r.release(&r.held[i])
		}
	}
}

// exclusively runs one step. After a failure the totals are incomplete, so every later step fails too.
func (r *Run) exclusively(step func() error) error {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.failed == nil {
		r.failed = r.checkAlive()
	}
	if r.failed == nil {
		r.failed = guard.Call(step)
	}
	return r.failed
}

func (r *Run) checkAlive() error {
	if err := context.Cause(r.ctx); err != nil {
		return err
	}
	return r.memory.check()
}

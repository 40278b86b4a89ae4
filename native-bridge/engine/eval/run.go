package eval

import (
	"errors"
	"sync"
	"sync/atomic"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/guard"
)

// Run is one query's pass over a circuit: Add chunks, Finish the block, and repeat for each block.
type Run struct {
	circuit *circuit.Circuit
	keys    keySet

	// Go cannot survive running out of memory, so a run counts its ciphertexts against a limit.
	memoryLimit int64
	memory      atomic.Int64
	cancelled   atomic.Bool

	lock sync.Mutex
	// held has the shared values, the totals so far and the outputs, by node.
	held        []value
	totals      []total
	sharedReady bool
	merges      bool
	failed      error
}

// NewRun checks the keys and inputs of a query.
func NewRun(c *circuit.Circuit, keys []*Key, inputs [][]byte, memoryLimit int64) (*Run, error) {
	set, err := newKeySet(c, keys)
	if err != nil {
		return nil, err
	}
	if len(inputs) != len(c.Inputs) {
		return nil, guard.Fail(guard.BadCiphertext, "the plan takes %d ciphertexts, not %d; encrypt the inputs that it lists", len(c.Inputs), len(inputs))
	}
	r := &Run{circuit: c, keys: set, memoryLimit: memoryLimit, held: make([]value, len(c.Nodes)), totals: make([]total, len(c.Nodes))}
	return r, guard.Each(len(inputs), func(i int) error {
		port := c.Inputs[i]
		pair, err := codec.ReadInput(c.Space, set.id, c.Nodes[port.Node].Level, port.Parts, inputs[i])
		r.held[port.Node] = r.track(pair)
		return err
	})
}

// Cancel stops the run before its next operation. It may be called at any time.
func (r *Run) Cancel() { r.cancelled.Store(true) }

// Close cancels the run and returns its memory to the pool.
func (r *Run) Close() {
	r.Cancel()
	r.lock.Lock()
	defer r.lock.Unlock()
	for i := range r.held {
		r.drop(&r.held[i])
	}
}

// Add runs the circuit on each chunk and adds the results to the totals.
func (r *Run) Add(chunks []*Chunk) error {
	return r.exclusively(func() error {
		if r.merges {
			return errMerges
		}
		work := newPass(r)
		if !r.sharedReady {
			work.add(circuit.Shared, nil)
			r.sharedReady = true
		}
		for _, chunk := range chunks {
			if chunk.circuit != r.circuit {
				return errors.New("the chunk belongs to another circuit")
			}
			work.add(circuit.PerChunk, chunk)
		}
		return schedule(work.tasks)
	})
}

// Finish returns the block's outputs and clears the totals. Outputs of plaintext operands are
// sealed, and for them results[i][j] names the result that value j of output i belongs to.
func (r *Run) Finish(results [][]int32) (replies [][]byte, err error) {
	err = r.exclusively(func() error {
		if err := r.finishOutputs(); err != nil {
			return err
		}
		if !r.circuit.Stored && len(results) != len(r.circuit.Outputs) {
			return errors.New("each output needs its layout")
		}
		replies = make([][]byte, len(r.circuit.Outputs))
		err := guard.Each(len(replies), func(i int) (err error) {
			if err = r.checkAlive(); err == nil {
				replies[i], err = r.reply(i, results)
			}
			return err
		})
		r.dropBlock()
		return err
	})
	return replies, err
}

func (r *Run) dropBlock() {
	for i, node := range r.circuit.Nodes {
		if node.Phase == circuit.Final {
			r.dropSquare(i)
			r.drop(&r.held[i])
		}
	}
}

func (r *Run) finishOutputs() error {
	if r.merges && r.circuit.Packs {
		return nil
	}
	if err := guard.Each(len(r.totals), r.closeTotal); err != nil {
		return err
	}
	work := newPass(r)
	work.add(circuit.Final, nil)
	return schedule(work.tasks)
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
	if r.cancelled.Load() {
		return guard.Fail(guard.Cancelled, "the query was cancelled")
	}
	if r.memory.Load() > r.memoryLimit {
		return guard.Fail(guard.LimitExceeded, "the query needs over %d MB of working memory; use fewer secret conditions", r.memoryLimit>>20)
	}
	return nil
}

func (r *Run) bytesOf(v value) int64 { return int64(2 * 8 * len(v[0].Coeffs) * r.circuit.Space.N()) }

func (r *Run) track(pair codec.Pair) value {
	r.memory.Add(r.bytesOf(&pair))
	return &pair
}

func (r *Run) scratch(level int) value {
	return r.track(codec.Pair{r.circuit.Space.Scratch(level), r.circuit.Space.Scratch(level)})
}

func (r *Run) zero(level int) value {
	return r.track(codec.Pair{r.circuit.Space.Zero(level), r.circuit.Space.Zero(level)})
}

func (r *Run) release(v value) {
	r.memory.Add(-r.bytesOf(v))
	r.circuit.Space.Recycle(v[:]...)
}

func (r *Run) drop(v *value) {
	if *v != nil {
		r.release(*v)
		*v = nil
	}
}

package run

import (
	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
)

// Partial returns what the chunks added so far come to, and clears it. Nothing is sealed yet, so
// partials add up.
func (r *Run) Partial() (partial []byte, err error) {
	err = r.exclusively(func() error {
		if r.circuit.Packs {
			if err := r.computeOutputs(); err != nil {
				return err
			}
		}
		defer r.releaseBlock()
		sums, err := r.partialSums()
		if err == nil {
			partial, err = r.evaluator.WritePartial(sums)
		}
		return err
	})
	return partial, err
}

// Merge adds a partial to the totals. A run that merges takes no chunks.
func (r *Run) Merge(partial []byte) error {
	return r.exclusively(func() error {
		if r.feed == fromChunks {
			return errMixedFeed
		}
		if r.feed == undecided {
			r.feed = fromPartials
			work := newPass(r)
			work.skipped = neededOnlyByChunks(r.circuit)
			work.addPhase(circuit.Shared, nil)
			if err := work.execute(); err != nil {
				return err
			}
		}
		sums, err := r.partialSums()
		if err != nil {
			return err
		}
		return r.evaluator.AddPartial(sums, partial)
	})
}

func (r *Run) partialSums() (sums []backend.Value, err error) {
	for _, carried := range r.circuit.PartialSums() {
		sum, err := r.heldSum(carried.Node, carried.Shape)
		if err != nil {
			return nil, err
		}
		sums = append(sums, sum)
	}
	return sums, nil
}

// neededOnlyByChunks marks the nodes that nothing after the totals reads.
func neededOnlyByChunks(c *circuit.Circuit) map[int]bool {
	readLater := make([]bool, len(c.Nodes))
	onlyByChunks := map[int]bool{}
	for i := len(c.Nodes) - 1; i >= 0; i-- {
		node := &c.Nodes[i]
		onlyByChunks[i] = !readLater[i] && node.Phase != circuit.Final
		for _, arg := range node.Args {
			readLater[arg] = readLater[arg] || (!onlyByChunks[i] && !node.Sums())
		}
	}
	return onlyByChunks
}

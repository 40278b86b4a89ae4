package run

import (
	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
)

func (r *Run) addToTotal(index int, args []backend.Value, chunks int) error {
	node := &r.circuit.Nodes[index]
	r.totalLocks[index].Lock()
	defer r.totalLocks[index].Unlock()
	total, err := r.heldSum(index, node.TotalShape())
	if err != nil {
		return err
	}
	return r.evaluator.AddToTotal(node, total, args, chunks)
}

// heldSum returns a node's value, which it first makes if that is still nil.
func (r *Run) heldSum(index int, shape circuit.SumShape) (sum backend.Value, err error) {
	if r.held[index] == nil {
		r.held[index], err = r.track(r.evaluator.NewSum(shape))
	}
	return r.held[index], err
}

// closeTotal relinearizes accumulated products, which is needed only once a block.
func (r *Run) closeTotal(index int) (err error) {
	products := r.held[index]
	if r.circuit.Nodes[index].Op != circuit.Accumulate || products == nil {
		return nil
	}
	if err := r.checkAlive(); err != nil {
		return err
	}
	r.held[index], err = r.track(r.evaluator.Relinearize(products))
	r.release(&products)
	return err
}

package eval

import (
	"sync"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/circuit"
)

// total is what a summing node needs besides its held value.
type total struct {
	lock sync.Mutex
	// square is the third polynomial of accumulated products, which are relinearized once a block.
	square ring.Poly
}

func (r *Run) addToTotal(index int, args []value) {
	s, node, total := r.circuit.Space, &r.circuit.Nodes[index], &r.totals[index]
	total.lock.Lock()
	defer total.lock.Unlock()
	r.openTotal(index)
	if node.Op == circuit.Accumulate {
		sums := []ring.Poly{r.held[index][0], r.held[index][1], total.square}
		r.tensor(sums, nonZeroPairs(args), sums)
	} else if args[0] != nil {
		for i, sum := range r.held[index] {
			s.Add(args[0][i], sum)
		}
	}
}

func (r *Run) openTotal(index int) {
	node := &r.circuit.Nodes[index]
	if r.held[index] == nil {
		r.held[index] = r.zero(node.Level)
		if node.Op == circuit.Accumulate {
			r.totals[index].square = r.circuit.Space.Zero(node.Level)
			r.memory.Add(r.bytesOf(r.held[index]) / 2)
		}
	}
}

func (r *Run) closeTotal(index int) error {
	total := &r.totals[index]
	if total.square.Coeffs == nil {
		return nil
	}
	if err := r.checkAlive(); err != nil {
		return err
	}
	sum := r.held[index]
	r.held[index] = r.relinearize(total.square.Level(), sum, total.square)
	r.release(sum)
	r.dropSquare(index)
	return nil
}

func (r *Run) dropSquare(index int) {
	if total := &r.totals[index]; total.square.Coeffs != nil {
		r.memory.Add(-r.bytesOf(r.held[index]) / 2)
		r.circuit.Space.Recycle(total.square)
		total.square = ring.Poly{}
	}
}

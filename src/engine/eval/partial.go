package eval

import (
	"errors"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
)

// Partial returns the totals of the chunks added so far, and clears them. Nothing is relinearized or
// sealed yet, so the sum of several partials is what one run over all their chunks would hold.
func (r *Run) Partial() (partial []byte, err error) {
	err = r.exclusively(func() error {
		partial = codec.WritePartial(r.circuit.Space, r.totalPolys())
		for i, node := range r.circuit.Nodes {
			if node.Sums() {
				r.dropSquare(i)
				r.drop(&r.held[i])
			}
		}
		return nil
	})
	return partial, err
}

// Merge adds a partial to the totals. A run that merges takes no chunks.
func (r *Run) Merge(partial []byte) error {
	return r.exclusively(func() error {
		if !r.sharedReady {
			r.sharedReady, r.merges = true, true
			work := newPass(r)
			work.unwanted = unreadAfterTotals(r.circuit)
			work.add(circuit.Shared, nil)
			if err := schedule(work.tasks); err != nil {
				return err
			}
		}
		return addPartial(r.circuit, r.totalPolys(), partial)
	})
}

// AddPartials needs no key.
func AddPartials(c *circuit.Circuit, a, b []byte) ([]byte, error) {
	sum := scratchTotals(c)
	defer c.Space.Recycle(sum...)
	if err := codec.ReadPartial(c.Space, sum, a); err != nil {
		return nil, err
	}
	if err := addPartial(c, sum, b); err != nil {
		return nil, err
	}
	return codec.WritePartial(c.Space, sum), nil
}

var errMerges = errors.New("a run that merges partials takes no chunks")

func addPartial(c *circuit.Circuit, sum []ring.Poly, partial []byte) error {
	terms := scratchTotals(c)
	defer c.Space.Recycle(terms...)
	if err := codec.ReadPartial(c.Space, terms, partial); err != nil {
		return err
	}
	for i, term := range terms {
		c.Space.Add(term, sum[i])
	}
	return nil
}

func (r *Run) totalPolys() (polys []ring.Poly) {
	for i, node := range r.circuit.Nodes {
		if node.Sums() {
			r.openTotal(i)
			polys = append(polys, r.held[i][:]...)
		}
		if node.Op == circuit.Accumulate {
			polys = append(polys, r.totals[i].square)
		}
	}
	return polys
}

// scratchTotals has the shape of totalPolys.
func scratchTotals(c *circuit.Circuit) (polys []ring.Poly) {
	for _, node := range c.Nodes {
		if node.Sums() {
			polys = append(polys, c.Space.Scratch(node.Level), c.Space.Scratch(node.Level))
		}
		if node.Op == circuit.Accumulate {
			polys = append(polys, c.Space.Scratch(node.Level))
		}
	}
	return polys
}

// unreadAfterTotals marks the nodes that only the chunks need.
func unreadAfterTotals(c *circuit.Circuit) map[int]bool {
	wanted := make([]bool, len(c.Nodes))
	for _, port := range c.Outputs {
		wanted[port.Node] = true
	}
	unwanted := map[int]bool{}
	for i := len(c.Nodes) - 1; i >= 0; i-- {
		node := &c.Nodes[i]
		unwanted[i] = !wanted[i] && node.Phase != circuit.Final
		for _, arg := range node.Args {
			wanted[arg] = wanted[arg] || (!unwanted[i] && !node.Sums())
		}
	}
	return unwanted
}

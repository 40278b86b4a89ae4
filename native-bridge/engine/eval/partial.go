package eval

import (
	"errors"
	"iter"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
)

// Partial returns what the chunks added so far come to, and clears it: the outputs of a circuit that
// packs, which are far smaller than its totals, and otherwise the totals as they are. Nothing is
// sealed yet, so partials add up.
func (r *Run) Partial() (partial []byte, err error) {
	err = r.exclusively(func() error {
		if r.circuit.Packs {
			if err := r.finishOutputs(); err != nil {
				return err
			}
		}
		partial = codec.WritePartial(r.circuit.Space, r.carriedPolys())
		r.dropBlock()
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
		return addPartial(r.circuit, r.carriedPolys(), partial)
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

// carried lists the nodes that a partial holds, with how many polynomials of each.
func carried(c *circuit.Circuit) iter.Seq2[int, int] {
	return func(yield func(node, polys int) bool) {
		outputs := map[int]bool{}
		for _, port := range c.Outputs {
			outputs[port.Node] = true
		}
		for i, node := range c.Nodes {
			polys := 2
			if node.Op == circuit.Accumulate && !c.Packs {
				polys = 3
			}
			if (c.Packs && outputs[i] || !c.Packs && node.Sums()) && !yield(i, polys) {
				return
			}
		}
	}
}

func (r *Run) carriedPolys() (polys []ring.Poly) {
	for i, count := range carried(r.circuit) {
		if count == 3 {
			r.openTotal(i)
		} else if r.held[i] == nil {
			r.held[i] = r.zero(r.circuit.Nodes[i].Level)
		}
		polys = append(polys, []ring.Poly{r.held[i][0], r.held[i][1], r.totals[i].square}[:count]...)
	}
	return polys
}

// scratchTotals has the shape of carriedPolys.
func scratchTotals(c *circuit.Circuit) (polys []ring.Poly) {
	for i, count := range carried(c) {
		for range count {
			polys = append(polys, c.Space.Scratch(c.Nodes[i].Level))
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

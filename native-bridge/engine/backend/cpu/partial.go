package cpu

import (
	"slices"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
)

func (e *evaluator) WritePartial(sums []backend.Value) ([]byte, error) {
	return codec.WritePartial(e.space, slices.Concat(ofChunk(sums, 0)...)), nil
}

func (e *evaluator) AddPartial(sums []backend.Value, partial []byte) error {
	return addPartial(e.circuit, slices.Concat(ofChunk(sums, 0)...), partial)
}

// AddPartials checks both.
func (Backend) AddPartials(c *circuit.Circuit, a, b []byte) ([]byte, error) {
	sum := scratchPartial(c)
	defer c.Space.Recycle(sum...)
	if err := codec.ReadPartial(c.Space, sum, a); err != nil {
		return nil, err
	}
	if err := addPartial(c, sum, b); err != nil {
		return nil, err
	}
	return codec.WritePartial(c.Space, sum), nil
}

func addPartial(c *circuit.Circuit, sum []ring.Poly, partial []byte) error {
	terms := scratchPartial(c)
	defer c.Space.Recycle(terms...)
	if err := codec.ReadPartial(c.Space, terms, partial); err != nil {
		return err
	}
	for i, term := range terms {
		c.Space.Add(term, sum[i])
	}
	return nil
}

func scratchPartial(c *circuit.Circuit) (polys []ring.Poly) {
	for _, sum := range c.PartialSums() {
		for range sum.Shape.Polys {
			polys = append(polys, c.Space.Scratch(sum.Shape.Level))
		}
	}
	return polys
}

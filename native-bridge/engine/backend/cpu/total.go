package cpu

import (
	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
)

func (e *evaluator) NewSum(shape circuit.SumShape) (backend.Value, error) {
	sum := make(ciphertext, shape.Polys)
	for k := range sum {
		sum[k] = e.space.Zero(shape.Level)
	}
	return sum, nil
}

func (e *evaluator) AddToTotal(node *circuit.Node, total backend.Value, args []backend.Value, chunks int) error {
	sum := unwrap(total)
	for chunk := range chunks {
		own := ofChunk(args, chunk)
		if node.Op == circuit.Accumulate {
			e.tensor(sum, nonZeroPairs(own), sum)
			continue
		}
		for k, term := range own[0] {
			e.space.Add(term, sum[k])
		}
	}
	return nil
}

func (e *evaluator) Relinearize(products backend.Value) (backend.Value, error) {
	sum := unwrap(products)
	return e.relinearize(sum[0].Level(), sum), nil
}

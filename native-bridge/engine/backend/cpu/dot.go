package cpu

import (
	"context"
	"slices"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/guard"
)

// termsOfAShare is the fewest terms that are worth a core of their own.
const termsOfAShare = 32

func (e *evaluator) dot(ctx context.Context, node *circuit.Node, args []ciphertext, chunk *encodedChunk) (ciphertext, error) {
	if err := chunk.hold(); err != nil {
		return nil, err
	}
	defer chunk.release()
	var values []ciphertext
	var operands []int
	for i, operand := range node.Operands {
		if args[i] != nil && !chunk.isZero(operand) {
			values, operands = append(values, args[i]), append(operands, operand)
		}
	}
	// A dense contraction may have fewer dot products than there are cores, each of many terms.
	shares := max(1, min(guard.Workers(), len(values)/termsOfAShare))
	sums := make([]ciphertext, shares)
	err := guard.Each(shares, func(i int) (err error) {
		from, to := i*len(values)/shares, (i+1)*len(values)/shares
		sums[i], err = e.sumTerms(ctx, node.Level, values[from:to], chunk, operands[from:to])
		return err
	})
	if err == nil && shares == 1 {
		return sums[0], nil
	}
	defer e.Release(batched(sums))
	if err != nil {
		return nil, err
	}
	return e.combine(ctx, node.Level, sums, slices.Repeat([]int64{1}, shares)...)
}

func (e *evaluator) sumTerms(ctx context.Context, level int, values []ciphertext, chunk *encodedChunk, operands []int) (sum ciphertext, err error) {
	// An operand that is encoded here should be used while the core's own cache still has it.
	step := termsOfAShare
	if chunk.entries != nil {
		step = termsAtOnce
	}
	for first := 0; first < len(values); first += step {
		base, end := sum, min(first+step, len(values))
		if sum == nil {
			sum = e.scratch(level)
		}
		if err = context.Cause(ctx); err == nil {
			err = e.addTerms(base, values[first:end], chunk, operands[first:end], sum)
		}
		if err != nil {
			e.recycle(sum)
			return nil, err
		}
	}
	return sum, nil
}

func (e *evaluator) addTerms(base ciphertext, values []ciphertext, chunk *encodedChunk, operands []int, out ciphertext) (err error) {
	borrowed, polys := make([]*factor, len(operands)), make([]ring.Poly, len(operands))
	defer e.factors.giveBack(borrowed)
	for i, operand := range operands {
		if borrowed[i], err = e.factors.borrow(chunk, operand); err != nil {
			return err
		}
		polys[i] = borrowed[i].poly
	}
	e.mulAdd(base, values, polys, out)
	return nil
}

package cpu

import (
	"context"
	"fmt"
	"slices"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/kernel"
)

// apply computes a node into a new ciphertext, or into nil for zero.
func (e *evaluator) apply(ctx context.Context, node *circuit.Node, args []ciphertext, chunk backend.Chunk) (ciphertext, error) {
	switch level := node.Level; node.Op {
	case circuit.Plane:
		return e.plane(level, chunk.(backend.Planes), node.Value)
	case circuit.Add:
		return e.combine(ctx, level, args, 1, 1)
	case circuit.Sub:
		return e.combine(ctx, level, args, 1, -1)
	case circuit.Negate:
		return e.combine(ctx, level, args, -1)
	case circuit.Each:
		return e.combine(ctx, level, args, 1)
	case circuit.Rotate:
		return e.rotate(level, args[0], e.keys.ByPurpose[codec.Purpose(node.Value)]), nil
	case circuit.Shift:
		out := e.scratch(level)
		e.mulAdd(nil, args[0], e.space.Monomial(node.Value), out)
		return out, nil
	case circuit.Product:
		return e.product(node, args), nil
	case circuit.Weigh:
		return e.weigh(ctx, node, args)
	case circuit.Rescale:
		return e.divide(level, 1, args[0]), nil
	case circuit.Lower:
		return e.lower(node, args[0]), nil
	default:
		return nil, fmt.Errorf("cannot apply %s", node.Op)
	}
}

func (e *evaluator) rotate(level int, v ciphertext, key *evalkey.Key) ciphertext {
	s, out := e.space, e.switchKey(level, v[1], key.Switching, 1, v[0])
	element, spare := s.Params.GaloisElement(int(key.Purpose)), s.Scratch(0)
	defer s.Recycle(spare)
	for _, poly := range out {
		for j, limb := range poly.Coeffs {
			s.Q[j].Automorphism(limb, element, spare.Coeffs[0])
			poly.Coeffs[j], spare.Coeffs[0] = spare.Coeffs[0], limb
		}
	}
	return out
}

func limbOf(v ciphertext, j int) kernel.Pair { return kernel.Pair{v[0].Coeffs[j], v[1].Coeffs[j]} }

// combine returns the sum of each argument times its weight, which is smaller than every prime.
func (e *evaluator) combine(ctx context.Context, level int, args []ciphertext, weights ...int64) (ciphertext, error) {
	out, terms := e.scratch(level), make([]kernel.Weighted, 0, len(args))
	for j, prime := range e.space.Q[:level+1] {
		if err := context.Cause(ctx); err != nil {
			e.recycle(out)
			return nil, err
		}
		for k, poly := range out {
			terms = terms[:0]
			for i, arg := range args {
				if arg != nil {
					terms = append(terms, kernel.Times(uint64(weights[i]+int64(prime.Modulus))%prime.Modulus, arg[k].Coeffs[j]))
				}
			}
			prime.Weigh(poly.Coeffs[j], terms...)
		}
	}
	return out, nil
}

// weigh gives each term the node's scale by way of its weight.
func (e *evaluator) weigh(ctx context.Context, node *circuit.Node, args []ciphertext) (ciphertext, error) {
	s, weights := e.space, make([]int64, len(args))
	for i, arg := range node.Args {
		weights[i] = int64(s.Mul(s.Mul(uint64(node.Operands[i]), node.Scale), s.Inverse(e.circuit.Nodes[arg].Scale)))
		// Centred, it halves the noise.
		if weights[i] > int64(s.T/2) {
			weights[i] -= int64(s.T)
		}
	}
	return e.combine(ctx, node.Level, args, weights...)
}

// mulAdd writes to out base, which may be nil, plus v times the factor.
func (e *evaluator) mulAdd(base, v ciphertext, factor ring.Poly, out ciphertext) {
	for j, prime := range e.space.Q[:out[0].Level()+1] {
		var start kernel.Pair
		if base != nil {
			start = limbOf(base, j)
		}
		prime.Dot(start, []kernel.Scaled{{Factor: factor.Coeffs[j], Pair: limbOf(v, j)}}, limbOf(out, j))
	}
}

// product adds the tensor products of the pairs and relinearizes once.
func (e *evaluator) product(node *circuit.Node, args []ciphertext) ciphertext {
	pairs, level := nonZeroPairs(args), node.Level
	if len(pairs) == 0 {
		return nil
	}
	if node.Rescales {
		level++
	}
	products := ciphertext{e.space.Scratch(level), e.space.Scratch(level), e.space.Scratch(level)}
	defer e.recycle(products)
	e.tensor(nil, pairs, products)
	return e.relinearize(node.Level, products)
}

func nonZeroPairs(args []ciphertext) (pairs [][2]ciphertext) {
	for pair := range slices.Chunk(args, 2) {
		if pair[0] != nil && pair[1] != nil {
			pairs = append(pairs, [2]ciphertext(pair))
		}
	}
	return pairs
}

// tensor writes to the three polynomials of out those of base, which may be nil, plus the products.
func (e *evaluator) tensor(base ciphertext, pairs [][2]ciphertext, out ciphertext) {
	products := make([][2]kernel.Pair, len(pairs))
	for j, prime := range e.space.Q[:out[0].Level()+1] {
		var start [3][]uint64
		for k, poly := range base {
			start[k] = poly.Coeffs[j]
		}
		for i, pair := range pairs {
			products[i] = [2]kernel.Pair{limbOf(pair[0], j), limbOf(pair[1], j)}
		}
		prime.Tensor(start, products, [3][]uint64{out[0].Coeffs[j], out[1].Coeffs[j], out[2].Coeffs[j]})
	}
}

// relinearize spoils the third polynomial of products, and returns it folded into the other two.
func (e *evaluator) relinearize(level int, products ciphertext) ciphertext {
	s, square := e.space, products[2]
	// Both factors carry 1/t, and the product must carry it once.
	for j, limb := range square.Coeffs {
		s.Q[j].Weigh(limb, kernel.Times(s.T, limb))
	}
	return e.switchKey(level, square, e.keys.ByPurpose[codec.Relinearization].Switching, s.T, products[:2]...)
}

// divide returns factor * v over the prime above level, rounded as Lattigo rounds it.
func (e *evaluator) divide(level int, factor uint64, v ciphertext) ciphertext {
	s, out := e.space, e.scratch(level)
	work := s.Scratch(0)
	defer s.Recycle(work)
	last, digit := s.Q[level+1], work.Coeffs[0]
	for k, poly := range v {
		last.Inverse(poly.Coeffs[level+1], factor, digit)
		for j, limb := range out[k].Coeffs {
			prime, inverse := s.Q[j], s.Over(level+1, j)
			prime.Transfer(digit, last.Modulus, last.Modulus/2, limb)
			prime.Weigh(limb, kernel.Times(prime.Mul(factor, inverse), poly.Coeffs[j]), kernel.Times(prime.Minus(inverse), limb))
		}
	}
	return out
}

// lower drops spare limbs, multiplies by the scalar that gives the node's scale, and rescales.
func (e *evaluator) lower(node *circuit.Node, v ciphertext) ciphertext {
	s := e.space
	return e.divide(node.Level, s.Mul(s.Mul(node.Scale, s.Q[node.Level+1].Modulus), s.Inverse(e.circuit.Nodes[node.Args[0]].Scale)), v)
}

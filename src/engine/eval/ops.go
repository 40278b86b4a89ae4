package eval

import (
	"fmt"
	"slices"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/kernel"
)

// value is a ciphertext in the NTT domain. Nil stands for zero, which arises from empty plaintext
// operands alone, so skipping work on it shows nothing about a secret.
type value = *codec.Pair

// apply computes a node into a new value and leaves its arguments as they are.
func (r *Run) apply(node *circuit.Node, args []value, chunk *Chunk) (value, error) {
	if node.Op == circuit.Plane {
		return r.readPlane(node.Level, chunk.planes[node.Value])
	}
	if !slices.ContainsFunc(args, func(arg value) bool { return arg != nil }) {
		return nil, nil
	}
	s, level := r.circuit.Space, node.Level
	switch node.Op {
	case circuit.Add:
		return r.combine(level, args[0], 1, args[1]), nil
	case circuit.Sub:
		return r.combine(level, args[0], -1, args[1]), nil
	case circuit.Negate:
		return r.combine(level, nil, -1, args[0]), nil
	case circuit.Each:
		return r.combine(level, nil, 1, args[0]), nil
	case circuit.Rotate:
		return r.rotate(level, args[0], r.keys.byPurpose[codec.Purpose(node.Value)]), nil
	case circuit.Shift:
		out := r.zero(level)
		r.mulAdd(args[0], s.Monomial(node.Value), out)
		return out, nil
	case circuit.Dot:
		return r.dot(node, args, chunk)
	case circuit.Product:
		return r.product(level, args), nil
	case circuit.Weigh:
		return r.weigh(node, args)
	case circuit.Rescale:
		return r.divide(level, 1, args[0]), nil
	case circuit.Lower:
		return r.lower(node, args[0]), nil
	default:
		return nil, fmt.Errorf("cannot apply %s", node.Op)
	}
}

func (r *Run) rotate(level int, v value, key *Key) value {
	ringQ, switched, out := r.circuit.Space.At(level), r.scratch(level), r.scratch(level)
	defer r.release(switched)
	r.switchKey(v[1], key.switching, switched)
	ringQ.Add(switched[0], v[0], switched[0])
	ringQ.AutomorphismNTTWithIndex(switched[0], key.permutation, out[0])
	ringQ.AutomorphismNTTWithIndex(switched[1], key.permutation, out[1])
	return out
}

// combine returns a + sign * b, of which at most one is nil.
func (r *Run) combine(level int, a value, sign int64, b value) value {
	alpha := int64(1)
	if a == nil {
		alpha, a = 0, b
	} else if b == nil {
		sign, b = 0, a
	}
	out := r.scratch(level)
	for i := range out {
		r.circuit.Space.Combine(alpha, a[i], sign, b[i], out[i])
	}
	return out
}

func (r *Run) mulAdd(v value, factor ring.Poly, sum value) {
	for j, prime := range r.circuit.Space.Params.RingQ().SubRings[:sum[0].Level()+1] {
		kernel.MulAddBoth(prime, factor.Coeffs[j], [2][]uint64{v[0].Coeffs[j], v[1].Coeffs[j]}, [2][]uint64{sum[0].Coeffs[j], sum[1].Coeffs[j]})
	}
}

func (r *Run) dot(node *circuit.Node, args []value, chunk *Chunk) (sum value, err error) {
	for i, operand := range node.Operands {
		if args[i] == nil || chunk.isZero(operand) {
			continue
		}
		if sum == nil {
			sum = r.zero(node.Level)
		}
		if err := r.checkAlive(); err != nil {
			return nil, err
		}
		if err := chunk.use(operand, func(plain ring.Poly) { r.mulAdd(args[i], plain, sum) }); err != nil {
			return nil, err
		}
	}
	return sum, nil
}

// weigh gives each term the node's scale by way of its weight. It goes limb by limb, so that the sum
// stays in the cache.
func (r *Run) weigh(node *circuit.Node, args []value) (value, error) {
	s := r.circuit.Space
	weights := make([]uint64, len(args))
	for i, arg := range node.Args {
		weights[i] = s.Mul(s.Mul(uint64(node.Operands[i]), node.Scale), s.Inverse(r.circuit.Nodes[arg].Scale))
	}
	sum := r.zero(node.Level)
	for j, prime := range s.Params.RingQ().SubRings[:node.Level+1] {
		if err := r.checkAlive(); err != nil {
			r.release(sum)
			return nil, err
		}
		for k, poly := range sum {
			for i, weight := range weights {
				// Centred, it halves the noise.
				if weight > s.T/2 {
					weight += prime.Modulus - s.T
				}
				if args[i] != nil {
					kernel.Combine(prime, 1, poly.Coeffs[j], weight, args[i][k].Coeffs[j], poly.Coeffs[j])
				}
			}
		}
	}
	return sum, nil
}

// product adds the tensor products of the pairs and relinearizes once.
func (r *Run) product(level int, args []value) value {
	sum, square := r.zero(level), r.circuit.Space.Zero(level)
	defer r.circuit.Space.Recycle(square)
	if !r.tensorAdd(args, sum, square) {
		r.release(sum)
		return nil
	}
	r.relinearize(sum, square)
	return sum
}

// tensorAdd goes limb by limb, so that the sums stay in the cache. It reports whether it added any.
func (r *Run) tensorAdd(pairs []value, sum value, square ring.Poly) (added bool) {
	for j, prime := range r.circuit.Space.Params.RingQ().SubRings[:square.Level()+1] {
		for i := 0; i < len(pairs); i += 2 {
			if a, b := pairs[i], pairs[i+1]; a != nil && b != nil {
				kernel.TensorAdd(prime, [2][]uint64{a[0].Coeffs[j], a[1].Coeffs[j]}, [2][]uint64{b[0].Coeffs[j], b[1].Coeffs[j]},
					[3][]uint64{sum[0].Coeffs[j], sum[1].Coeffs[j], square.Coeffs[j]})
				added = true
			}
		}
	}
	return added
}

// relinearize folds square into sum, in place.
func (r *Run) relinearize(sum value, square ring.Poly) {
	s, switched := r.circuit.Space, r.scratch(square.Level())
	defer r.release(switched)
	// Both factors carry 1/t, and the product must carry it once.
	s.Combine(int64(s.T), square, 0, square, square)
	r.switchKey(square, r.keys.byPurpose[codec.Relinearization].switching, switched)
	for i, poly := range sum {
		s.Combine(int64(s.T), poly, 1, switched[i], poly)
	}
}

// lower drops spare limbs, multiplies by the scalar that gives the node's scale, and rescales.
func (r *Run) lower(node *circuit.Node, v value) value {
	s := r.circuit.Space
	return r.divide(node.Level, s.Mul(s.Mul(node.Scale, s.Params.Q()[node.Level+1]), s.Inverse(r.circuit.Nodes[node.Args[0]].Scale)), v)
}

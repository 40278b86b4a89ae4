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
	ringQ := s.At(level)
	switch node.Op {
	case circuit.Add:
		return r.combine(level, args, ringQ.Add), nil
	case circuit.Sub:
		return r.combine(level, args, ringQ.Sub), nil
	case circuit.Negate:
		return r.combine(level, []value{nil, args[0]}, ringQ.Sub), nil
	case circuit.Each:
		return r.combine(level, []value{nil, args[0]}, ringQ.Add), nil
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
	case circuit.Rescale:
		return r.rescale(level, args[0]), nil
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

func (r *Run) combine(level int, args []value, op func(a, b, out ring.Poly)) value {
	var out value
	a, b := args[0], args[1]
	switch {
	case a == nil:
		a = r.zero(level)
		out = a
	case b == nil:
		b = r.zero(level)
		out = b
	default:
		out = r.scratch(level)
	}
	op(a[0], b[0], out[0])
	op(a[1], b[1], out[1])
	return out
}

func (r *Run) mulAdd(v value, factor ring.Poly, sum value) {
	r.circuit.Space.MulAdd(v[0], factor, sum[0])
	r.circuit.Space.MulAdd(v[1], factor, sum[1])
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
	ringQ := r.circuit.Space.At(square.Level())
	// Both factors carry 1/t, and the product must carry it once.
	for _, poly := range []ring.Poly{sum[0], sum[1], square} {
		ringQ.MulScalar(poly, r.circuit.Space.T, poly)
	}
	switched := r.scratch(square.Level())
	defer r.release(switched)
	r.switchKey(square, r.keys.byPurpose[codec.Relinearization].switching, switched)
	for i, poly := range sum {
		ringQ.Add(poly, switched[i], poly)
	}
}

func (r *Run) rescale(level int, v value) value {
	out := r.scratch(level)
	for i := range out {
		r.circuit.Space.At(level+1).DivRoundByLastModulusNTT(v[i], out[i])
	}
	return out
}

// lower drops spare limbs, multiplies by the scalar that gives the node's scale, and rescales.
func (r *Run) lower(node *circuit.Node, v value) value {
	s, above := r.circuit.Space, node.Level+1
	factor := s.Mul(s.Mul(node.Scale, s.Params.Q()[above]), s.Inverse(r.circuit.Nodes[node.Args[0]].Scale))
	scaled := r.scratch(above)
	defer r.release(scaled)
	for i := range scaled {
		s.At(above).MulScalar(v[i], factor, scaled[i])
	}
	return r.rescale(node.Level, scaled)
}

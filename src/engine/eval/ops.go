package eval

import (
	"fmt"
	"slices"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
)

// value is a ciphertext in the NTT domain. Nil stands for zero, which arises from empty plaintext
// operands alone, so skipping work on it shows nothing about a secret.
type value = *codec.Pair

// apply computes a node into a new value and leaves its arguments as they are.
func (r *Run) apply(node *circuit.Node, args []value, chunk *Chunk) (value, error) {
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
	out := r.zero(level)
	a, b := args[0], args[1]
	if a == nil {
		a = out
	} else if b == nil {
		b = out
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
	s := r.circuit.Space
	sum, square, empty := r.zero(level), s.Zero(level), true
	defer s.Recycle(square)
	for i := 0; i < len(args); i += 2 {
		if a, b := args[i], args[i+1]; a != nil && b != nil {
			r.mulAdd(a, b[0], sum)
			s.MulAdd(a[0], b[1], sum[1])
			s.MulAdd(a[1], b[1], square)
			empty = false
		}
	}
	if empty {
		r.release(sum)
		return nil
	}
	// Both factors carry 1/t, and the product must carry it once.
	for _, poly := range []ring.Poly{sum[0], sum[1], square} {
		s.At(level).MulScalar(poly, s.T, poly)
	}
	switched := r.scratch(level)
	defer r.release(switched)
	r.switchKey(square, r.keys.byPurpose[codec.Relinearization].switching, switched)
	for i, poly := range sum {
		s.At(level).Add(poly, switched[i], poly)
	}
	return sum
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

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
		return r.combine(level, args, 1, 1)
	case circuit.Sub:
		return r.combine(level, args, 1, -1)
	case circuit.Negate:
		return r.combine(level, args, -1)
	case circuit.Each:
		return r.combine(level, args, 1)
	case circuit.Rotate:
		return r.rotate(level, args[0], r.keys.byPurpose[codec.Purpose(node.Value)]), nil
	case circuit.Shift:
		out := r.scratch(level)
		r.mulAdd(nil, args, []ring.Poly{s.Monomial(node.Value)}, out)
		return out, nil
	case circuit.Dot:
		return r.dot(node, args, chunk)
	case circuit.Product:
		return r.product(node, args), nil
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
	ringQ, switched, out := r.circuit.Space.At(level), r.switchKey(level, v[1], key.switching, 1, v[0]), r.scratch(level)
	defer r.release(switched)
	ringQ.AutomorphismNTTWithIndex(switched[0], key.permutation, out[0])
	ringQ.AutomorphismNTTWithIndex(switched[1], key.permutation, out[1])
	return out
}

func limbOf(v value, j int) kernel.Pair { return kernel.Pair{v[0].Coeffs[j], v[1].Coeffs[j]} }

// combine returns the sum of each argument times its weight, which is smaller than every prime.
func (r *Run) combine(level int, args []value, weights ...int64) (value, error) {
	out, terms := r.scratch(level), make([]kernel.Weighted, 0, len(args))
	for j, prime := range r.circuit.Space.Q[:level+1] {
		if err := r.checkAlive(); err != nil {
			r.release(out)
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
func (r *Run) weigh(node *circuit.Node, args []value) (value, error) {
	s, weights := r.circuit.Space, make([]int64, len(args))
	for i, arg := range node.Args {
		weights[i] = int64(s.Mul(s.Mul(uint64(node.Operands[i]), node.Scale), s.Inverse(r.circuit.Nodes[arg].Scale)))
		// Centred, it halves the noise.
		if weights[i] > int64(s.T/2) {
			weights[i] -= int64(s.T)
		}
	}
	return r.combine(node.Level, args, weights...)
}

// mulAdd writes to out base, which may be nil, plus each value times its factor.
func (r *Run) mulAdd(base value, values []value, factors []ring.Poly, out value) {
	terms := make([]kernel.Scaled, len(values))
	for j, prime := range r.circuit.Space.Q[:out[0].Level()+1] {
		var start kernel.Pair
		if base != nil {
			start = limbOf(base, j)
		}
		for i, v := range values {
			terms[i] = kernel.Scaled{Factor: factors[i].Coeffs[j], Pair: limbOf(v, j)}
		}
		prime.Dot(start, terms, limbOf(out, j))
	}
}

func (r *Run) dot(node *circuit.Node, args []value, chunk *Chunk) (sum value, err error) {
	var values []value
	var operands []int
	for i, operand := range node.Operands {
		if args[i] != nil && !chunk.isZero(operand) {
			values, operands = append(values, args[i]), append(operands, operand)
		}
	}
	for first, step := 0, chunk.atOnce(); first < len(values) && err == nil; first += step {
		base, end := sum, min(first+step, len(values))
		if sum == nil {
			sum = r.scratch(node.Level)
		}
		if err = r.checkAlive(); err == nil {
			err = chunk.use(operands[first:end], func(plains []ring.Poly) { r.mulAdd(base, values[first:end], plains, sum) })
		}
	}
	return sum, err
}

// product adds the tensor products of the pairs and relinearizes once.
func (r *Run) product(node *circuit.Node, args []value) value {
	pairs, level := nonZeroPairs(args), node.Level
	if len(pairs) == 0 {
		return nil
	}
	if node.Rescales {
		level++
	}
	sum, square := r.scratch(level), r.circuit.Space.Scratch(level)
	defer r.circuit.Space.Recycle(square)
	defer r.release(sum)
	r.tensor(nil, pairs, []ring.Poly{sum[0], sum[1], square})
	return r.relinearize(node.Level, sum, square)
}

func nonZeroPairs(args []value) (pairs [][2]value) {
	for pair := range slices.Chunk(args, 2) {
		if pair[0] != nil && pair[1] != nil {
			pairs = append(pairs, [2]value(pair))
		}
	}
	return pairs
}

// tensor writes to the three polynomials of out those of base, which may be nil, plus the products.
func (r *Run) tensor(base []ring.Poly, pairs [][2]value, out []ring.Poly) {
	products := make([][2]kernel.Pair, len(pairs))
	for j, prime := range r.circuit.Space.Q[:out[0].Level()+1] {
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

// relinearize uses up square, and returns it folded into sum.
func (r *Run) relinearize(level int, sum value, square ring.Poly) value {
	s := r.circuit.Space
	// Both factors carry 1/t, and the product must carry it once.
	for j, limb := range square.Coeffs {
		s.Q[j].Weigh(limb, kernel.Times(s.T, limb))
	}
	return r.switchKey(level, square, r.keys.byPurpose[codec.Relinearization].switching, s.T, sum[:]...)
}

// divide returns factor * v over the prime above level, rounded as Lattigo rounds it.
func (r *Run) divide(level int, factor uint64, v value) value {
	s, out := r.circuit.Space, r.scratch(level)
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
func (r *Run) lower(node *circuit.Node, v value) value {
	s := r.circuit.Space
	return r.divide(node.Level, s.Mul(s.Mul(node.Scale, s.Q[node.Level+1].Modulus), s.Inverse(r.circuit.Nodes[node.Args[0]].Scale)), v)
}

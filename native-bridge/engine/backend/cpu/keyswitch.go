package cpu

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/ring/ringqp"

	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// liftedAtOnce is how many digits one pass over a key takes.
const liftedAtOnce = 4

// switchKey returns the gadget product of poly with a key, plus weight times the addends: c0 alone,
// or c0 and c1. At a level below that of poly, it is rescaled too. With one special prime this is
// Lattigo's algorithm on the vector kernels, bit for bit, a limb of the result at a time.
func (e *evaluator) switchKey(level int, poly ring.Poly, key *rlwe.EvaluationKey, weight uint64, addends ...ring.Poly) ciphertext {
	s := e.space
	if len(s.P) > 1 {
		return e.switchKeyByLattigo(level, poly, key, weight, addends)
	}
	work := s.Scratch(liftedAtOnce + 5)
	g := gadget{Ring: s.Ring, poly: poly, key: key, weight: weight, addends: addends, digits: s.Scratch(poly.Level()),
		sums: kernel.Pair(work.Coeffs), overflow: kernel.Pair(work.Coeffs[2:]), last: kernel.Pair(work.Coeffs[4:]), lifted: work.Coeffs[6:]}
	defer s.Recycle(work, g.digits)
	g.start()
	out := e.scratch(level)
	if level == poly.Level() {
		g.finish(out)
	} else {
		g.finishRescaled(out)
	}
	return out
}

// gadget is a key switch under way.
type gadget struct {
	*scheme.Ring
	poly, digits ring.Poly
	key          *rlwe.EvaluationKey
	weight       uint64
	addends      []ring.Poly
	// The product modulo the prime in hand, the special prime and the prime that a rescaling drops.
	sums, overflow, last kernel.Pair
	lifted               [][]uint64
}

func (g *gadget) start() {
	for i, digit := range g.digits.Coeffs {
		g.Q[i].Inverse(g.poly.Coeffs[i], 1, digit)
	}
	special := g.P[0]
	g.multiply(special, func(key ringqp.Poly) []uint64 { return key.P.Coeffs[0] })
	for k, sum := range g.sums {
		special.Inverse(sum, special.Plain(1), g.overflow[k])
	}
}

// multiply leaves in sums the product modulo one prime. The key is in Montgomery form, so they are too.
func (g *gadget) multiply(target *kernel.Prime, limbOf func(ringqp.Poly) []uint64) {
	var base kernel.Pair
	terms := make([]kernel.Scaled, 0, liftedAtOnce)
	for i, digit := range g.digits.Coeffs {
		factor, source, pair := g.poly.Coeffs[i], g.Q[i], g.key.Value[i][0]
		if source != target {
			factor = g.lifted[len(terms)]
			target.Transfer(digit, source.Modulus, source.Modulus/2-1, factor)
		}
		terms = append(terms, kernel.Scaled{Factor: factor, Pair: kernel.Pair{limbOf(pair[0]), limbOf(pair[1])}})
		if len(terms) == liftedAtOnce || i == g.digits.Level() {
			target.Dot(base, terms, g.sums)
			base, terms = g.sums, terms[:0]
		}
	}
}

// limb returns the terms, times factor, of limb j of each polynomial, but for the rounding of the
// division by the special prime.
func (g *gadget) limb(j int, factor uint64) (terms [2][]kernel.Weighted) {
	prime := g.Q[j]
	g.multiply(prime, func(key ringqp.Poly) []uint64 { return key.Q.Coeffs[j] })
	for k, sum := range g.sums {
		terms[k] = append(terms[k], kernel.Times(prime.Mul(factor, prime.Plain(g.overSpecial(j))), sum))
	}
	for k, addend := range g.addends {
		terms[k] = append(terms[k], kernel.Times(prime.Mul(factor, g.weight), addend.Coeffs[j]))
	}
	return terms
}

func (g *gadget) overSpecial(j int) uint64 { return g.Over(len(g.Q), j) }

func (g *gadget) finish(out ciphertext) {
	special, rounding := g.P[0].Modulus, g.lifted[0]
	for j, prime := range g.Q[:out[0].Level()+1] {
		for k, terms := range g.limb(j, 1) {
			prime.Transfer(g.overflow[k], special, special/2, rounding)
			prime.Weigh(out[k].Coeffs[j], append(terms, kernel.Times(prime.Minus(g.overSpecial(j)), rounding))...)
		}
	}
}

// finishRescaled adds up the roundings of both divisions before it transforms them, which saves
// the rescaling's transforms.
func (g *gadget) finishRescaled(out ciphertext) {
	top, rounding := g.poly.Level(), g.lifted[0]
	var overflow, last [2]kernel.Weighted
	for k, terms := range g.limb(top, 1) {
		prime, limb := g.Q[top], g.last[k]
		overflow[k] = g.P[0].Centre(g.overflow[k])
		prime.Weigh(limb, terms...)
		prime.Inverse(limb, 1, limb)
		prime.Weigh(limb, kernel.Times(1, limb), overflow[k].With(prime.Minus(g.overSpecial(top))))
		last[k] = prime.Centre(limb)
	}
	for j, prime := range g.Q[:top] {
		overTop := g.Over(top, j)
		for k, terms := range g.limb(j, overTop) {
			prime.Weigh(rounding, overflow[k].With(g.overSpecial(j)), last[k])
			prime.Forward(rounding, rounding)
			prime.Weigh(out[k].Coeffs[j], append(terms, kernel.Times(prime.Minus(overTop), rounding))...)
		}
	}
}

func (e *evaluator) switchKeyByLattigo(level int, poly ring.Poly, key *rlwe.EvaluationKey, weight uint64, addends []ring.Poly) ciphertext {
	s, out := e.space, e.scratch(poly.Level())
	meta := &rlwe.MetaData{CiphertextMetaData: rlwe.CiphertextMetaData{IsNTT: true}}
	s.Evaluator.GadgetProduct(poly.Level(), poly, &key.GadgetCiphertext, &rlwe.Ciphertext{Element: rlwe.Element[ring.Poly]{MetaData: meta, Value: []ring.Poly(out)}})
	for k, addend := range addends {
		for j, limb := range out[k].Coeffs {
			s.Q[j].Weigh(limb, kernel.Times(1, limb), kernel.Times(weight, addend.Coeffs[j]))
		}
	}
	if level == poly.Level() {
		return out
	}
	defer e.recycle(out)
	return e.divide(level, 1, out)
}

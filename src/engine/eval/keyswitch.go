package eval

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/kernel"
)

// switchKey writes to out the gadget product of poly with a key. With one special prime it is
// Lattigo's algorithm on the vector kernels, and gives the same bits in under half the time.
func (r *Run) switchKey(poly ring.Poly, key *rlwe.EvaluationKey, out value) {
	s, level := r.circuit.Space, poly.Level()
	if s.Params.PCount() > 1 {
		s.Evaluator.GadgetProduct(level, poly, &key.GadgetCiphertext, wrap(out[:]...))
		return
	}
	chain, special := s.Params.RingQ().SubRings[:level+1], s.Params.RingP().SubRings[0]
	work, overflow := s.Scratch(1), s.Zero(1)
	defer s.Recycle(work, overflow)
	digit, lifted := work.Coeffs[0], work.Coeffs[1]
	out[0].Zero()
	out[1].Zero()

	for i, source := range chain {
		source.INTT(poly.Coeffs[i], digit)
		pair := key.Value[i][0]
		for j, target := range chain {
			factor := poly.Coeffs[i]
			if j != i {
				factor = transfer(digit, source.Modulus/2-1, source, target, lifted)
			}
			kernel.MulAdd(target, factor, pair[0].Q.Coeffs[j], out[0].Coeffs[j])
			kernel.MulAdd(target, factor, pair[1].Q.Coeffs[j], out[1].Coeffs[j])
		}
		transfer(digit, source.Modulus/2-1, source, special, lifted)
		kernel.MulAdd(special, lifted, pair[0].P.Coeffs[0], overflow.Coeffs[0])
		kernel.MulAdd(special, lifted, pair[1].P.Coeffs[0], overflow.Coeffs[1])
	}

	// Divide by the special prime, rounding. The key is in Montgomery form, so the sums are too.
	for k, sum := range out {
		special.IMForm(overflow.Coeffs[k], digit)
		special.INTT(digit, digit)
		for j, target := range chain {
			limb := sum.Coeffs[j]
			target.IMForm(limb, limb)
			transfer(digit, special.Modulus/2, special, target, lifted)
			target.SubThenMulScalarMontgomeryTwoModulus(limb, lifted, r.keys.specialInverse[j], limb)
		}
	}
}

// transfer writes to out, and returns, the NTT modulo target of residues modulo source, of which
// those above largest stand for negative numbers.
func transfer(residues []uint64, largest uint64, source, target *ring.SubRing, out []uint64) []uint64 {
	wrap := target.Modulus - source.Modulus%target.Modulus
	for i, v := range residues[:len(out)] {
		out[i] = v + wrap&-((largest-v)>>63)
	}
	target.NTT(out, out)
	return out
}

func wrap(polys ...ring.Poly) *rlwe.Ciphertext {
	meta := &rlwe.MetaData{CiphertextMetaData: rlwe.CiphertextMetaData{IsNTT: true}}
	return &rlwe.Ciphertext{Element: rlwe.Element[ring.Poly]{MetaData: meta, Value: polys}}
}

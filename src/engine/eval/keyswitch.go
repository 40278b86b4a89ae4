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
			kernel.MulAddBoth(target, factor, [2][]uint64{pair[0].Q.Coeffs[j], pair[1].Q.Coeffs[j]}, [2][]uint64{out[0].Coeffs[j], out[1].Coeffs[j]})
		}
		transfer(digit, source.Modulus/2-1, source, special, lifted)
		kernel.MulAddBoth(special, lifted, [2][]uint64{pair[0].P.Coeffs[0], pair[1].P.Coeffs[0]}, [2][]uint64(overflow.Coeffs))
	}

	// Divide by the special prime, rounding. The key is in Montgomery form, so the sums are too.
	for k, sum := range out {
		special.IMForm(overflow.Coeffs[k], digit)
		special.INTT(digit, digit)
		for j, target := range chain {
			inverse := inverseOf(special, target)
			transfer(digit, special.Modulus/2, special, target, lifted)
			kernel.Combine(target, ring.IMForm(inverse, target.Modulus, target.MRedConstant), sum.Coeffs[j], target.Modulus-inverse, lifted, sum.Coeffs[j])
		}
	}
}

// divide returns factor * v over the prime above level, rounded as Lattigo rounds it.
func (r *Run) divide(level int, factor uint64, v value) value {
	s, out := r.circuit.Space, r.scratch(level)
	chain, work := s.Params.RingQ().SubRings, s.Scratch(1)
	defer s.Recycle(work)
	last, digit, lifted := chain[level+1], work.Coeffs[0], work.Coeffs[1]
	for k, poly := range v {
		kernel.Combine(last, factor, poly.Coeffs[level+1], 0, poly.Coeffs[level+1], digit)
		last.INTT(digit, digit)
		for j, target := range chain[:level+1] {
			inverse := inverseOf(last, target)
			transfer(digit, last.Modulus/2, last, target, lifted)
			kernel.Combine(target, ring.BRed(factor, inverse, target.Modulus, target.BRedConstant), poly.Coeffs[j], target.Modulus-inverse, lifted, out[k].Coeffs[j])
		}
	}
	return out
}

// inverseOf is one over a prime, modulo another.
func inverseOf(prime, target *ring.SubRing) uint64 {
	return ring.ModExp(prime.Modulus%target.Modulus, target.Modulus-2, target.Modulus)
}

// transfer writes to out, and returns, the NTT modulo target of residues modulo source, of which
// those above largest stand for negative numbers.
func transfer(residues []uint64, largest uint64, source, target *ring.SubRing, out []uint64) []uint64 {
	kernel.WrapAbove(target, residues, largest, target.Modulus-source.Modulus%target.Modulus, out)
	target.NTT(out, out)
	return out
}

func wrap(polys ...ring.Poly) *rlwe.Ciphertext {
	meta := &rlwe.MetaData{CiphertextMetaData: rlwe.CiphertextMetaData{IsNTT: true}}
	return &rlwe.Ciphertext{Element: rlwe.Element[ring.Poly]{MetaData: meta, Value: polys}}
}

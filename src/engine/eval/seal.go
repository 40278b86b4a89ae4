package eval

import (
	"errors"
	"math/big"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/scheme"
)

// reply writes an output at the first prime alone, which shrinks it. One that comes from stored
// planes needs no seal, since the key holder owns everything in it.
func (r *Run) reply(index int, results [][]int32) ([]byte, error) {
	s, port := r.circuit.Space, r.circuit.Outputs[index]
	node := r.circuit.Nodes[port.Node]
	out := r.zero(node.Level)
	defer r.release(out)
	if v := r.held[port.Node]; v != nil {
		out[0].Copy(v[0])
		out[1].Copy(v[1])
	}
	if r.circuit.Stored {
		for _, poly := range out {
			s.At(node.Level).INTT(poly, poly)
		}
	} else if err := r.seal(port.Parts, results[index], out); err != nil {
		return nil, err
	}
	scale := node.Scale
	for level := node.Level; level > 0; level-- {
		for _, poly := range out {
			s.At(level).DivRoundByLastModulus(poly, poly)
		}
		scale = s.Mul(scale, s.Inverse(s.Params.Q()[level]))
	}
	return codec.WriteReply(s, r.keys.id, port.Parts, scale, *out), nil
}

// seal makes an output safe to return: it shows the key holder each result's sum and no more. It
// leaves out in the coefficient domain.
//
//   - A random mask hides the single slots.
//   - A fresh public-key encryption of zero hides c1, which is a function of the plaintext operands.
//   - Flooding hides the noise, which is one too.
func (r *Run) seal(parts int, results []int32, out value) error {
	s, level := r.circuit.Space, out[0].Level()
	ringQ := s.At(level)
	mask, err := zeroSumMask(s, parts, results)
	if err != nil {
		return err
	}
	ephemeral, err := s.Ternary(level)
	if err != nil {
		return err
	}
	r.mulAdd(&r.keys.byPurpose[codec.Public].public, ephemeral, out)
	for _, poly := range out {
		ringQ.INTT(poly, poly)
	}
	lifted := s.Scratch(level)
	defer s.Recycle(lifted)
	s.LiftMessage(mask, lifted)
	ringQ.Add(out[0], lifted, out[0])
	return errors.Join(flood(s, out[0]), s.AddError(out[1]))
}

// zeroSumMask encodes values that are uniform but for summing to zero within each result.
func zeroSumMask(s *scheme.Space, parts int, results []int32) ([]uint64, error) {
	n := s.N()
	if len(results) != n {
		return nil, errors.New("a layout must cover every slot")
	}
	values, sums := make([]uint64, n), make([]uint64, n)
	scheme.NewSeed().Fill(0, s.T, values)
	for i, result := range results {
		if result < 0 || int(result) >= n {
			return nil, errors.New("a layout names a result out of range")
		}
		sums[result] = ring.CRed(sums[result]+values[i], s.T)
	}
	for i, result := range results {
		values[i] = ring.CRed(values[i]+s.T-sums[result], s.T)
		sums[result] = 0
	}
	return sums, s.Encode(values, parts, 1, sums)
}

// flood adds an error uniform in [-2^k, 2^k), for the largest k with t * 2^k <= Q/4. Its size
// follows from the parameters alone; the planner shows that it is 2^40 times the noise it hides.
func flood(s *scheme.Space, c0 ring.Poly) error {
	const wordBits = 32
	ringQ := s.At(c0.Level())
	k := new(big.Int).Div(ringQ.Modulus(), new(big.Int).SetUint64(4*s.T)).BitLen() - 1
	if k < 40 {
		return errors.New("an output's level leaves no room for flooding")
	}
	seed, word := scheme.NewSeed(), make([]uint64, s.N())
	everyLimb := ring.Poly{Coeffs: make([][]uint64, len(c0.Coeffs))}
	for i := range everyLimb.Coeffs {
		everyLimb.Coeffs[i] = word
	}
	for low := 0; low <= k; low += wordBits {
		seed.Fill(low, 1<<min(wordBits, k+1-low), word)
		ringQ.MulScalarBigintThenAdd(everyLimb, new(big.Int).Lsh(big.NewInt(1), uint(low)), c0)
	}
	ringQ.SubScalarBigint(c0, new(big.Int).Lsh(big.NewInt(1), uint(k)), c0)
	return nil
}

package cpu

import (
	"errors"
	"math/big"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// seal makes an output safe to return: it shows the key holder each result's sum and no more. It
// leaves out in the coefficient domain.
//
//   - A random mask hides the single slots.
//   - A fresh public-key encryption of zero hides c1, which is a function of the plaintext operands.
//   - Flooding hides the noise, which is one too.
func (e *evaluator) seal(port circuit.Port, seal backend.Seal, out ciphertext) error {
	s, level := e.space, out[0].Level()
	mask, err := sumMask(s, port.Parts, e.circuit.Nodes[port.Node].Scale, seal)
	if err != nil {
		return err
	}
	// With the reply, the ephemeral key and the error would undo the seal.
	ephemeral := s.Scratch(level)
	defer s.Wipe(ephemeral)
	s.Ternary(ephemeral)
	e.mulAdd(out, e.keys.ByPurpose[codec.Public].Public[:], ephemeral, out)
	toCoefficients(s, out)
	noise, err := s.Error(ephemeral.Coeffs[0])
	if err != nil {
		return err
	}
	message := s.Message(mask)
	for j, prime := range s.Q[:level+1] {
		c0, c1 := out[0].Coeffs[j], out[1].Coeffs[j]
		prime.Weigh(c0, kernel.Times(1, c0), message.Limb(j))
		prime.Weigh(c1, kernel.Times(1, c1), noise)
	}
	return flood(s, out[0])
}

// sumMask encodes values that are uniform but for their sum within each result, which is that of
// its offsets.
func sumMask(s *scheme.Space, parts int, scale uint64, seal backend.Seal) ([]uint64, error) {
	n, results := s.N(), seal.Results
	if len(results) != n {
		return nil, errors.New("a layout must cover every slot")
	}
	if len(seal.Offsets) != 0 && (len(seal.Offsets) != n || !kernel.Below(seal.Offsets, s.T)) {
		return nil, errors.New("offsets must cover every slot, and be reduced")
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
	for i, offset := range seal.Offsets {
		values[i] = ring.CRed(values[i]+offset, s.T)
	}
	return sums, s.Encode(values, parts, scale, sums)
}

// flood adds an error uniform in [-2^k, 2^k), for the largest k with t * 2^k <= Q/4. Its size
// follows from the parameters alone; the planner shows that it is 2^40 times the noise it hides.
func flood(s *scheme.Space, c0 ring.Poly) error {
	const wordBits = 48
	ringQ := s.At(c0.Level())
	k := new(big.Int).Div(ringQ.Modulus(), new(big.Int).SetUint64(4*s.T)).BitLen() - 1
	if k < 40 {
		return errors.New("an output's level leaves no room for flooding")
	}
	seed, work := scheme.NewSeed(), s.Scratch(0)
	defer s.Wipe(work)
	for low := 0; low <= k; low += wordBits {
		word := kernel.Weighted{Values: work.Coeffs[0]}
		seed.Fill(low, 1<<min(wordBits, k+1-low), word.Values)
		if low+wordBits > k {
			word.Bias = 1 << (k - low)
		}
		for j, limb := range c0.Coeffs {
			prime := s.Q[j]
			prime.Weigh(limb, kernel.Times(1, limb), word.With(ring.ModExp(2, uint64(low), prime.Modulus)))
		}
	}
	return nil
}

package secret

import (
	"fmt"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// Encrypt makes an input of N values in parts. Separating the parts multiplies each by their
// number, so they are divided by it here.
func (k *Key) Encrypt(s *scheme.Space, level, parts int, values []uint64) ([]byte, error) {
	if err := s.CheckParts(parts); err != nil {
		return nil, err
	}
	if len(values) != s.N() {
		return nil, fmt.Errorf("cannot encrypt %d values", len(values))
	}
	work := s.Scratch(0)
	defer s.Wipe(work)
	if err := s.Encode(values, parts, s.Inverse(uint64(parts)), work.Coeffs[0]); err != nil {
		return nil, err
	}
	return k.encryptInput(s, level, parts, s.Message(work.Coeffs[0]))
}

// EncryptScalars makes an input whose parts are constants, of the given scale.
func (k *Key) EncryptScalars(s *scheme.Space, level int, scale uint64, scalars []uint64) ([]byte, error) {
	if err := s.CheckParts(len(scalars)); err != nil {
		return nil, err
	}
	coefficients, factor := make([]uint64, max(len(scalars), kernel.Group)), s.Mul(scale, s.Inverse(uint64(len(scalars))))
	defer clear(coefficients)
	for i, scalar := range scalars {
		coefficients[i] = s.Mul(scalar, factor)
	}
	return k.encryptInput(s, level, len(scalars), s.Message(coefficients))
}

// encryptInput uses up a blank if there is one.
func (k *Key) encryptInput(s *scheme.Space, level, parts int, message scheme.Message) ([]byte, error) {
	if err := checkLevel(s.Ring, level); err != nil {
		return nil, err
	}
	if blank, found := k.blanks.take(level); found {
		return blank.Fill(s, k.ID, parts, message), nil
	}
	c0 := s.Scratch(level)
	defer s.Recycle(c0)
	seed, err := k.encryptCoefficients(c0, func(i int, limb []uint64) {
		s.Q[i].Weigh(limb[:message.Len()], kernel.Times(1, limb), message.Limb(i))
	})
	if err != nil {
		return nil, err
	}
	return codec.WriteInput(s, k.ID, parts, c0, seed), nil
}

// encryptCoefficients writes the c0 of zero in the coefficient domain, and hands on each limb.
func (k *Key) encryptCoefficients(c0 ring.Poly, then func(i int, limb []uint64)) (scheme.Seed, error) {
	return k.fresh(c0, func(i int, limb, mask []uint64, noise kernel.Weighted) {
		prime := k.Ring.Q[i]
		prime.Inverse(mask, prime.Minus(prime.Plain(1)), limb)
		prime.Weigh(limb, kernel.Times(1, limb), noise)
		then(i, limb)
	})
}

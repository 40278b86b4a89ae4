package secret

import (
	"fmt"
	"math"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/scheme"
)

// encryptInPlace turns a lifted message into c0. The fresh seed gives c1 only, never the error.
func (k *Key) encryptInPlace(c0 ring.Poly) (scheme.Seed, error) {
	ringQ, seed := k.Ring.At(c0.Level()), scheme.NewSeed()
	if err := k.Ring.AddError(c0); err != nil {
		return seed, err
	}
	ringQ.NTT(c0, c0)
	c1 := k.Ring.Scratch(c0.Level())
	defer k.Ring.Recycle(c1)
	k.Ring.Expand(seed, c1)
	ringQ.MulCoeffsMontgomeryThenSub(c1, k.sk.Value.Q, c0)
	return seed, nil
}

// Encrypt makes an input of N values in parts. Separating the parts multiplies each by their
// number, so they are divided by it here.
func (k *Key) Encrypt(s *scheme.Space, level, parts int, values []uint64) ([]byte, error) {
	if err := s.CheckParts(parts); err != nil {
		return nil, err
	}
	if len(values) != s.N() {
		return nil, fmt.Errorf("cannot encrypt %d values", len(values))
	}
	message := make([]uint64, s.N())
	defer clear(message)
	if err := s.Encode(values, parts, s.Inverse(uint64(parts)), message); err != nil {
		return nil, err
	}
	return k.encryptInput(s, level, parts, message)
}

// EncryptScalars makes an input whose parts are constants, of the given scale.
func (k *Key) EncryptScalars(s *scheme.Space, level int, scale uint64, scalars []uint64) ([]byte, error) {
	if err := s.CheckParts(len(scalars)); err != nil {
		return nil, err
	}
	message, factor := make([]uint64, s.N()), s.Mul(scale, s.Inverse(uint64(len(scalars))))
	defer clear(message)
	for i, scalar := range scalars {
		message[i] = s.Mul(scalar, factor)
	}
	return k.encryptInput(s, level, len(scalars), message)
}

func (k *Key) encryptInput(s *scheme.Space, level, parts int, message []uint64) ([]byte, error) {
	c0, seed, err := k.encrypt(s, level, message)
	if err != nil {
		return nil, err
	}
	defer s.Recycle(c0)
	return codec.WriteInput(s, k.ID, parts, c0, seed), nil
}

// encrypt takes a message's coefficients, and uses up a cached encryption of zero if there is one.
func (k *Key) encrypt(s *scheme.Space, level int, message []uint64) (ring.Poly, scheme.Seed, error) {
	if level < 0 || level > s.Params.MaxLevel() {
		return ring.Poly{}, scheme.Seed{}, fmt.Errorf("cannot encrypt at level %d", level)
	}
	c0 := s.Scratch(level)
	s.LiftMessage(message, c0)
	select {
	case cached := <-k.zeros:
		s.At(level).NTT(c0, c0)
		s.At(level).Add(c0, cached.c0, c0)
		cached.c0.Zero()
		s.Recycle(cached.c0)
		return c0, cached.seed, nil
	default:
		seed, err := k.encryptInPlace(c0)
		return c0, seed, err
	}
}

// Phase is the centred m + t*e of a reply, with its scale. It is all that the key can learn from one.
func (k *Key) Phase(s *scheme.Space, parts int, data []byte) ([]int64, uint64, error) {
	if err := s.CheckParts(parts); err != nil {
		return nil, 0, err
	}
	pair, scale, err := codec.ReadReply(s, k.ID, parts, data)
	if err != nil {
		return nil, 0, err
	}
	for _, poly := range pair {
		s.At(0).NTT(poly, poly)
	}
	return k.phaseOf(s, pair), scale, nil
}

// phaseOf uses up a ciphertext of level 0 in the NTT domain.
func (k *Key) phaseOf(s *scheme.Space, pair codec.Pair) []int64 {
	ringQ := s.At(0)
	ringQ.MulCoeffsMontgomeryThenAdd(pair[1], k.sk.Value.Q, pair[0])
	ringQ.INTT(pair[0], pair[0])
	ringQ.MulScalar(pair[0], s.T, pair[0])
	q := int64(ringQ.SubRings[0].Modulus)
	phase := make([]int64, s.N())
	for i, c := range pair[0].Coeffs[0] {
		phase[i] = int64(c) - q&((q/2-int64(c))>>63)
	}
	return phase
}

func messageOf(s *scheme.Space, phase []int64) []uint64 {
	offset := math.MaxInt64 / 2 / int64(s.T) * int64(s.T)
	message := make([]uint64, len(phase))
	for i, c := range phase {
		message[i] = uint64(c+offset) % s.T
	}
	return message
}

// Decrypt returns the N values of a reply, part after part. Whether it fails depends on the
// reply's bytes alone, never on the key.
func (k *Key) Decrypt(s *scheme.Space, parts int, data []byte) ([]uint64, error) {
	phase, scale, err := k.Phase(s, parts, data)
	if err != nil {
		return nil, err
	}
	return s.Decode(messageOf(s, phase), parts, scale)
}

// DecryptSums is Decrypt with the values of each part added up.
func (k *Key) DecryptSums(s *scheme.Space, parts int, data []byte) ([]uint64, error) {
	phase, scale, err := k.Phase(s, parts, data)
	if err != nil {
		return nil, err
	}
	return s.SlotSums(messageOf(s, phase), parts, scale)
}

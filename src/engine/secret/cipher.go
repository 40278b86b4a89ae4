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
	if len(values) != s.N() || level < 0 || level > s.Params.MaxLevel() {
		return nil, fmt.Errorf("cannot encrypt %d values at level %d", len(values), level)
	}
	message := make([]uint64, s.N())
	defer clear(message)
	if err := s.Encode(values, parts, s.Inverse(uint64(parts)), message); err != nil {
		return nil, err
	}
	c0 := s.Scratch(level)
	s.LiftMessage(message, c0)
	seed, err := k.encryptInPlace(c0)
	if err != nil {
		return nil, err
	}
	defer s.Recycle(c0)
	return codec.WriteInput(s, k.ID, parts, c0, seed), nil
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
	ringQ := s.At(0)
	ringQ.NTT(pair[1], pair[1])
	ringQ.MulCoeffsMontgomery(pair[1], k.sk.Value.Q, pair[1])
	ringQ.INTT(pair[1], pair[1])
	ringQ.Add(pair[0], pair[1], pair[0])
	ringQ.MulScalar(pair[0], s.T, pair[0])
	q := int64(ringQ.SubRings[0].Modulus)
	phase := make([]int64, s.N())
	for i, c := range pair[0].Coeffs[0] {
		phase[i] = int64(c) - q&((q/2-int64(c))>>63)
	}
	return phase, scale, nil
}

// Decrypt returns the N values of a reply, part after part. Whether it fails depends on the
// reply's bytes alone, never on the key.
func (k *Key) Decrypt(s *scheme.Space, parts int, data []byte) ([]uint64, error) {
	phase, scale, err := k.Phase(s, parts, data)
	if err != nil {
		return nil, err
	}
	offset := math.MaxInt64 / 2 / int64(s.T) * int64(s.T)
	message := make([]uint64, len(phase))
	for i, c := range phase {
		message[i] = uint64(c+offset) % s.T
	}
	return s.Decode(message, parts, scale)
}

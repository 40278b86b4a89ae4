package secret

import (
	"tacit.dev/engine/codec"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// EncryptPlane makes a stored ciphertext, and uses up a cached zero if there is one. Slots past the
// values are zero.
func (k *Key) EncryptPlane(s *scheme.Space, level int, tag uint64, values []int32) ([]byte, error) {
	if err := checkLevel(s.Ring, level); err != nil {
		return nil, err
	}
	work := s.Scratch(1)
	defer s.Wipe(work)
	slots, coefficients := work.Coeffs[0], work.Coeffs[1]
	clear(slots[len(values):])
	for i, value := range values {
		slots[i] = uint64(value)
	}
	if err := s.Encode(slots, 1, 1, coefficients); err != nil {
		return nil, err
	}
	c0 := s.Scratch(level)
	defer s.Recycle(c0)
	select {
	case cached := <-k.zeros:
		defer s.Wipe(cached.c0)
		for i, limb := range c0.Coeffs {
			s.Q[i].Transfer(coefficients, s.T, s.T/2, limb)
			s.Q[i].Weigh(limb, kernel.Times(s.OverT(i), limb), kernel.Times(1, cached.c0.Coeffs[i]))
		}
		return codec.WritePlane(s, k.ID, tag, c0, cached.seed), nil
	default:
		seed, err := k.encryptTransformed(c0, s.Message(coefficients))
		if err != nil {
			return nil, err
		}
		return codec.WritePlane(s, k.ID, tag, c0, seed), nil
	}
}

// DecryptPlane takes a plane up to the end of its first limb, which is enough for a fresh one.
func (k *Key) DecryptPlane(s *scheme.Space, tag uint64, data []byte) ([]uint64, error) {
	pair := codec.Pair{s.At(0).NewPoly(), s.At(0).NewPoly()}
	if err := codec.ReadPlane(s, k.ID, tag, data, pair); err != nil {
		return nil, guard.Fail(guard.DamagedChunk, "a plane %v", err)
	}
	return s.Decode(messageOf(s, k.phaseOf(s, pair)), 1, 1)
}

package secret

import (
	"errors"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/scheme"
)

// EncryptPlane makes a stored ciphertext. Slots past the values are zero.
func (k *Key) EncryptPlane(s *scheme.Space, level int, tag uint64, values []int32) ([]byte, error) {
	work := s.Zero(1)
	defer s.Recycle(work)
	defer work.Zero()
	slots, message := work.Coeffs[0], work.Coeffs[1]
	for i, value := range values {
		if slots[i] = uint64(value); slots[i] >= s.T {
			return nil, errors.New("a plane's value is out of range")
		}
	}
	if err := s.Encode(slots, 1, 1, message); err != nil {
		return nil, err
	}
	c0, seed, err := k.encrypt(s, level, message)
	if err != nil {
		return nil, err
	}
	defer s.Recycle(c0)
	return codec.WritePlane(s, k.ID, tag, c0, seed), nil
}

// DecryptPlane takes a plane up to the end of its first limb, which is enough for a fresh one.
func (k *Key) DecryptPlane(s *scheme.Space, tag uint64, data []byte) ([]uint64, error) {
	pair := codec.Pair{s.At(0).NewPoly(), s.At(0).NewPoly()}
	if err := codec.ReadPlane(s, k.ID, tag, data, pair); err != nil {
		return nil, guard.Fail(guard.DamagedChunk, "a plane %v", err)
	}
	return s.Decode(messageOf(s, k.phaseOf(s, pair)), 1, 1)
}

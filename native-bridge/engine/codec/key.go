package codec

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/guard"
	"tacit.dev/engine/scheme"
)

// Purpose says what an evaluation key does. A positive purpose is a rotation by that many slots.
type Purpose int

// The keys that are not rotations.
const (
	Public          Purpose = -1
	Relinearization Purpose = 0
)

// Check reports whether the ring has a key of this purpose. Rotations are by powers of two.
func (p Purpose) Check(r *scheme.Ring) error {
	if p < Public || int(p) >= r.N()/2 || (p > 0 && p&(p-1) != 0) {
		return guard.Fail(guard.BadKey, "there is no key for a rotation by %d; upload the keys that the plan names", p)
	}
	return nil
}

// WritePublicKey writes a seeded encryption of zero.
func WritePublicKey(r *scheme.Ring, key KeyID, c0 ring.Poly, seed scheme.Seed) []byte {
	return writeSeeded(r, newHeader(r, kindPublicKey, key, r.Params.MaxLevel()), c0, seed)
}

// ReadPublicKey undoes WritePublicKey.
func ReadPublicKey(r *scheme.Ring, key KeyID, data []byte) (Pair, error) {
	return readSeeded(r, newHeader(r, kindPublicKey, key, r.Params.MaxLevel()), data)
}

func switchingFrame(r *scheme.Ring, key KeyID, purpose Purpose, evk *rlwe.EvaluationKey) (header, []limb) {
	h := newHeader(r, kindRelinearizationKey, key, r.Params.MaxLevel())
	if purpose != Relinearization {
		h.Kind, h.Tag = kindRotationKey, uint64(purpose)
	}
	var limbs []limb
	for _, digit := range evk.Value {
		limbs = append(limbs, limbsOf(r.Params.RingQ(), digit[0][0].Q)...)
		limbs = append(limbs, limbsOf(r.Params.RingP(), digit[0][0].P)...)
	}
	return h, limbs
}

// WriteSwitchingKey writes a relinearization or rotation key that Lattigo made compressed.
func WriteSwitchingKey(r *scheme.Ring, key KeyID, purpose Purpose, evk *rlwe.EvaluationKey) []byte {
	h, limbs := switchingFrame(r, key, purpose, evk)
	h.Seed = *evk.Seed
	return write(h, limbs)
}

// ReadSwitchingKey undoes WriteSwitchingKey and expands the key.
func ReadSwitchingKey(r *scheme.Ring, key KeyID, purpose Purpose, data []byte) (*rlwe.EvaluationKey, error) {
	evk := rlwe.NewEvaluationKey(r.Params, rlwe.EvaluationKeyParameters{Compressed: true})
	want, limbs := switchingFrame(r, key, purpose, evk)
	got, err := read(data, want, limbs)
	if err != nil {
		return nil, err
	}
	if got.Tag != want.Tag {
		return nil, guard.Fail(guard.BadKey, "the key rotates by %d, not %d; upload it under its own name", got.Tag, want.Tag)
	}
	evk.Seed = (*[32]byte)(&got.Seed)
	return evk, evk.Expand(r.Params, nil)
}

// WriteSecretKey writes ternary coefficients, each given as its value plus one.
func WriteSecretKey(r *scheme.Ring, key KeyID, coefficients []uint64) []byte {
	return write(newHeader(r, kindSecretKey, key, 0), []limb{{coefficients, 3}})
}

// ReadSecretKey undoes WriteSecretKey.
func ReadSecretKey(r *scheme.Ring, data []byte) (key KeyID, coefficients []uint64, err error) {
	const keyOffset = 16
	copy(key[:], data[min(keyOffset, len(data)):])
	coefficients = make([]uint64, r.N())
	_, err = read(data, newHeader(r, kindSecretKey, key, 0), []limb{{coefficients, 3}})
	return key, coefficients, err
}

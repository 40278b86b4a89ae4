// Package eval runs circuits. It sees ciphertexts and evaluation keys, never a secret key.
package eval

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/scheme"
)

// Key is one expanded evaluation key.
type Key struct {
	ring      *scheme.Ring
	id        codec.KeyID
	purpose   codec.Purpose
	public    codec.Pair
	switching *rlwe.EvaluationKey
	// permutation is what a rotation does to a polynomial in the NTT domain.
	permutation []uint64
}

// ReadKey checks that data is the named key, and expands it.
func ReadKey(r *scheme.Ring, id codec.KeyID, purpose codec.Purpose, data []byte) (*Key, error) {
	key, err := &Key{ring: r, id: id, purpose: purpose}, purpose.Check(r)
	if err != nil {
		return nil, err
	}
	if purpose == codec.Public {
		key.public, err = codec.ReadPublicKey(r, id, data)
	} else {
		key.switching, err = codec.ReadSwitchingKey(r, id, purpose, data)
	}
	if err == nil && purpose > 0 {
		key.permutation, err = ring.AutomorphismNTTIndex(r.N(), r.Params.RingQ().NthRoot(), r.Params.GaloisElement(int(purpose)))
	}
	return key, err
}

// keySet is the keys of one run.
type keySet struct {
	id        codec.KeyID
	byPurpose map[codec.Purpose]*Key
}

func newKeySet(c *circuit.Circuit, keys []*Key) (keySet, error) {
	byPurpose := map[codec.Purpose]*Key{}
	for _, key := range keys {
		if key.ring != c.Space.Ring || key.id != keys[0].id {
			return keySet{}, guard.Fail(guard.BadKey, "the keys are not all of one secret key and parameter set; upload those that the plan names")
		}
		byPurpose[key.purpose] = key
	}
	for purpose := range c.Keys {
		if byPurpose[purpose] == nil {
			return keySet{}, guard.Fail(guard.MissingKey, "evaluation key %d is missing; upload the keys that the plan names", purpose)
		}
	}
	if len(keys) == 0 {
		return keySet{}, guard.Fail(guard.MissingKey, "a run needs an evaluation key; upload the keys that the plan names")
	}
	return keySet{id: keys[0].id, byPurpose: byPurpose}, nil
}

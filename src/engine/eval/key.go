// Package eval runs circuits. It sees ciphertexts and evaluation keys, never a secret key.
package eval

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"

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
	return key, err
}

// keySet is the keys of one run.
type keySet struct {
	id        codec.KeyID
	public    codec.Pair
	evaluator *rlwe.Evaluator
}

func newKeySet(c *circuit.Circuit, keys []*Key) (keySet, error) {
	byPurpose := map[codec.Purpose]*Key{}
	for _, key := range keys {
		if key.ring != c.Space.Ring || key.id != keys[0].id {
			return keySet{}, guard.Fail(guard.BadKey, "the keys are not all of one secret key and parameter set; upload those that the plan names")
		}
		byPurpose[key.purpose] = key
	}
	params, set := c.Space.Params, rlwe.NewMemEvaluationKeySet(nil)
	for purpose := range c.Keys {
		switch key := byPurpose[purpose]; {
		case key == nil:
			return keySet{}, guard.Fail(guard.MissingKey, "evaluation key %d is missing; upload the keys that the plan names", purpose)
		case purpose == codec.Relinearization:
			set.RelinearizationKey = &rlwe.RelinearizationKey{EvaluationKey: *key.switching}
		case purpose != codec.Public:
			element := params.GaloisElement(int(purpose))
			set.GaloisKeys[element] = &rlwe.GaloisKey{GaloisElement: element, NthRoot: params.RingQ().NthRoot(), EvaluationKey: *key.switching}
		}
	}
	return keySet{keys[0].id, byPurpose[codec.Public].public, rlwe.NewEvaluator(params, set)}, nil
}

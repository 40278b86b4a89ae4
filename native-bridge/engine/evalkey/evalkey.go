// Package evalkey reads evaluation keys, and checks that a run has those that its circuit needs.
// None of them is secret, and every back end starts from the same ones.
package evalkey

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/scheme"
)

// Key is one expanded evaluation key. It does not change, so runs may share it.
type Key struct {
	Ring    *scheme.Ring
	ID      codec.KeyID
	Purpose codec.Purpose
	// Public is set for the public key, and Switching for every other.
	Public    codec.Pair
	Switching *rlwe.EvaluationKey
}

// Read checks that data is the named key, and expands it.
func Read(r *scheme.Ring, id codec.KeyID, purpose codec.Purpose, data []byte) (*Key, error) {
	key, err := &Key{Ring: r, ID: id, Purpose: purpose}, purpose.Check(r)
	if err != nil {
		return nil, err
	}
	if purpose == codec.Public {
		key.Public, err = codec.ReadPublicKey(r, id, data)
	} else {
		key.Switching, err = codec.ReadSwitchingKey(r, id, purpose, data)
	}
	return key, err
}

// Set is the keys of one run.
type Set struct {
	ID        codec.KeyID
	ByPurpose map[codec.Purpose]*Key
}

// NewSet checks that the keys are of one secret key, and that the circuit needs no other.
func NewSet(c *circuit.Circuit, keys []*Key) (Set, error) {
	byPurpose := map[codec.Purpose]*Key{}
	for _, key := range keys {
		if key.Ring != c.Space.Ring || key.ID != keys[0].ID {
			return Set{}, guard.Fail(guard.BadKey, "the keys are not all of one secret key and parameter set; upload those that the plan names")
		}
		byPurpose[key.Purpose] = key
	}
	for purpose := range c.Keys {
		if byPurpose[purpose] == nil {
			return Set{}, guard.Fail(guard.MissingKey, "evaluation key %d is missing; upload the keys that the plan names", purpose)
		}
	}
	if len(keys) == 0 {
		return Set{}, guard.Fail(guard.MissingKey, "a run needs an evaluation key; upload the keys that the plan names")
	}
	return Set{ID: keys[0].ID, ByPurpose: byPurpose}, nil
}

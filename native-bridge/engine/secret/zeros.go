package secret

import (
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/scheme"
)

// zerosMemory bounds a key's cached encryptions of zero for planes, and again those for inputs.
const zerosMemory = 64 << 20

// zero is an encryption of zero made ahead of need, as in Streche. With the ciphertext that is built
// on it, it gives away the message; so it stays in memory, and a channel hands it to one taker.
type zero struct {
	c0   ring.Poly
	seed scheme.Seed
}

func newZeros(r *scheme.Ring) chan zero {
	return make(chan zero, zerosMemory/(8*r.N()*r.Params.QCount()))
}

// CacheZero adds one encryption of zero to the cache for planes, and reports whether there was room.
func (k *Key) CacheZero() (bool, error) {
	if len(k.zeros) == cap(k.zeros) {
		return false, nil
	}
	c0 := k.Ring.Scratch(k.Ring.Params.MaxLevel())
	seed, err := k.encryptTransformed(c0)
	if err != nil {
		return false, err
	}
	select {
	case k.zeros <- zero{c0, seed}:
		return true, nil
	default:
		return false, nil
	}
}

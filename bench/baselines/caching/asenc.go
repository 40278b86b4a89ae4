package caching

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/baselines/stock"
)

// copies is twice the radix. Radix 2 needs the smallest pool, and the paper runs Rache at it.
const copies = 4

// asEnc is Algorithm 1. The listing caches Enc(i) and divides by r^i, which does not decrypt. This
// follows the text and the proof, which cache Enc(r^i) and take one digit at a time.
type asEnc struct {
	base
	zero   *rlwe.Ciphertext
	powers [][copies]*rlwe.Ciphertext
}

// NewASEnc is insecure, for the same reason as Rache: its pool is larger, but is reused just the same.
func NewASEnc(key *stock.Key, bits int) Scheme {
	a := &asEnc{base: newBase(key), powers: make([][copies]*rlwe.Ciphertext, bits)}
	a.zero = a.fresh(0)
	for i := range a.powers {
		for j := range copies {
			a.powers[i][j] = a.fresh(1 << i)
		}
	}
	return a
}

func (*asEnc) refill() {}

func (a *asEnc) encrypt(value uint64, out *rlwe.Ciphertext) {
	out.Copy(a.zero)
	for i, power := range a.powers {
		a.add(power[a.random.IntN(copies)], out)
		if value>>i&1 == 0 {
			a.subtract(power[a.random.IntN(copies)], out)
		}
	}
}

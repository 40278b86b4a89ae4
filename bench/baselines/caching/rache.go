package caching

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/baselines/stock"
)

// rache follows the paper's review of Rache (3.2), at its radix of 2.
type rache struct {
	base
	powers []*rlwe.Ciphertext
}

// NewRache is insecure. Every ciphertext is a sum of the same few, so some known integers give all
// the others away; its test shows how.
func NewRache(key *stock.Key, bits int) Scheme {
	r := &rache{base: newBase(key)}
	for i := range bits {
		r.powers = append(r.powers, r.fresh(1<<i))
	}
	return r
}

func (*rache) refill() {}

func (r *rache) encrypt(value uint64, out *rlwe.Ciphertext) {
	for _, poly := range out.Value {
		poly.Zero()
	}
	for i, power := range r.powers {
		if value>>i&1 == 1 {
			r.add(power, out)
		}
		// A power less twice the one below is a zero, and a coin decides whether to add it.
		if i > 0 && r.random.IntN(2) == 1 {
			r.add(power, out)
			r.subtract(r.powers[i-1], out)
			r.subtract(r.powers[i-1], out)
		}
	}
}

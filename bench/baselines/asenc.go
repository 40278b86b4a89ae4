package main

import (
	"errors"
	"math/rand/v2"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

// Radix 2 needs the smallest pool, and it is the radix at which the paper runs Rache.
const (
	radix  = 2
	copies = 2 * radix
)

// radixPool is ASEnc: Algorithm 1 of Zhao, "High-Performance Caching of Homomorphic Encryption for
// Cloud Databases". It is a baseline only, since its ciphertexts give each other away; its test
// shows how. It encrypts one integer to a ciphertext, as it chooses what to add by that integer.
//
// The listing caches Enc(i) and divides by r^i, which does not decrypt. This follows the text and
// the proof, which cache Enc(r^i) and take one digit at a time.
type radixPool struct {
	evaluator *bgv.Evaluator
	random    *rand.Rand
	zero      *rlwe.Ciphertext
	powers    [][copies]*rlwe.Ciphertext
}

// newRadixPool is the offline stage, for integers of that many digits.
func newRadixPool(s *stock, digits int, random *rand.Rand) (*radixPool, error) {
	p := &radixPool{bgv.NewEvaluator(s.params, nil), random, s.newCiphertext(), make([][copies]*rlwe.Ciphertext, digits)}
	power := uint64(1)
	for i := range p.powers {
		for j := range copies {
			p.powers[i][j] = s.newCiphertext()
			if err := s.encrypt([]uint64{power}, p.powers[i][j]); err != nil {
				return nil, err
			}
		}
		power *= radix
	}
	return p, s.encrypt([]uint64{0}, p.zero)
}

// encrypt is the online stage.
func (p *radixPool) encrypt(value uint64, out *rlwe.Ciphertext) (err error) {
	out.Copy(p.zero)
	for _, power := range p.powers {
		digit, chosen := value%radix, power[p.random.IntN(copies)]
		if digit == 0 {
			err = errors.Join(err, p.evaluator.Add(out, chosen, out), p.evaluator.Sub(out, power[p.random.IntN(copies)], out))
		}
		for range digit {
			err = errors.Join(err, p.evaluator.Add(out, chosen, out))
		}
		value /= radix
	}
	return err
}

// Package caching makes ciphertexts from cached ones, in the three ways of Zhao, "High-Performance
// Caching of Homomorphic Encryption for Cloud Databases". Each chooses what to add by the integer
// that it encrypts, so a ciphertext holds only one.
package caching

import (
	"math/rand/v2"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/timing"
)

// Scheme is a cache for integers of some width.
type Scheme interface {
	// refill is the offline stage, which the paper does not time.
	refill()
	encrypt(value uint64, out *rlwe.Ciphertext)
}

// base is the scheme that a cache is built on.
type base struct {
	key       *stock.Key
	evaluator *bgv.Evaluator
	random    *rand.Rand
}

func newBase(key *stock.Key) base {
	return base{key, bgv.NewEvaluator(key.Params, nil), rand.New(rand.NewPCG(2, 0))}
}

func (b base) fresh(value uint64) *rlwe.Ciphertext { return b.key.Encrypt([]uint64{value}) }

func (b base) add(term, sum *rlwe.Ciphertext) { stock.Check(b.evaluator.Add(sum, term, sum)) }

func (b base) subtract(term, sum *rlwe.Ciphertext) { stock.Check(b.evaluator.Sub(sum, term, sum)) }

// Trial times a scheme's online stage on the widest integers that fit a slot.
func Trial(key *stock.Key, newScheme func(key *stock.Key, bits int) Scheme) timing.Trial {
	var value uint64
	bits, out := stock.WordBits(key.Params.PlaintextModulus()), key.NewCiphertext()
	scheme := newScheme(key, bits)
	return timing.Trial{
		Integers: 1,
		Prepare: func(random *rand.Rand) ([]uint64, error) {
			scheme.refill()
			value = random.Uint64N(1 << bits)
			return []uint64{value}, nil
		},
		Timed:   func() error { scheme.encrypt(value, out); return nil },
		Decrypt: func() ([]uint64, error) { return key.Decrypt(out)[:1], nil },
	}
}

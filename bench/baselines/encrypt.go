package main

import (
	"math/bits"
	"math/rand/v2"

	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/scheme"
	"tacit.dev/engine/secret"
)

// ringSpec is the parameters of a table. The caller gives them, so that they are stated only once.
type ringSpec struct {
	LogDegree     int      `json:"logDegree"`
	Primes        []uint64 `json:"primes"`
	SpecialPrimes []uint64 `json:"specialPrimes"`
	Modulus       uint64   `json:"modulus"`
}

func (r ringSpec) stock() (*stock, error) {
	return newStock(bgv.ParametersLiteral{LogN: r.LogDegree, Q: r.Primes, P: r.SpecialPrimes, PlaintextModulus: r.Modulus})
}

// wordBits is the width of the widest integers that always fit a slot.
func (r ringSpec) wordBits() int { return bits.Len64(r.Modulus) - 1 }

// methods each make one ciphertext at the top level. Only Tacit's times include writing its bytes.
var methods = []struct {
	name  string
	start func(ringSpec) (trial, error)
}{
	{"Stock Lattigo, secret key", withStock},
	{"Tacit, empty cache", func(spec ringSpec) (trial, error) { return withEngine(spec, func(*secret.Key) error { return nil }) }},
	{"Tacit, full cache of zeros", func(spec ringSpec) (trial, error) { return withEngine(spec, fillCache) }},
	{"ASEnc (insecure)", withASEnc},
}

func withStock(spec ringSpec) (trial, error) {
	s, err := spec.stock()
	if err != nil {
		return trial{}, err
	}
	var values []uint64
	n, out := s.params.N(), s.newCiphertext()
	return trial{
		integers: n,
		prepare: func(random *rand.Rand) ([]uint64, error) {
			values = draw(random, n, 1<<spec.wordBits())
			return values, nil
		},
		timed:   func() error { return s.encrypt(values, out) },
		decrypt: func() ([]uint64, error) { return s.decrypt(out, n) },
	}, nil
}

// withEngine calls idle before each encryption, off the clock.
func withEngine(spec ringSpec, idle func(*secret.Key) error) (trial, error) {
	r, err := scheme.NewRing(spec.LogDegree, spec.Primes, spec.SpecialPrimes)
	if err != nil {
		return trial{}, err
	}
	space, err := r.Space(spec.Modulus)
	if err != nil {
		return trial{}, err
	}
	var plane []byte
	key, words := secret.Generate(r), make([]int32, r.N())
	return trial{
		integers: r.N(),
		prepare: func(random *rand.Rand) ([]uint64, error) {
			values := draw(random, r.N(), 1<<spec.wordBits())
			for i, value := range values {
				words[i] = int32(value)
			}
			return values, idle(key)
		},
		timed: func() (err error) {
			plane, err = key.EncryptPlane(space, r.Params.MaxLevel(), 0, words)
			return err
		},
		decrypt: func() ([]uint64, error) { return key.DecryptPlane(space, 0, plane[:codec.PlaneSize(r, 0)]) },
	}, nil
}

func fillCache(key *secret.Key) error {
	for {
		if added, err := key.CacheZero(); !added {
			return err
		}
	}
}

func withASEnc(spec ringSpec) (trial, error) {
	s, err := spec.stock()
	if err != nil {
		return trial{}, err
	}
	pool, err := newRadixPool(s, spec.wordBits(), rand.New(rand.NewPCG(2, 0)))
	if err != nil {
		return trial{}, err
	}
	var values []uint64
	out := s.newCiphertext()
	return trial{
		integers: 1,
		prepare: func(random *rand.Rand) ([]uint64, error) {
			values = draw(random, 1, 1<<spec.wordBits())
			return values, nil
		},
		timed:   func() error { return pool.encrypt(values[0], out) },
		decrypt: func() ([]uint64, error) { return s.decrypt(out, 1) },
	}, nil
}

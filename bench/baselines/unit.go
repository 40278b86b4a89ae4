package main

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

// unit is U, the yardstick of the speed targets: one stock MulRelin, the rescaling-style product,
// at N = 2^14 with eight 46-bit primes and one 60-bit special prime. Its cost does not depend on t.
func unit() (trial, error) {
	const t, scaleInvariant = 65537, false
	s, err := newStock(bgv.ParametersLiteral{LogN: 14, LogQ: slices.Repeat([]int{46}, 8), LogP: []int{60}, PlaintextModulus: t})
	if err != nil {
		return trial{}, err
	}
	keys := rlwe.NewMemEvaluationKeySet(rlwe.NewKeyGenerator(s.params).GenRelinearizationKeyNew(s.key))
	evaluator, n := bgv.NewEvaluator(s.params, keys, scaleInvariant), s.params.N()
	a, b, product := s.newCiphertext(), s.newCiphertext(), s.newCiphertext()
	return trial{
		integers: n,
		prepare: func(random *rand.Rand) ([]uint64, error) {
			x, y, want := draw(random, n, t), draw(random, n, t), make([]uint64, n)
			for i := range want {
				want[i] = x[i] * y[i] % t
			}
			return want, errors.Join(s.encrypt(x, a), s.encrypt(y, b))
		},
		timed:   func() error { return evaluator.MulRelin(a, b, product) },
		decrypt: func() ([]uint64, error) { return s.decrypt(product, n) },
	}, nil
}

package stock

import (
	"math/rand/v2"
	"slices"

	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/timing"
)

// UnitRing gives U, the yardstick of the speed targets, as the time of one product. That does not
// depend on t.
var UnitRing = bgv.ParametersLiteral{LogN: 14, LogQ: slices.Repeat([]int{46}, 8), LogP: []int{60}, PlaintextModulus: 65537}

// ProductTrial is a chain of MulRelin, the rescaling-style product, all at the top level.
func ProductTrial(key *Key, products int) timing.Trial {
	evaluator, n := key.evaluator(), key.Params.N()
	x, y, product := key.NewCiphertext(), key.NewCiphertext(), key.NewCiphertext()
	return timing.Trial{
		Integers: n,
		Batch:    products,
		Prepare: func(random *rand.Rand) ([]uint64, error) {
			xs, ys, want := timing.DrawProduct(random, n, key.Params.PlaintextModulus(), products)
			key.EncryptTo(xs, x)
			key.EncryptTo(ys, y)
			return want, nil
		},
		Timed: func() error {
			err := evaluator.MulRelin(x, y, product)
			for i := 1; i < products && err == nil; i++ {
				err = evaluator.MulRelin(product, y, product)
			}
			return err
		},
		Decrypt: func() ([]uint64, error) { return key.Decrypt(product), nil },
	}
}

// EncryptionTrial encodes and encrypts a word in every slot.
func EncryptionTrial(key *Key) timing.Trial {
	var values []uint64
	n, out := key.Params.N(), key.NewCiphertext()
	return timing.Trial{
		Integers: n,
		Prepare: func(random *rand.Rand) ([]uint64, error) {
			values = timing.Draw(random, n, 1<<WordBits(key.Params.PlaintextModulus()))
			return values, nil
		},
		Timed:   func() error { key.EncryptTo(values, out); return nil },
		Decrypt: func() ([]uint64, error) { return key.Decrypt(out), nil },
	}
}

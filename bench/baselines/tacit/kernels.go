package tacit

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/timing"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/run"
)

// ProductTrial is a chain of PRODUCT nodes. A circuit must end in a total, so the engine's time also
// has one copy and one sum for the whole chain.
func (e *Engine) ProductTrial(products int) (timing.Trial, error) {
	nodes := []circuit.Node{{Op: circuit.Product, Args: []int{0, 1}}}
	for len(nodes) < products {
		nodes = append(nodes, circuit.Node{Op: circuit.Product, Args: []int{len(nodes) + 1, 1}})
	}
	p, err := e.compile(2, nodes...)
	var query *run.Run
	return timing.Trial{
		Integers: e.space.N(),
		Batch:    products,
		Prepare: func(random *rand.Rand) (want []uint64, err error) {
			xs, ys, want := timing.DrawProduct(random, e.space.N(), e.space.T, products)
			x, xErr := e.key.Encrypt(e.space, e.level, 1, xs)
			y, yErr := e.key.Encrypt(e.space, e.level, 1, ys)
			query, err = p.start(x, y)
			return want, errors.Join(xErr, yErr, err)
		},
		Timed:   func() error { return query.Add(p.chunks) },
		Decrypt: func() ([]uint64, error) { return p.finish(query) },
	}, err
}

// Transform is ring.Ring.NTT or its inverse.
type Transform func(r ring.Ring, in, out ring.Poly)

// TransformTrials times one limb's transform on a stock ring and on the engine's, with its kernels.
// The stock ring undoes both to check them.
func TransformTrials(literal bgv.ParametersLiteral, do, undo Transform) ([]timing.Trial, error) {
	primes := literal.Q
	plain, err := ring.NewRing(1<<literal.LogN, primes)
	if err != nil {
		return nil, err
	}
	e, err := NewEngine(literal)
	if err != nil {
		return nil, err
	}
	on := func(r *ring.Ring) timing.Trial {
		in, out := r.NewPoly(), r.NewPoly()
		return timing.Trial{
			Integers: r.N(),
			Batch:    len(primes),
			Prepare: func(random *rand.Rand) ([]uint64, error) {
				for i, prime := range primes {
					copy(in.Coeffs[i], timing.Draw(random, r.N(), prime))
				}
				return slices.Concat(in.Coeffs...), nil
			},
			Timed: func() error { do(*r, in, out); return nil },
			Decrypt: func() ([]uint64, error) {
				undo(*plain, out, out)
				return slices.Concat(out.Coeffs...), nil
			},
		}
	}
	return []timing.Trial{on(plain), on(e.space.Params.RingQ())}, nil
}

package hades

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/ring/ringqp"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/timing"
)

// hoisted is how many rotations of a mapping share one decomposition.
const hoisted = 15

// server is the data provider, on one core.
type server struct {
	stock.Evaluator
	slots, mappingBits int
	// scale is the one that Lattigo's BFV product preserves, so that sums never have to align scales.
	scale rlwe.Scale
	// rotations is the cache for one mapping at a time, and caching is the time spent filling it.
	rotations []*rlwe.Ciphertext
	caching   timing.Spent

	coefficients, plain ring.Poly
	decomposed          []ringqp.Poly
}

func newServer(key *stock.Key, mappingBits int) *server {
	params, distances := key.Params, make([]int, hoisted)
	for i := range distances {
		distances[i] = i + 1
	}
	one := params.NewScale(1)
	return &server{
		Evaluator: key.NewEvaluator(params.MaxLevel(), distances...), slots: params.N(), mappingBits: mappingBits,
		scale:        one.Div(bgv.MulScaleInvariant(params, one, one, params.MaxLevel())),
		coefficients: params.RingT().NewPoly(), plain: params.RingQ().NewPoly(),
		decomposed: rlwe.NewPool(params.RingQP()).GetBuffDecompQP(params.Parameters, params.MaxLevelQ(), params.MaxLevelP()),
	}
}

func (s *server) zero() *rlwe.Ciphertext {
	out := bgv.NewCiphertext(s.Params, 1, s.Params.MaxLevel())
	out.Scale = s.scale
	return out
}

func (s *server) and(a, b *rlwe.Ciphertext) *rlwe.Ciphertext {
	return stock.Must(s.MulRelinScaleInvariantNew(a, b))
}

// encode makes a factor for addProduct, which lasts until the next call. It centres the coefficients,
// as the paper's library does; Lattigo's own encoder does not, which costs noise in every product.
func (s *server) encode(values []uint64) ring.Poly {
	stock.Check(s.EncodeRingT(values, s.Params.NewScale(1), s.coefficients))
	ringQ, t := s.Params.RingQ(), s.Params.PlaintextModulus()
	for i, prime := range ringQ.SubRings {
		limb, wrap := s.plain.Coeffs[i], prime.Modulus-t
		for j, c := range s.coefficients.Coeffs[0] {
			limb[j] = c + wrap&-((t/2-c)>>63)
		}
	}
	ringQ.NTTLazy(s.plain, s.plain)
	ringQ.MForm(s.plain, s.plain)
	return s.plain
}

// addProduct adds a times an encoded factor to sum, and returns sum.
func (s *server) addProduct(a *rlwe.Ciphertext, factor ring.Poly, sum *rlwe.Ciphertext) *rlwe.Ciphertext {
	for i, poly := range a.Value {
		s.Params.RingQ().MulCoeffsMontgomeryThenAdd(poly, factor, sum.Value[i])
	}
	return sum
}

// mask encodes 1 in the slots that it keeps.
func (s *server) mask(keeps func(slot int) bool) ring.Poly {
	values := make([]uint64, s.slots)
	for slot := range values {
		if keeps(slot) {
			values[slot] = 1
		}
	}
	return s.encode(values)
}

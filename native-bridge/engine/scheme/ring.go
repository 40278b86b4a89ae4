// Package scheme holds the parameters and the encoding of Lattigo's unified BFV/BGV scheme.
// A ciphertext (c0, c1) of m satisfies c0 + c1*s = m/t + e modulo Q.
package scheme

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/kernel"
)

// maxLogQP gives 128-bit security with a ternary secret (Security Guidelines for Implementing
// Homomorphic Encryption, 2024). Lattigo itself enforces no limit.
var maxLogQP = map[int]float64{13: 214, 14: 430, 15: 868, 16: 1747}

// Ring is a validated ring degree and modulus chain. Keys depend on it alone, so one key serves
// every plaintext modulus t.
type Ring struct {
	Params rlwe.Parameters
	// ID is a hash of the parameters, which every ciphertext and key carries.
	ID [8]byte
	// Evaluator holds no key, and is safe for concurrent use.
	Evaluator *rlwe.Evaluator
	// Q is the chain and P the special primes.
	Q, P []*kernel.Prime

	// over[i][j] is one over prime i of Q and then P, modulo prime j of Q.
	over [][]uint64
	// limbs holds the first word of each, since pooling a slice would allocate.
	limbs     sync.Pool
	spaces    sync.Map
	monomials sync.Map
}

// NewRing refuses parameters below 128-bit security.
func NewRing(logN int, q, p []uint64) (*Ring, error) {
	limit, known := maxLogQP[logN]
	if !known || len(q) == 0 || len(p) == 0 {
		return nil, fmt.Errorf("no secure parameters of degree 2^%d with %d + %d primes", logN, len(q), len(p))
	}
	identity := []byte{byte(logN), byte(len(q))}
	for _, prime := range slices.Concat(q, p) {
		// The codec and the flooding noise work in 48-bit words.
		if bits.Len64(prime) > 48 {
			return nil, fmt.Errorf("prime %d has over 48 bits", prime)
		}
		identity = binary.LittleEndian.AppendUint64(identity, prime)
	}
	params, err := rlwe.NewParametersFromLiteral(rlwe.ParametersLiteral{LogN: logN, Q: q, P: p, NTTFlag: true})
	if err != nil {
		return nil, err
	}
	if params.LogQP() > limit {
		return nil, fmt.Errorf("log2(QP) is %.1f, over the secure limit of %.0f", params.LogQP(), limit)
	}
	hash := sha256.Sum256(identity)
	r := &Ring{Params: params, ID: [8]byte(hash[:8]), Evaluator: rlwe.NewEvaluator(params, nil)}
	if r.Q, err = kernel.Install(params.RingQ()); err != nil {
		return nil, err
	}
	if r.P, err = kernel.Install(params.RingP()); err != nil {
		return nil, err
	}
	for _, prime := range slices.Concat(q, p) {
		r.over = append(r.over, r.inverses(prime))
	}
	r.limbs.New = func() any {
		limb := &make([]uint64, params.N())[0]
		preferHugePages(limb)
		return limb
	}
	return r, nil
}

func (r *Ring) inverses(value uint64) (inverses []uint64) {
	for _, prime := range r.Q {
		inverses = append(inverses, prime.Over(value))
	}
	return inverses
}

// Over is one over prime i, counted through Q and then P, modulo prime j of Q.
func (r *Ring) Over(i, j int) uint64 { return r.over[i][j] }

// N is the ring degree, and the number of slots.
func (r *Ring) N() int { return r.Params.N() }

// At is the ring of the first level + 1 primes.
func (r *Ring) At(level int) *ring.Ring { return r.Params.RingQ().AtLevel(level) }

// Scratch returns a pooled polynomial with arbitrary contents.
func (r *Ring) Scratch(level int) ring.Poly {
	limbs := make([][]uint64, level+1)
	for i := range limbs {
		limbs[i] = unsafe.Slice(r.limbs.Get().(*uint64), r.N())
	}
	return ring.Poly{Coeffs: limbs}
}

// Zero returns a pooled polynomial that is zero.
func (r *Ring) Zero(level int) ring.Poly {
	poly := r.Scratch(level)
	poly.Zero()
	return poly
}

// Recycle returns polynomials to the pool. Nothing may use them afterwards, and they must hold
// nothing secret, since Scratch does not clear them.
func (r *Ring) Recycle(polys ...ring.Poly) {
	for _, poly := range polys {
		for _, limb := range poly.Coeffs {
			r.limbs.Put(&limb[:r.N()][0])
		}
	}
}

// Wipe recycles a polynomial that held a secret.
func (r *Ring) Wipe(poly ring.Poly) {
	poly.Zero()
	r.Recycle(poly)
}

// Add adds term to sum, at the level of sum.
func (r *Ring) Add(term, sum ring.Poly) {
	for i, limb := range sum.Coeffs {
		r.Q[i].Weigh(limb, kernel.Times(1, limb), kernel.Times(1, term.Coeffs[i]))
	}
}

// Monomial is X^power in the NTT domain, for -N < power < N.
func (r *Ring) Monomial(power int) ring.Poly {
	if cached, ok := r.monomials.Load(power); ok {
		return cached.(ring.Poly)
	}
	ringQ := r.Params.RingQ()
	poly := ringQ.NewPoly()
	for i, s := range ringQ.SubRings {
		if power >= 0 {
			poly.Coeffs[i][power] = 1
		} else {
			poly.Coeffs[i][r.N()+power] = s.Modulus - 1
		}
	}
	ringQ.NTT(poly, poly)
	r.monomials.Store(power, poly)
	return poly
}

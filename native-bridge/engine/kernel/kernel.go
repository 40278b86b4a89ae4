// Package kernel replaces Lattigo's hottest loops with AVX2 or AVX-512 ones where the processor has them.
// Results are the same bit for bit, and Lattigo's own code is the fallback.
package kernel

import (
	"math/bits"
	"os"

	"github.com/tuneinsight/lattigo/v6/ring"
)

// The double-precision kernels are exact up to these sizes.
const (
	// MaxModulus bounds every value that a kernel takes, too.
	MaxModulus = 1 << 48
	maxDegree  = 1 << 16
	minDegree  = 256
)

const stock = "stock"

var name = activate(os.Getenv("TACIT_KERNELS"))

// Name says which kernels are in use.
func Name() string { return name }

// Prime is one prime of a ring, with the kernels for it.
type Prime struct {
	*ring.SubRing
	stock ring.NumberTheoreticTransformer
	// Nil where the vector kernels do not apply.
	roots, inverseRoots []float64
	// reversed has each place with its bits in reverse order.
	reversed []uint16
}

// Install switches r, and every view of it, to the vector NTT, and returns its primes.
func Install(r *ring.Ring) ([]*Prime, error) {
	primes := make([]*Prime, len(r.SubRings))
	for i, s := range r.SubRings {
		p := &Prime{SubRing: s, stock: ring.NewNumberTheoreticTransformerStandard(s, s.N)}
		primes[i] = p
		for j := range min(s.N, maxDegree) {
			p.reversed = append(p.reversed, bits.Reverse16(uint16(j))>>bits.LeadingZeros16(uint16(s.N-1)))
		}
		if name == stock || s.Modulus >= MaxModulus || s.N < minDegree || s.N > maxDegree {
			continue
		}
		p.roots, p.inverseRoots = make([]float64, s.N), make([]float64, s.N)
		for j := range s.N {
			p.roots[j], p.inverseRoots[j] = p.centred(p.Plain(s.RootsForward[j])), p.centred(p.Plain(s.RootsBackward[j]))
		}
		replacement, err := ring.NewSubRingWithCustomNTT(s.N, s.Modulus,
			func(*ring.SubRing, int) ring.NumberTheoreticTransformer { return transformer{p} }, 2*s.N)
		if err != nil {
			return nil, err
		}
		replacement.NTTTable, replacement.Factors = s.NTTTable, s.Factors
		*s = *replacement
	}
	return primes, nil
}

// Mul is a * b modulo the prime.
func (p *Prime) Mul(a, b uint64) uint64 {
	return ring.BRed(a%p.Modulus, b%p.Modulus, p.Modulus, p.BRedConstant)
}

// Minus is -a modulo the prime.
func (p *Prime) Minus(a uint64) uint64 { return (p.Modulus - a%p.Modulus) % p.Modulus }

// Over is 1 / a modulo the prime.
func (p *Prime) Over(a uint64) uint64 { return ring.ModExp(a%p.Modulus, p.Modulus-2, p.Modulus) }

// Plain takes a out of Montgomery form, in which Lattigo keeps its keys.
func (p *Prime) Plain(a uint64) uint64 { return ring.IMForm(a, p.Modulus, p.MRedConstant) }

func (p *Prime) centred(value uint64) float64 {
	if value > p.Modulus/2 {
		return -float64(p.Modulus - value)
	}
	return float64(value)
}

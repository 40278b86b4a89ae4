// Package kernel replaces Lattigo's hottest loops with AVX2 or AVX-512 ones where the processor has them.
// Results are the same bit for bit, and Lattigo's own code is the fallback.
package kernel

import (
	"os"

	"github.com/tuneinsight/lattigo/v6/ring"
)

// The double-precision kernels are exact up to these sizes.
const (
	maxModulus = 1 << 48
	maxDegree  = 1 << 16
	minDegree  = 64
)

const stock = "stock"

var name = activate(os.Getenv("TACIT_KERNELS"))

// Name says which kernels are in use.
func Name() string { return name }

func applies(s *ring.SubRing) bool {
	return name != stock && s.Modulus < maxModulus && s.N >= minDegree && s.N <= maxDegree
}

// Install switches r, and every view of it, to the vector NTT.
func Install(r *ring.Ring) error {
	for _, s := range r.SubRings {
		if !applies(s) {
			continue
		}
		custom := newTransform(s)
		replacement, err := ring.NewSubRingWithCustomNTT(s.N, s.Modulus,
			func(*ring.SubRing, int) ring.NumberTheoreticTransformer { return custom }, 2*s.N)
		if err != nil {
			return err
		}
		replacement.NTTTable, replacement.Factors = s.NTTTable, s.Factors
		*s = *replacement
	}
	return nil
}

// MulAddBoth adds a times each of b to its sum, coefficient by coefficient. All values must be reduced.
func MulAddBoth(s *ring.SubRing, a []uint64, b, sum [2][]uint64) {
	if applies(s) {
		mulAddBoth(a, b, sum, s.N, float64(s.Modulus))
	} else {
		s.MulCoeffsBarrettThenAdd(a, b[0], sum[0])
		s.MulCoeffsBarrettThenAdd(a, b[1], sum[1])
	}
}

// Combine writes alpha * a + beta * b to out, which may be either. All values must be reduced.
func Combine(s *ring.SubRing, alpha uint64, a []uint64, beta uint64, b, out []uint64) {
	if applies(s) {
		combine(a, float64(alpha), b, float64(beta), out, s.N, float64(s.Modulus))
		return
	}
	q := s.Modulus
	alpha, beta = ring.MForm(alpha, q, s.BRedConstant), ring.MForm(beta, q, s.BRedConstant)
	for i := range s.N {
		out[i] = ring.CRed(ring.MRed(a[i], alpha, q, s.MRedConstant)+ring.MRed(b[i], beta, q, s.MRedConstant), q)
	}
}

// WrapAbove copies in to out, adding wrap to the values above largest.
func WrapAbove(s *ring.SubRing, in []uint64, largest, wrap uint64, out []uint64) {
	if applies(s) {
		wrapAbove(in, largest, wrap, out, s.N)
		return
	}
	for i, v := range in[:s.N] {
		out[i] = v + wrap&-((largest-v)>>63)
	}
}

// TensorAdd adds the product of the linear polynomials a and b to the quadratic one sum.
func TensorAdd(s *ring.SubRing, a, b [2][]uint64, sum [3][]uint64) {
	if applies(s) {
		tensorAdd(a, b, sum, s.N, float64(s.Modulus))
		return
	}
	for i := range a {
		for j := range b {
			s.MulCoeffsBarrettThenAdd(a[i], b[j], sum[i+j])
		}
	}
}

type transform struct {
	stock               ring.NumberTheoreticTransformer
	roots, inverseRoots []float64
	nInverse, modulus   float64
}

func newTransform(s *ring.SubRing) *transform {
	centred := func(montgomery uint64) float64 {
		value := ring.IMForm(montgomery, s.Modulus, s.MRedConstant)
		if value > s.Modulus/2 {
			return -float64(s.Modulus - value)
		}
		return float64(value)
	}
	t := &transform{
		stock:        ring.NewNumberTheoreticTransformerStandard(s, s.N),
		roots:        make([]float64, s.N),
		inverseRoots: make([]float64, s.N),
		nInverse:     centred(s.NInv),
		modulus:      float64(s.Modulus),
	}
	for i := range s.N {
		t.roots[i], t.inverseRoots[i] = centred(s.RootsForward[i]), centred(s.RootsBackward[i])
	}
	return t
}

func (t *transform) Forward(in, out []uint64) {
	if !forward(in, out, t.roots, t.modulus) {
		t.stock.Forward(in, out)
	}
}

func (t *transform) Backward(in, out []uint64) {
	if !inverse(in, out, t.inverseRoots, t.nInverse, t.modulus) {
		t.stock.Backward(in, out)
	}
}

func (t *transform) ForwardLazy(in, out []uint64) { t.Forward(in, out) }

func (t *transform) BackwardLazy(in, out []uint64) { t.Backward(in, out) }

package scheme

import (
	"fmt"
	"math/big"
	"math/bits"
	"sync"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/engine/kernel"
)

// Space is a Ring with one plaintext modulus.
//
// One plaintext can pack several parts. A vector whose two rows each repeat every N/(2k) slots is
// a polynomial in X^k, so k such vectors fit side by side as the sum of X^i times part i.
type Space struct {
	*Ring
	T   uint64
	BGV bgv.Parameters

	encoder  *bgv.Encoder
	tInverse *big.Int
	// subrings holds, by degree, the smaller rings modulo T that parts live in.
	subrings sync.Map
	units    func() (*units, error)
}

// Space returns the ring's space for plaintext modulus t.
func (r *Ring) Space(t uint64) (*Space, error) {
	build, _ := r.spaces.LoadOrStore(t, sync.OnceValues(func() (*Space, error) { return r.newSpace(t) }))
	return build.(func() (*Space, error))()
}

func (r *Ring) newSpace(t uint64) (*Space, error) {
	if t%uint64(2*r.N()) != 1 || t >= min(r.Params.Q()[0], r.Params.Q()[r.Params.MaxLevel()]) {
		return nil, fmt.Errorf("%d is not a plaintext modulus for this ring", t)
	}
	params, err := bgv.NewParameters(r.Params, t)
	if err != nil {
		return nil, err
	}
	if err := kernel.Install(params.RingT()); err != nil {
		return nil, err
	}
	tInverse := new(big.Int).ModInverse(new(big.Int).SetUint64(t), r.Params.QBigInt())
	s := &Space{Ring: r, T: t, BGV: params, encoder: bgv.NewEncoder(params), tInverse: tInverse}
	s.units = sync.OnceValues(s.newUnits)
	return s, nil
}

// Mul is a * b modulo T.
func (s *Space) Mul(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return bits.Rem64(high, low, s.T)
}

// Inverse is 1 / a modulo T.
func (s *Space) Inverse(a uint64) uint64 { return ring.ModExp(a%s.T, s.T-2, s.T) }

// CheckParts reports whether a plaintext can pack that many parts.
func (s *Space) CheckParts(parts int) error {
	if parts < 1 || parts > s.N()/2 || parts&(parts-1) != 0 {
		return fmt.Errorf("a plaintext cannot hold %d parts", parts)
	}
	return nil
}

// Encode writes to out the coefficients, modulo T, of scale times the packed parts. The N values
// are the parts in turn, each as one period of its first row and then of its second.
func (s *Space) Encode(values []uint64, parts int, scale uint64, out []uint64) error {
	if parts == 1 {
		return s.encoder.EncodeRingT(values, rlwe.NewScaleModT(scale, s.T), ring.Poly{Coeffs: [][]uint64{out}})
	}
	n, size := s.N(), s.N()/parts
	slots, part := make([]uint64, n), make([]uint64, n)
	for i := range parts {
		for at := 0; at < n/2; at += size / 2 {
			copy(slots[at:], values[i*size:][:size/2])
			copy(slots[n/2+at:], values[i*size+size/2:][:size/2])
		}
		if err := s.Encode(slots, 1, scale, part); err != nil {
			return err
		}
		for j := 0; j < n; j += parts {
			out[j+i] = part[j]
		}
	}
	return nil
}

// Decode undoes Encode.
func (s *Space) Decode(coefficients []uint64, parts int, scale uint64) ([]uint64, error) {
	n, size := s.N(), s.N()/parts
	values := make([]uint64, 0, n)
	slots, part := make([]uint64, n), make([]uint64, n)
	for i := range parts {
		for j := 0; j < n; j += parts {
			part[j] = coefficients[j+i]
		}
		if err := s.encoder.DecodeRingT(ring.Poly{Coeffs: [][]uint64{part}}, rlwe.NewScaleModT(scale, s.T), slots); err != nil {
			return nil, err
		}
		values = append(append(values, slots[:size/2]...), slots[n/2:][:size/2]...)
	}
	return values, nil
}

// SlotSums returns, for each part, the sum over the integers of its slots. A part is a polynomial of
// a smaller ring, and that ring's transform gives its slots in some order. Lattigo has no such ring
// for over N/8 parts.
func (s *Space) SlotSums(coefficients []uint64, parts int, scale uint64) ([]uint64, error) {
	size := s.N() / parts
	build, _ := s.subrings.LoadOrStore(size, sync.OnceValues(func() (*ring.Ring, error) { return ring.NewRing(size, []uint64{s.T}) }))
	subring, err := build.(func() (*ring.Ring, error))()
	if err != nil {
		return nil, err
	}
	sums, part, unscale := make([]uint64, parts), make([]uint64, size), s.Inverse(scale)
	for i := range sums {
		for j := range part {
			part[j] = s.Mul(coefficients[j*parts+i], unscale)
		}
		subring.SubRings[0].NTT(part, part)
		for _, slot := range part {
			sums[i] += slot
		}
	}
	return sums, nil
}

// Lift writes coefficients modulo T to every limb of out, centred, which halves the noise of a product.
func (s *Space) Lift(coefficients []uint64, out ring.Poly) {
	for i, limb := range out.Coeffs {
		prime := s.Params.RingQ().SubRings[i]
		kernel.WrapAbove(prime, coefficients, s.T/2, prime.Modulus-s.T, limb)
	}
}

// LiftMessage is Lift followed by the division by T that a message needs before it joins c0.
func (s *Space) LiftMessage(coefficients []uint64, out ring.Poly) {
	s.Lift(coefficients, out)
	s.At(out.Level()).MulScalarBigint(out, s.tInverse, out)
}

package scheme

import (
	"fmt"
	"sync"

	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/engine/kernel"
)

// Space is a Ring with one plaintext modulus.
type Space struct {
	*Ring
	T   uint64
	BGV bgv.Parameters

	plain    *kernel.Prime
	tInverse []uint64
	// subrings holds, by degree, the rings modulo T that parts live in.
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
	plain, err := kernel.Install(params.RingT())
	if err != nil {
		return nil, err
	}
	s := &Space{Ring: r, T: t, BGV: params, plain: plain[0], tInverse: r.inverses(t)}
	s.units = sync.OnceValues(s.newUnits)
	return s, nil
}

// Mul is a * b modulo T.
func (s *Space) Mul(a, b uint64) uint64 { return s.plain.Mul(a, b) }

// Inverse is 1 / a modulo T.
func (s *Space) Inverse(a uint64) uint64 { return s.plain.Over(a) }

// OverT is one over T, modulo that prime of the chain.
func (s *Space) OverT(i int) uint64 { return s.tInverse[i] }

// Lift writes to every limb of out the NTT of coefficients modulo T, centred, which halves the noise
// of a product.
func (s *Space) Lift(coefficients []uint64, out ring.Poly) {
	for i, limb := range out.Coeffs {
		s.LiftLimb(coefficients, i, limb)
	}
}

// LiftLimb is Lift for that prime of the chain.
func (s *Space) LiftLimb(coefficients []uint64, i int, out []uint64) {
	s.Q[i].Transfer(coefficients, s.T, s.T/2, out)
}

// Message is a plaintext as it joins c0: centred, and divided by T.
type Message struct {
	centred  kernel.Weighted
	tInverse []uint64
}

// Message takes over coefficients modulo T. They may be the first few, in a multiple of eight.
func (s *Space) Message(coefficients []uint64) Message {
	return Message{s.plain.Centre(coefficients), s.tInverse}
}

// Len is the number of its coefficients.
func (m Message) Len() int { return len(m.centred.Values) }

// Limb is the message modulo that prime of the chain.
func (m Message) Limb(i int) kernel.Weighted { return m.centred.With(m.tInverse[i]) }

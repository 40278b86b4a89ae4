package scheme

import "github.com/tuneinsight/lattigo/v6/ring"

// units makes the plaintexts that are 1 in a single slot. They are automorphisms of each other, and
// in the NTT domain an automorphism only moves values, so none needs a transform.
type units struct {
	// first is the plaintext of slot 0, with its NTT values in the order of the slots.
	first ring.Poly
	// slotAt is the slot whose root each NTT value belongs to.
	slotAt []uint32
}

func (s *Space) newUnits() (*units, error) {
	n, ringQ := s.N(), s.Params.RingQ()
	u := &units{first: ringQ.NewPoly(), slotAt: make([]uint32, n)}
	for slot, at := range placesOfSlots(n) {
		u.slotAt[at] = uint32(slot)
	}
	values, coefficients, poly := make([]uint64, n), make([]uint64, n), ringQ.NewPoly()
	values[0] = 1
	if err := s.Encode(values, 1, 1, coefficients); err != nil {
		return nil, err
	}
	s.Lift(coefficients, poly)
	for i, limb := range poly.Coeffs {
		for at, value := range limb {
			u.first.Coeffs[i][u.slotAt[at]] = value
		}
	}
	return u, nil
}

// Unit writes to out, in the NTT domain, the plaintext that is 1 in one slot and 0 in the others.
func (s *Space) Unit(slot int, out ring.Poly) error {
	u, err := s.units()
	if err != nil {
		return err
	}
	row, own := uint32(s.N()/2), uint32(slot)
	for i, limb := range out.Coeffs {
		first, limb := u.first.Coeffs[i], limb[:len(u.slotAt)]
		for at, other := range u.slotAt {
			limb[at] = first[(other^own)&row|(other-own)&(row-1)]
		}
	}
	return nil
}

package scheme

import "github.com/tuneinsight/lattigo/v6/ring"

// The plaintexts that are 1 in a single slot are automorphisms of each other. In the NTT domain an
// automorphism only moves values, so none but the first needs a transform.
type units struct {
	first ring.Poly
	// elements has, for each slot of the first row, the automorphism that takes slot 0 there.
	elements []uint32
}

func (s *Space) newUnits() (*units, error) {
	n := s.N()
	u := &units{first: s.Params.RingQ().NewPoly(), elements: make([]uint32, n/2)}
	for turns, power := 0, 1; turns < n/2; turns, power = turns+1, power*int(ring.GaloisGen)%(2*n) {
		u.elements[(n/2-turns)%(n/2)] = uint32(power)
	}
	coefficients := make([]uint64, n)
	if err := s.EncodeEntries([]int32{0}, []uint64{1}, coefficients); err != nil {
		return nil, err
	}
	s.Lift(coefficients, u.first)
	return u, nil
}

// PrepareUnits must succeed before Unit is called.
func (s *Space) PrepareUnits() error {
	_, err := s.units()
	return err
}

// Unit writes to out limb j, in the NTT domain, of the plaintext that is 1 in one slot and 0 in the others.
func (s *Space) Unit(slot, j int, out []uint64) {
	u, _ := s.units()
	element := uint64(u.elements[slot%len(u.elements)])
	if slot >= len(u.elements) {
		element = uint64(2*s.N()) - element
	}
	s.Q[j].Automorphism(u.first.Coeffs[j], element, out)
}

package eval

import "tacit.dev/engine/kernel"

const (
	placePeriod = 1 << 24
	digitMask   = 7
)

// Pattern is a plane that follows from where each row lies. It is defined in the Java class Places.
type Pattern struct {
	First uint64 `json:"first"`
	Power uint64 `json:"power"`
	Shift uint8  `json:"shift"`
	Least uint64 `json:"least"`
}

// at is the value for a place, modulo t < 2^32.
func (p Pattern) at(place, t uint64) uint64 {
	if p.Least > 0 {
		if place>>p.Shift&digitMask >= p.Least {
			return 1
		}
		return 0
	}
	result, square := uint64(1), (1+place%placePeriod)%t
	for rest := p.Power; rest > 0; rest >>= 1 {
		if rest&1 == 1 {
			result = result * square % t
		}
		square = square * square % t
	}
	return result
}

// patternPlane returns the pattern as a ciphertext without noise or secrecy, of which it needs none.
func (r *Run) patternPlane(level int, pattern Pattern) (value, error) {
	s := r.circuit.Space
	work := s.Scratch(1)
	defer s.Recycle(work)
	slots, coefficients := work.Coeffs[0], work.Coeffs[1]
	for slot := range slots {
		slots[slot] = pattern.at(pattern.First+uint64(slot), s.T)
	}
	if err := s.Encode(slots, 1, 1, coefficients); err != nil {
		return nil, err
	}
	out := r.zero(level)
	s.Lift(coefficients, out[0])
	for i, limb := range out[0].Coeffs {
		s.Q[i].Weigh(limb, kernel.Times(s.OverT(i), limb))
	}
	return out, nil
}

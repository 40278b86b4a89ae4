package cpu

import (
	"tacit.dev/engine/backend"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/kernel"
)

func (e *evaluator) plane(level int, planes backend.Planes, operand int) (ciphertext, error) {
	if planes.IsPattern(operand) {
		return e.patternPlane(level, planes, operand)
	}
	out := e.scratch(level)
	err := planes.Read(operand, level, func(tag uint64, data []byte) error {
		return codec.ReadPlane(e.space, e.keys.ID, tag, data, codec.Pair(out))
	})
	if err != nil {
		e.recycle(out)
		return nil, err
	}
	return out, nil
}

// patternPlane returns the pattern as a ciphertext without noise or secrecy, of which it needs none.
func (e *evaluator) patternPlane(level int, planes backend.Planes, operand int) (ciphertext, error) {
	s := e.space
	work := s.Scratch(1)
	defer s.Recycle(work)
	slots, coefficients := work.Coeffs[0], work.Coeffs[1]
	planes.FillPattern(operand, slots)
	if err := s.Encode(slots, 1, 1, coefficients); err != nil {
		return nil, err
	}
	out := e.zero(level)
	s.Lift(coefficients, out[0])
	for i, limb := range out[0].Coeffs {
		s.Q[i].Weigh(limb, kernel.Times(s.OverT(i), limb))
	}
	return out, nil
}

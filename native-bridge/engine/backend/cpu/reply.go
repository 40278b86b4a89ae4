package cpu

import (
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

func (e *evaluator) Reply(port circuit.Port, v backend.Value) ([]byte, error) {
	out := e.copyOutput(port, v)
	defer e.recycle(out)
	toCoefficients(e.space, out)
	return e.writeReply(port, out), nil
}

func (e *evaluator) SealedReply(port circuit.Port, v backend.Value, seal backend.Seal) ([]byte, error) {
	out := e.copyOutput(port, v)
	defer e.recycle(out)
	if err := e.seal(port, seal, out); err != nil {
		return nil, err
	}
	return e.writeReply(port, out), nil
}

// copyOutput leaves v as it is, since two ports may name one node.
func (e *evaluator) copyOutput(port circuit.Port, v backend.Value) ciphertext {
	out := e.zero(e.circuit.Nodes[port.Node].Level)
	for k, poly := range unwrap(v) {
		out[k].Copy(poly)
	}
	return out
}

// writeReply spoils coefficients, and writes them at the first prime alone, which shrinks them.
func (e *evaluator) writeReply(port circuit.Port, coefficients ciphertext) []byte {
	s, node := e.space, &e.circuit.Nodes[port.Node]
	scale := node.Scale
	for level := node.Level; level > 0; level-- {
		for _, poly := range coefficients {
			divideCoefficients(s, level, poly)
		}
		scale = s.Mul(scale, s.Inverse(s.Q[level].Modulus))
	}
	return codec.WriteReply(s, e.keys.ID, port.Parts, scale, codec.Pair(coefficients))
}

func toCoefficients(s *scheme.Space, v ciphertext) {
	for _, poly := range v {
		for j, limb := range poly.Coeffs {
			s.Q[j].Inverse(limb, 1, limb)
		}
	}
}

// divideCoefficients leaves in the limbs below level the quotient by that level's prime, rounded.
func divideCoefficients(s *scheme.Space, level int, poly ring.Poly) {
	last := s.Q[level].Centre(poly.Coeffs[level])
	for j, limb := range poly.Coeffs[:level] {
		inverse := s.Over(level, j)
		s.Q[j].Weigh(limb, kernel.Times(inverse, limb), last.With(s.Q[j].Minus(inverse)))
	}
}

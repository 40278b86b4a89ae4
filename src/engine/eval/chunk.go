package eval

import (
	"errors"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/guard"
)

// Entries lists the non-zero slots of a chunk's operands. Entries of one slot add up.
type Entries struct {
	// Entries Starts[i] up to Starts[i+1] belong to operand i.
	Starts, Slots []int32
	Values        []uint64
}

// Chunk is the operands of one pass over a circuit. It is immutable.
type Chunk struct {
	circuit *circuit.Circuit
	entries Entries
	encoded []ring.Poly
	planes  []StoredPlane
}

// NewChunk returns a chunk that encodes each operand whenever it is used, and so stays small.
func NewChunk(c *circuit.Circuit, e Entries) (*Chunk, error) {
	valid := !c.Stored && len(e.Starts) == c.Operands+1 && e.Starts[0] == 0 &&
		int(e.Starts[c.Operands]) == len(e.Slots) && len(e.Slots) == len(e.Values)
	for i := 0; valid && i < c.Operands; i++ {
		valid = e.Starts[i] <= e.Starts[i+1]
	}
	for i := 0; valid && i < len(e.Slots); i++ {
		valid = e.Slots[i] >= 0 && int(e.Slots[i]) < c.Space.N() && e.Values[i] < c.Modulus
	}
	if !valid {
		return nil, errors.New("the chunk does not fit its circuit")
	}
	return &Chunk{circuit: c, entries: e}, nil
}

// Encoded returns the chunk with every operand encoded ahead of use.
func (k *Chunk) Encoded() (*Chunk, error) {
	encoded := make([]ring.Poly, k.circuit.Operands)
	err := guard.Each(len(encoded), func(operand int) (err error) {
		if !k.isZero(operand) {
			encoded[operand], err = k.encode(operand)
		}
		return err
	})
	return &Chunk{circuit: k.circuit, entries: Entries{Starts: k.entries.Starts}, encoded: encoded}, err
}

func (k *Chunk) isZero(operand int) bool {
	return k.entries.Starts[operand] == k.entries.Starts[operand+1] || k.circuit.OperandLevels[operand] < 0
}

// use calls work with a non-zero operand in the NTT domain.
func (k *Chunk) use(operand int, work func(ring.Poly)) error {
	if k.encoded != nil {
		work(k.encoded[operand])
		return nil
	}
	poly, err := k.encode(operand)
	if err == nil {
		work(poly)
		k.circuit.Space.Recycle(poly)
	}
	return err
}

func (k *Chunk) encode(operand int) (ring.Poly, error) {
	s := k.circuit.Space
	slots, coefficients := s.Zero(0), s.Scratch(0)
	defer s.Recycle(slots, coefficients)
	for i := k.entries.Starts[operand]; i < k.entries.Starts[operand+1]; i++ {
		slot := &slots.Coeffs[0][k.entries.Slots[i]]
		*slot = ring.CRed(*slot+k.entries.Values[i], s.T)
	}
	if err := s.Encode(slots.Coeffs[0], 1, 1, coefficients.Coeffs[0]); err != nil {
		return ring.Poly{}, err
	}
	poly := s.Scratch(k.circuit.OperandLevels[operand])
	s.Lift(coefficients.Coeffs[0], poly)
	s.At(poly.Level()).NTT(poly, poly)
	return poly, nil
}

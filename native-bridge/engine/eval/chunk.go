package eval

import (
	"errors"
	"sync"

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

// Chunk is the operands of one pass over a circuit. It is immutable until it is closed.
type Chunk struct {
	circuit *circuit.Circuit
	entries Entries
	encoded []ring.Poly
	// Readers hold this, so that no polynomial is recycled under them.
	lock   sync.RWMutex
	closed bool
	planes []StoredPlane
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

// Close returns the chunk's memory to the pool, where the next chunk finds it.
func (k *Chunk) Close() {
	k.lock.Lock()
	defer k.lock.Unlock()
	k.circuit.Space.Recycle(k.encoded...)
	k.encoded, k.closed = nil, true
}

func (k *Chunk) isZero(operand int) bool {
	return k.entries.Starts[operand] == k.entries.Starts[operand+1] || k.circuit.OperandLevels[operand] < 0
}

// atOnce is how many operands to use together: few, if they must be encoded first.
func (k *Chunk) atOnce() int {
	if k.entries.Slots == nil {
		return 64
	}
	return 4
}

// use calls work with non-zero operands in the NTT domain.
func (k *Chunk) use(operands []int, work func([]ring.Poly)) (err error) {
	k.lock.RLock()
	defer k.lock.RUnlock()
	if k.closed {
		return errors.New("the chunk is closed")
	}
	polys := make([]ring.Poly, len(operands))
	if k.encoded == nil {
		defer k.circuit.Space.Recycle(polys...)
	}
	for i, operand := range operands {
		if k.encoded != nil {
			polys[i] = k.encoded[operand]
		} else if polys[i], err = k.encode(operand); err != nil {
			return err
		}
	}
	work(polys)
	return nil
}

func (k *Chunk) encode(operand int) (ring.Poly, error) {
	s := k.circuit.Space
	poly := s.Scratch(k.circuit.OperandLevels[operand])
	if first := k.entries.Starts[operand]; k.entries.Starts[operand+1] == first+1 && k.entries.Values[first] == 1 {
		return poly, s.Unit(int(k.entries.Slots[first]), poly)
	}
	slots, coefficients := s.Zero(0), s.Scratch(0)
	defer s.Recycle(slots, coefficients)
	for i := k.entries.Starts[operand]; i < k.entries.Starts[operand+1]; i++ {
		slot := &slots.Coeffs[0][k.entries.Slots[i]]
		*slot = ring.CRed(*slot+k.entries.Values[i], s.T)
	}
	if err := s.Encode(slots.Coeffs[0], 1, 1, coefficients.Coeffs[0]); err != nil {
		return ring.Poly{}, err
	}
	s.Lift(coefficients.Coeffs[0], poly)
	return poly, nil
}

package cpu

import (
	"errors"
	"sync"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/guard"
)

var errClosed = errors.New("the chunk is closed")

// plainOperands is a chunk's plaintext operands, as a dot product needs them.
type plainOperands interface {
	isZero(operand int) bool
	// atOnce is how many operands to use together.
	atOnce() int
	// use lends to work operands that are not zero, in the NTT domain.
	use(operands []int, work func([]ring.Poly)) error
}

func plainOperandsOf(chunk backend.Chunk) plainOperands {
	if encoded, ok := chunk.(*encodedChunk); ok {
		return encoded
	}
	return unencodedChunk{chunk.(backend.Plaintexts)}
}

// unencodedChunk encodes an operand each time it is used.
type unencodedChunk struct{ backend.Plaintexts }

func (k unencodedChunk) isZero(operand int) bool {
	slots, _ := k.Entries(operand)
	return len(slots) == 0 || k.Circuit().OperandLevels[operand] < 0
}

// atOnce is few, since each takes a polynomial of its own.
func (unencodedChunk) atOnce() int { return 4 }

func (k unencodedChunk) use(operands []int, work func([]ring.Poly)) (err error) {
	polys := make([]ring.Poly, len(operands))
	defer k.Circuit().Space.Recycle(polys...)
	for i, operand := range operands {
		if polys[i], err = k.encode(operand); err != nil {
			return err
		}
	}
	work(polys)
	return nil
}

func (k unencodedChunk) encode(operand int) (ring.Poly, error) {
	s := k.Circuit().Space
	poly := s.Scratch(k.Circuit().OperandLevels[operand])
	slots, values := k.Entries(operand)
	if len(slots) == 1 && values[0] == 1 {
		return poly, s.Unit(int(slots[0]), poly)
	}
	dense, coefficients := s.Zero(0), s.Scratch(0)
	defer s.Recycle(dense, coefficients)
	for i, slot := range slots {
		sum := &dense.Coeffs[0][slot]
		*sum = ring.CRed(*sum+values[i], s.T)
	}
	if err := s.Encode(dense.Coeffs[0], 1, 1, coefficients.Coeffs[0]); err != nil {
		return ring.Poly{}, err
	}
	s.Lift(coefficients.Coeffs[0], poly)
	return poly, nil
}

type encodedChunk struct {
	circuit *circuit.Circuit
	zero    []bool
	// Readers hold this, so that no polynomial is recycled under them.
	lock sync.RWMutex
	// polys is nil once the chunk is closed.
	polys []ring.Poly
}

// Encode takes a polynomial for each operand that is not zero.
func (Backend) Encode(plaintexts backend.Plaintexts) (backend.EncodedChunk, error) {
	c, unencoded := plaintexts.Circuit(), unencodedChunk{plaintexts}
	k := &encodedChunk{circuit: c, zero: make([]bool, c.Operands), polys: make([]ring.Poly, c.Operands)}
	err := guard.Each(c.Operands, func(operand int) (err error) {
		if k.zero[operand] = unencoded.isZero(operand); !k.zero[operand] {
			k.polys[operand], err = unencoded.encode(operand)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return k, nil
}

func (k *encodedChunk) Circuit() *circuit.Circuit { return k.circuit }

// Close returns the chunk's memory to the pool, where the next chunk finds it.
func (k *encodedChunk) Close() {
	k.lock.Lock()
	defer k.lock.Unlock()
	k.circuit.Space.Recycle(k.polys...)
	k.polys = nil
}

func (k *encodedChunk) isZero(operand int) bool { return k.zero[operand] }

func (*encodedChunk) atOnce() int { return 64 }

func (k *encodedChunk) use(operands []int, work func([]ring.Poly)) error {
	k.lock.RLock()
	defer k.lock.RUnlock()
	if k.polys == nil {
		return errClosed
	}
	polys := make([]ring.Poly, len(operands))
	for i, operand := range operands {
		polys[i] = k.polys[operand]
	}
	work(polys)
	return nil
}

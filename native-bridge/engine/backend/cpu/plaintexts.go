package cpu

import (
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/guard"
)

// encodedChunk is a chunk's plaintext operands, of which any number are in the NTT domain already.
type encodedChunk struct {
	circuit *circuit.Circuit
	// entries has the operands that polys lacks, and is nil if there are none.
	entries backend.Plaintexts
	polys   []ring.Poly
}

func plainOperandsOf(chunk backend.Chunk) *encodedChunk {
	if encoded, ok := chunk.(*encodedChunk); ok {
		return encoded
	}
	return &encodedChunk{circuit: chunk.Circuit(), entries: chunk.(backend.Plaintexts)}
}

// Encode takes a polynomial for each operand that is not zero, from the first on.
func (Backend) Encode(plaintexts backend.Plaintexts, bytes int64) (backend.EncodedChunk, error) {
	c := plaintexts.Circuit()
	k := &encodedChunk{circuit: c, polys: make([]ring.Poly, c.Operands)}
	var operands []int
	for operand, level := range c.OperandLevels {
		if isZero(plaintexts, operand) {
			continue
		}
		if bytes -= limbBytes(c, level); bytes < 0 {
			k.entries = plaintexts
			break
		}
		operands = append(operands, operand)
	}
	err := guard.Each(len(operands), func(i int) (err error) {
		k.polys[operands[i]], err = encode(plaintexts, operands[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return k, nil
}

func limbBytes(c *circuit.Circuit, level int) int64 { return int64(8 * (level + 1) * c.Space.N()) }

func isZero(plaintexts backend.Plaintexts, operand int) bool {
	slots, _ := plaintexts.Entries(operand)
	return len(slots) == 0 || plaintexts.Circuit().OperandLevels[operand] < 0
}

func encode(plaintexts backend.Plaintexts, operand int) (ring.Poly, error) {
	f := unkeptFactor(plaintexts, operand)
	defer func() { f.space.Recycle(f.coefficients) }()
	if err := f.prepare(); err != nil {
		return ring.Poly{}, err
	}
	poly := f.space.Scratch(plaintexts.Circuit().OperandLevels[operand])
	for j, limb := range poly.Coeffs {
		f.transform(j, limb)
	}
	return poly, nil
}

func (k *encodedChunk) Circuit() *circuit.Circuit { return k.circuit }

// Close leaves the memory to the garbage collector. In the pool, that of a large cube would wait
// there while the next cube, on another ring, took as much again.
func (k *encodedChunk) Close() {}

func (k *encodedChunk) has(operand int) bool { return k.polys != nil && k.polys[operand].Coeffs != nil }

// factor is nil for zero.
func (k *encodedChunk) factor(operand int) *factor {
	switch {
	case k.has(operand):
		return &factor{poly: k.polys[operand]}
	case k.isZero(operand):
		return nil
	default:
		return unkeptFactor(k.entries, operand)
	}
}

func (k *encodedChunk) isZero(operand int) bool {
	return !k.has(operand) && (k.entries == nil || isZero(k.entries, operand))
}

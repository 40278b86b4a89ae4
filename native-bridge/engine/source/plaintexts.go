// Package source supplies the operands of chunks: planes from files, and plaintexts from memory.
// It does no arithmetic on ciphertexts.
package source

import (
	"errors"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
)

var errMisfit = errors.New("the chunk does not fit its circuit")

// Entries lists the non-zero slots of a chunk's operands. Entries of one slot add up.
type Entries struct {
	// Entries Starts[i] up to Starts[i+1] belong to operand i.
	Starts, Slots []int32
	Values        []uint64
}

type sparsePlaintexts struct {
	circuit *circuit.Circuit
	entries Entries
}

// NewPlaintexts returns a chunk that stays small, since an operand is encoded each time it is used.
func NewPlaintexts(c *circuit.Circuit, e Entries) (backend.Plaintexts, error) {
	valid := !c.Stored && len(e.Starts) == c.Operands+1 && e.Starts[0] == 0 &&
		int(e.Starts[c.Operands]) == len(e.Slots) && len(e.Slots) == len(e.Values)
	for i := 0; valid && i < c.Operands; i++ {
		valid = e.Starts[i] <= e.Starts[i+1]
	}
	for i := 0; valid && i < len(e.Slots); i++ {
		valid = e.Slots[i] >= 0 && int(e.Slots[i]) < c.Space.N() && e.Values[i] < c.Modulus
	}
	if !valid {
		return nil, errMisfit
	}
	return &sparsePlaintexts{c, e}, nil
}

func (p *sparsePlaintexts) Circuit() *circuit.Circuit { return p.circuit }

func (p *sparsePlaintexts) Entries(operand int) (slots []int32, values []uint64) {
	first, end := p.entries.Starts[operand], p.entries.Starts[operand+1]
	return p.entries.Slots[first:end], p.entries.Values[first:end]
}

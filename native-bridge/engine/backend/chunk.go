package backend

import "tacit.dev/engine/circuit"

// Chunk is the operands of one pass over a circuit: Planes, Plaintexts or an EncodedChunk. It does
// not change, so runs may share it.
type Chunk interface {
	// Circuit is the one that the operands were checked against.
	Circuit() *circuit.Circuit
}

// Planes is a chunk of an encrypted table. It hands out planes as they are stored, so that a back
// end unpacks them where it computes.
type Planes interface {
	Chunk
	// IsPattern reports whether a plane is public and computed, and so has nothing to read.
	IsPattern(operand int) bool
	// FillPattern writes the value of each slot of such a plane.
	FillPattern(operand int, slots []uint64)
	// Prefetch says that a Read will follow, and does not wait.
	Prefetch(operand, level int)
	// Read lends to unpack a plane's bytes as far as that level, with the tag that they must carry.
	// An error of unpack means that the plane is damaged, and completes "the plane ...".
	Read(operand, level int, unpack func(tag uint64, data []byte) error) error
}

// Plaintexts is a chunk of a public table.
type Plaintexts interface {
	Chunk
	// Entries lists the slots of an operand that are not zero. Entries of one slot add up.
	Entries(operand int) (slots []int32, values []uint64)
}

// EncodedChunk is Plaintexts in the form that one back end multiplies by.
type EncodedChunk interface {
	Chunk
	// Close lets go of what the garbage collector would not free. No run may be using it.
	Close()
}

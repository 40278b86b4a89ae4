package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"
)

// observer is a server that knows the integers of some ciphertexts, and no key. It keeps them in
// echelon form, each as a row of c1 modulo the first prime followed by its integer.
type observer struct {
	field  *ring.SubRing
	rows   [][]uint64
	pivots []int
}

// eliminate subtracts known rows, and returns the first place where c1 is left non-zero, or -1.
func (o *observer) eliminate(ciphertext *rlwe.Ciphertext, value uint64) (row []uint64, pivot int) {
	q := o.field.Modulus
	row = append(slices.Clone(ciphertext.Value[1].Coeffs[0]), value)
	for i, known := range o.rows {
		factor := q - row[o.pivots[i]]
		for j := range row {
			row[j] = (row[j] + ring.BRed(factor, known[j], q, o.field.BRedConstant)) % q
		}
	}
	return row, slices.IndexFunc(row[:o.field.N], func(c uint64) bool { return c != 0 })
}

func (o *observer) learn(ciphertext *rlwe.Ciphertext, value uint64) {
	row, pivot := o.eliminate(ciphertext, value)
	if pivot < 0 {
		return
	}
	q := o.field.Modulus
	inverse := ring.ModExp(row[pivot], q-2, q)
	for j := range row {
		row[j] = ring.BRed(row[j], inverse, q, o.field.BRedConstant)
	}
	o.rows, o.pivots = append(o.rows, row), append(o.pivots, pivot)
}

// read succeeds if the ciphertext is a combination of known ones. Its integer is then the same
// combination of theirs.
func (o *observer) read(ciphertext *rlwe.Ciphertext) (value uint64, related bool) {
	row, pivot := o.eliminate(ciphertext, 0)
	return (o.field.Modulus - row[o.field.N]) % o.field.Modulus, pivot < 0
}

// Every ASEnc ciphertext is a sum of pool entries, so all lie in a space of as many dimensions as
// the pool has entries. Once known ciphertexts span it, linear algebra reads all the others.
func TestASEncCiphertextsAreReadWithoutTheKey(t *testing.T) {
	const digits, unknown = 8, 16
	const known = 2 * copies * digits
	s, random := must(smallRing().stock()), rand.New(rand.NewPCG(1, 0))
	readable := func(encrypt func(uint64, *rlwe.Ciphertext) error) (count int) {
		server, out := observer{field: s.params.RingQ().SubRings[0]}, s.newCiphertext()
		for i, value := range draw(random, known+unknown, 1<<digits) {
			if err := encrypt(value, out); err != nil || must(s.decrypt(out, 1))[0] != value {
				t.Fatalf("%d was not encrypted: %v", value, err)
			}
			if i < known {
				server.learn(out, value)
			} else if got, related := server.read(out); related && got == value {
				count++
			}
		}
		return count
	}
	if count := readable(must(newRadixPool(s, digits, random)).encrypt); count != unknown {
		t.Errorf("only %d of %d ASEnc ciphertexts were read", count, unknown)
	}
	if count := readable(func(value uint64, out *rlwe.Ciphertext) error { return s.encrypt([]uint64{value}, out) }); count != 0 {
		t.Errorf("%d fresh ciphertexts were read", count)
	}
}

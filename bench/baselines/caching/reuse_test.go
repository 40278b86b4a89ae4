package caching

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/baselines/internal/fixture"
	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/timing"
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

// A Rache or ASEnc ciphertext is a sum of pool entries, so all lie in a space of as many dimensions as
// the pool has entries. Once known ciphertexts span it, linear algebra reads all the others. FSEnc
// never reuses an entry.
func TestAReusedPoolIsReadWithoutTheKey(t *testing.T) {
	const bits, unknown = 8, 16
	const known = 2 * copies * bits
	key := fixture.InsecureKey(8, 1, 65537)
	for _, c := range []struct {
		name      string
		newScheme func(*stock.Key, int) Scheme
		readable  int
	}{{"Rache", NewRache, unknown}, {"ASEnc", NewASEnc, unknown}, {"FSEnc", NewFSEnc, 0}} {
		server, scheme, out, count := observer{field: key.Params.RingQ().SubRings[0]}, c.newScheme(key, bits), key.NewCiphertext(), 0
		for i, value := range append(timing.Draw(rand.New(rand.NewPCG(1, 0)), known+unknown-2, 1<<bits), 0, 1<<bits-1) {
			scheme.refill()
			if scheme.encrypt(value, out); key.Decrypt(out)[0] != value {
				t.Fatalf("%s did not encrypt %d", c.name, value)
			}
			if i < known {
				server.learn(out, value)
			} else if got, related := server.read(out); related && got == value {
				count++
			}
		}
		if count != c.readable {
			t.Errorf("%d of %d %s ciphertexts were read", count, unknown, c.name)
		}
	}
}

package caching

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/baselines/stock"
)

// decimal is the radix that the paper names for fractions. It names none for integers.
const decimal = 10

// fsEnc is the integer half of Algorithm 2; the other half needs CKKS. The listing reuses the second
// entry of each digit, which would be as insecure as ASEnc. This follows the text and the proof,
// where each entry is used once.
type fsEnc struct {
	base
	digits int
	// pool holds unused encryptions of each digit.
	pool [decimal][]*rlwe.Ciphertext
}

// NewFSEnc is secure, but an integer uses up two fresh encryptions for each digit, and one more.
func NewFSEnc(key *stock.Key, bits int) Scheme {
	f := &fsEnc{base: newBase(key)}
	for rest := uint64(1)<<bits - 1; rest > 0; rest /= decimal {
		f.digits++
	}
	return f
}

// refill stocks enough of each digit for one integer to take nothing else.
func (f *fsEnc) refill() {
	for digit := range f.pool {
		for len(f.pool[digit]) <= 2*f.digits {
			f.pool[digit] = append(f.pool[digit], f.fresh(uint64(digit)))
		}
	}
}

func (f *fsEnc) take(digit int) *rlwe.Ciphertext {
	last := len(f.pool[digit]) - 1
	entry := f.pool[digit][last]
	f.pool[digit] = f.pool[digit][:last]
	return entry
}

func (f *fsEnc) encrypt(value uint64, out *rlwe.Ciphertext) {
	out.Copy(f.take(0))
	power := uint64(1)
	for range f.digits {
		digit, salt := int(value/power%decimal), f.random.IntN(decimal)
		term := f.take(salt)
		if digit >= salt {
			f.add(f.take(digit-salt), term)
		} else {
			f.subtract(f.take(salt-digit), term)
		}
		stock.Check(f.evaluator.MulThenAdd(term, power, out))
		power *= decimal
	}
}

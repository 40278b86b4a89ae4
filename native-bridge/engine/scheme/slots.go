package scheme

import (
	"errors"
	"fmt"
	"math/bits"
	"sync"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/kernel"
)

// One plaintext can pack several parts. A vector whose two rows each repeat every N/(2k) slots is
// a polynomial in X^k, so k such vectors fit side by side as the sum of X^i times part i. Each is
// encoded in the ring of degree N/k, whose slots are one period of the rows.

// minSubring is the smallest degree that Lattigo transforms. A smaller part repeats to fill it.
const minSubring = 16

type subring struct {
	*kernel.Prime
	places []uint32
}

// placesOfSlots says where the NTT of a ring of degree n leaves the value of each slot.
func placesOfSlots(n int) []uint32 {
	places := make([]uint32, n)
	for slot, power := 0, 1; slot < n/2; slot, power = slot+1, power*int(ring.GaloisGen)%(2*n) {
		at := uint32(bits.Reverse(uint(power/2)) >> bits.LeadingZeros(uint(n-1)))
		places[slot], places[n/2+slot] = at, uint32(n-1)-at
	}
	return places
}

func (s *Space) subring(parts int) (subring, error) {
	degree := max(s.N()/parts, minSubring)
	build, _ := s.subrings.LoadOrStore(degree, sync.OnceValues(func() (subring, error) {
		if parts == 1 {
			return subring{s.plain, placesOfSlots(degree)}, nil
		}
		small, err := ring.NewRing(degree, []uint64{s.T})
		if err != nil {
			return subring{}, err
		}
		primes, err := kernel.Install(small)
		if err != nil {
			return subring{}, err
		}
		return subring{primes[0], placesOfSlots(degree)}, nil
	}))
	return build.(func() (subring, error))()
}

// CheckParts reports whether a plaintext can pack that many parts.
func (s *Space) CheckParts(parts int) error {
	if parts < 1 || parts > s.N()/2 || parts&(parts-1) != 0 {
		return fmt.Errorf("a plaintext cannot hold %d parts", parts)
	}
	return nil
}

// Encode writes to out the coefficients, modulo T, of scale times the packed parts. The N values
// are the parts in turn, each as one period of its first row and then of its second.
func (s *Space) Encode(values []uint64, parts int, scale uint64, out []uint64) error {
	sub, err := s.subring(parts)
	if err != nil {
		return err
	}
	if !kernel.Below(values, s.T) {
		return errors.New("a value to encode is out of range")
	}
	size, part := s.N()/parts, out
	if parts > 1 {
		part = make([]uint64, sub.N)
		defer clear(part)
	}
	for i := range parts {
		for row, places := range [2][]uint32{sub.places[:sub.N/2], sub.places[sub.N/2:]} {
			period := values[i*size+row*size/2:][:size/2]
			for slot, at := range places {
				part[at] = period[slot&(len(period)-1)]
			}
		}
		sub.Inverse(part, scale, part)
		for j, step := 0, sub.N/size; parts > 1 && j < size; j++ {
			out[j*parts+i] = part[j*step]
		}
	}
	return nil
}

// EncodeEntries is Encode for one part that is zero but in those slots. The values are reduced, and
// those of one slot add up.
func (s *Space) EncodeEntries(slots []int32, values, out []uint64) error {
	whole, err := s.subring(1)
	if err != nil {
		return err
	}
	clear(out)
	for i, slot := range slots {
		sum := &out[whole.places[slot]]
		*sum = ring.CRed(*sum+values[i], s.T)
	}
	whole.Inverse(out, 1, out)
	return nil
}

// Decode undoes Encode.
func (s *Space) Decode(coefficients []uint64, parts int, scale uint64) ([]uint64, error) {
	sub, err := s.subring(parts)
	if err != nil {
		return nil, err
	}
	size, values, part := s.N()/parts, make([]uint64, s.N()), make([]uint64, sub.N)
	for i := range parts {
		clear(part)
		for j, step := 0, sub.N/size; j < size; j++ {
			part[j*step] = coefficients[j*parts+i]
		}
		sub.Forward(part, part)
		for slot := range size / 2 {
			values[i*size+slot], values[i*size+size/2+slot] = part[sub.places[slot]], part[sub.places[sub.N/2+slot]]
		}
	}
	s.plain.Weigh(values, kernel.Times(s.Inverse(scale), values))
	return values, nil
}

// SlotSums returns, for each part, the sum over the integers of its slots.
func (s *Space) SlotSums(coefficients []uint64, parts int, scale uint64) ([]uint64, error) {
	values, err := s.Decode(coefficients, parts, scale)
	if err != nil {
		return nil, err
	}
	sums, size := make([]uint64, parts), s.N()/parts
	for i := range sums {
		for _, slot := range values[i*size:][:size] {
			sums[i] += slot
		}
	}
	return sums, nil
}

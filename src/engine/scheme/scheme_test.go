package scheme_test

import (
	"errors"
	"slices"
	"testing"

	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/scheme"
)

func TestWeakParametersAreRefused(t *testing.T) {
	for name, c := range map[string]struct{ logN, bits, primes int }{
		"a modulus past the limit": {13, 43, 5},
		"a tiny ring":              {10, 30, 2},
		"a prime past 48 bits":     {14, 50, 2},
	} {
		primes := fixture.Primes(c.bits, c.logN, c.primes)
		if _, err := scheme.NewRing(c.logN, primes[1:], primes[:1]); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestPackedPartsDecodeToThemselves(t *testing.T) {
	s := fixture.Space()
	for _, parts := range []int{1, 2, 8, 256} {
		values, coefficients := fixture.Values(uint64(parts), s.N(), s.T), make([]uint64, s.N())
		if err := s.Encode(values, parts, 7, coefficients); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(fixture.Must(s.Decode(coefficients, parts, 7)), values) {
			t.Errorf("%d parts changed", parts)
		}
	}
}

func TestSlotSumsAddWhatDecodeGives(t *testing.T) {
	s := fixture.Space()
	// The constant -7 has t - 1 in every slot, which makes the largest sum.
	largest := make([]uint64, s.N())
	largest[0] = s.T - 7
	// Lattigo has no ring of a degree below 8.
	for parts := 1; parts <= s.N()/8; parts *= 2 {
		for _, coefficients := range [][]uint64{fixture.Values(uint64(parts), s.N(), s.T), largest} {
			want := make([]uint64, parts)
			for i, value := range fixture.Must(s.Decode(coefficients, parts, 7)) {
				want[i/(s.N()/parts)] += value
			}
			if got, err := s.SlotSums(coefficients, parts, 7); err != nil || !slices.Equal(got, want) {
				t.Errorf("the sums of %d parts differ: %v", parts, err)
			}
		}
	}
}

// The expected words are the AES-256 encryption of the zero block under the zero key.
func TestSeedExpansionIsAESCounterMode(t *testing.T) {
	got := make([]uint64, 2)
	scheme.Seed{}.Fill(0, 1<<48, got)
	if want := []uint64{0x40a278c095dc, 0x849214a248ad}; !slices.Equal(got, want) {
		t.Fatalf("got %x", got)
	}
}

func TestAUnitIsTheEncodingOfItsSlotBitForBit(t *testing.T) {
	s := fixture.Space()
	n := s.N()
	for _, slot := range []int{0, 1, 77, n/2 - 1, n / 2, n/2 + 5, n - 1} {
		values, coefficients, want, got := make([]uint64, n), make([]uint64, n), s.Zero(2), s.Zero(2)
		values[slot] = 1
		if err := errors.Join(s.Encode(values, 1, 1, coefficients), s.Unit(slot, got)); err != nil {
			t.Fatal(err)
		}
		s.Lift(coefficients, want)
		s.At(2).NTT(want, want)
		if !want.Equal(&got) {
			t.Errorf("slot %d differs", slot)
		}
	}
}

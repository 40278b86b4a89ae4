package scheme_test

import (
	"errors"
	"math/bits"
	"slices"
	"testing"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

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
	for _, parts := range []int{1, 2, 8, 256, s.N() / 8, s.N() / 2} {
		values, coefficients := fixture.Values(uint64(parts), s.N(), s.T), make([]uint64, s.N())
		if err := s.Encode(values, parts, 7, coefficients); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(fixture.Must(s.Decode(coefficients, parts, 7)), values) {
			t.Errorf("%d parts changed", parts)
		}
	}
}

func TestEncodingIsLattigosOfEachPartRepeated(t *testing.T) {
	s := fixture.Space()
	n, encoder := s.N(), bgv.NewEncoder(s.BGV)
	for parts := 1; parts <= n/2; parts *= 4 {
		values, got, size := fixture.Values(uint64(parts), n, s.T), make([]uint64, n), n/parts
		if err := s.Encode(values, parts, 7, got); err != nil {
			t.Fatal(err)
		}
		for _, i := range []int{0, parts / 2, parts - 1} {
			part, want := values[i*size:][:size], s.BGV.RingT().NewPoly()
			slots := slices.Concat(slices.Repeat(part[:size/2], parts), slices.Repeat(part[size/2:], parts))
			if err := encoder.EncodeRingT(slots, rlwe.NewScaleModT(7, s.T), want); err != nil {
				t.Fatal(err)
			}
			for j := 0; j < n; j += parts {
				if got[j+i] != want.Coeffs[0][j] {
					t.Fatalf("part %d of %d differs at %d", i, parts, j)
				}
			}
		}
	}
	if s.Encode(slices.Repeat([]uint64{s.T}, n), 1, 1, make([]uint64, n)) == nil {
		t.Error("a value out of range was encoded")
	}
}

func TestSlotSumsAddWhatDecodeGives(t *testing.T) {
	s := fixture.Space()
	// The constant -7 has t - 1 in every slot, which makes the largest sum.
	largest := make([]uint64, s.N())
	largest[0] = s.T - 7
	for parts := 1; parts <= s.N()/2; parts *= 2 {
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

func TestSeedExpansionSkipsRejectedWordsWhereverTheyFall(t *testing.T) {
	for _, bound := range []uint64{65537, 1<<20 - 999, 1<<47 - 1<<36} {
		words, want, got := make([]uint64, 20_000), []uint64{}, make([]uint64, 8192)
		scheme.Seed{1}.Fill(3, 1<<48, words)
		for _, word := range words {
			if word %= 1 << bits.Len64(bound); word < bound {
				want = append(want, word)
			}
		}
		if (scheme.Seed{1}).Fill(3, bound, got); !slices.Equal(got, want[:len(got)]) {
			t.Errorf("the values below %d differ", bound)
		}
	}
}

func TestTernaryIsUniformAndTheSameInEveryLimb(t *testing.T) {
	s := fixture.Space()
	poly, counts := s.Scratch(2), map[int64]int{}
	s.Ternary(poly)
	s.At(2).INTT(poly, poly)
	for at := range s.N() {
		for i, limb := range poly.Coeffs {
			if (limb[at]+1)%s.Q[i].Modulus != (poly.Coeffs[0][at]+1)%s.Q[0].Modulus {
				t.Fatalf("limb %d differs at %d", i, at)
			}
		}
		counts[int64((poly.Coeffs[0][at]+1)%s.Q[0].Modulus)-1]++
	}
	// Ten standard deviations.
	if least := s.N()/3 - 430; len(counts) != 3 || min(counts[-1], counts[0], counts[1]) < least {
		t.Errorf("the coefficients are %v", counts)
	}
	if s.Params.Xs() != (ring.Ternary{P: 2.0 / 3}) {
		t.Errorf("secret keys follow %v", s.Params.Xs())
	}
}

func TestAUnitIsTheEncodingOfItsSlotBitForBit(t *testing.T) {
	s := fixture.Space()
	n := s.N()
	for _, slot := range []int{0, 1, 77, n/2 - 1, n / 2, n/2 + 5, n - 1} {
		values, coefficients, want, got := make([]uint64, n), make([]uint64, n), s.Zero(2), s.Zero(2)
		values[slot] = 1
		if err := errors.Join(s.Encode(values, 1, 1, coefficients), s.PrepareUnits()); err != nil {
			t.Fatal(err)
		}
		for j, limb := range got.Coeffs {
			s.Unit(slot, j, limb)
		}
		s.Lift(coefficients, want)
		if !want.Equal(&got) {
			t.Errorf("slot %d differs", slot)
		}
	}
}

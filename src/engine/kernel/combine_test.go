package kernel_test

import (
	"slices"
	"testing"

	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/kernel"
)

func TestLinearKernelsAgreeWithLattigo(t *testing.T) {
	s := fixture.Space().Params.RingQ().SubRings[0]
	q := s.Modulus
	a, b := fixture.Values(1, s.N, q), fixture.Values(2, s.N, q)
	copy(a, []uint64{0, q - 1, q - 1, 0, q / 2, q/2 + 1})
	copy(b, []uint64{0, q - 1, 0, q - 1})
	constant := func(value uint64) []uint64 { return slices.Repeat([]uint64{value}, s.N) }
	for _, factors := range [][2]uint64{{0, 0}, {1, q - 1}, {q - 1, q - 1}, {a[9], b[9]}} {
		want, got := constant(0), slices.Clone(a)
		s.MulCoeffsBarrettThenAdd(a, constant(factors[0]), want)
		s.MulCoeffsBarrettThenAdd(b, constant(factors[1]), want)
		if kernel.Combine(s, factors[0], got, factors[1], b, got); !slices.Equal(got, want) {
			t.Errorf("Combine differs for %v", factors)
		}
	}
	want, got := [2][]uint64{constant(q - 1), slices.Clone(b)}, [2][]uint64{constant(q - 1), slices.Clone(b)}
	s.MulCoeffsBarrettThenAdd(a, b, want[0])
	s.MulCoeffsBarrettThenAdd(a, a, want[1])
	if kernel.MulAddBoth(s, a, [2][]uint64{b, a}, got); !slices.Equal(got[0], want[0]) || !slices.Equal(got[1], want[1]) {
		t.Error("MulAddBoth differs")
	}
	kernel.WrapAbove(s, a, q/2, 7, got[0])
	for i, value := range a {
		if added := got[0][i] - value; added != map[bool]uint64{true: 7}[value > q/2] {
			t.Fatalf("WrapAbove added %d at %d", added, i)
		}
	}
}

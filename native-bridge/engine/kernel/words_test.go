package kernel_test

import (
	"slices"
	"testing"

	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/kernel"
)

// widestPrime is the most bits that scheme.NewRing allows.
const widestPrime = 48

// packBitByBit is the format's definition: values in turn, each from its lowest bit.
func packBitByBit(values []uint64, width int) []byte {
	out := make([]byte, len(values)*width/8)
	for bit := range len(values) * width {
		out[bit/8] |= byte(values[bit/width]>>(bit%width)&1) << (bit % 8)
	}
	return out
}

func TestLimbsPackAndUnpackAtEveryWidth(t *testing.T) {
	for width := 1; width <= widestPrime; width++ {
		bound := uint64(1) << width
		for _, n := range []int{64, 128, 1024} {
			for _, values := range [][]uint64{fixture.Values(uint64(width), n, bound), slices.Repeat([]uint64{bound - 1, 0}, n/2)} {
				// With no spare capacity, a read past the end panics.
				data, got := slices.Clip(packBitByBit(values, width)), make([]uint64, n)
				// What follows the values must stay as it is.
				rest := slices.Repeat([]byte{0xa5}, 100)
				packed := append(slices.Repeat([]byte{0xff}, len(data)), rest...)
				if kernel.Pack(values, bound, packed); !slices.Equal(packed, slices.Concat(data, rest)) {
					t.Errorf("%d values of %d bits pack wrongly", n, width)
				}
				if !kernel.Unpack(data, bound, got) || !slices.Equal(got, values) {
					t.Errorf("%d values of %d bits unpack wrongly", n, width)
				}
			}
		}
	}
}

func TestUnpackFindsAValueOutOfRangeInAnyPlace(t *testing.T) {
	const n = 128
	for width := 2; width <= widestPrime; width++ {
		bound := uint64(1)<<width - 1
		for place := range n {
			for value, inRange := range map[uint64]bool{bound - 1: true, bound: false} {
				values := make([]uint64, n)
				values[place] = value
				if kernel.Unpack(packBitByBit(values, width), bound, make([]uint64, n)) != inRange {
					t.Fatalf("%d in place %d was misjudged at %d bits", value, place, width)
				}
			}
		}
	}
}

func TestSiftKeepsTheWordsBelowTheBoundInOrder(t *testing.T) {
	for _, bound := range []uint64{2, 3, 65537, 1<<32 - 5, 1 << 32, 1<<47 - 1<<40, 1<<48 - 59} {
		for _, n := range []int{0, 1, 8, 100, 512} {
			words, want := fixture.Values(bound, n, 1<<64-1), []uint64{}
			for _, word := range words {
				if word %= 1 << kernel.Width(bound); word < bound {
					want = append(want, word)
				}
			}
			if kept := kernel.Sift(words, bound); !slices.Equal(words[:kept], want) {
				t.Errorf("%d words below %d differ", n, bound)
			}
		}
	}
}

func TestBelowFindsAValueOutOfRangeInAnyPlace(t *testing.T) {
	for _, n := range []int{5, 24} {
		for place := range n {
			for value, want := range map[uint64]bool{99: true, 100: false, 1 << 63: false, 1<<64 - 1: false} {
				values := make([]uint64, n)
				if values[place] = value; kernel.Below(values, 100) != want {
					t.Errorf("%d in place %d of %d was misjudged", value, place, n)
				}
			}
		}
	}
}

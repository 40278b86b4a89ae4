package codec

import (
	"slices"
	"testing"

	"tacit.dev/engine/internal/fixture"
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
				if !slices.Equal(pack(nil, limb{values, bound}), data) {
					t.Errorf("%d values of %d bits pack wrongly", n, width)
				}
				if !unpack(data, limb{got, bound}) || !slices.Equal(got, values) {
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
				if unpack(packBitByBit(values, width), limb{make([]uint64, n), bound}) != inRange {
					t.Fatalf("%d in place %d was misjudged at %d bits", value, place, width)
				}
			}
		}
	}
}

package kernel

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Values below a bound are packed at the width of bound - 1, in turn, each from its lowest bit. They
// come in multiples of 64, which fill whole words.
const (
	// Group is the fewest values that can be packed.
	Group = 64
	// overreach is how many bytes past their values the vector kernels touch.
	overreach = 64
)

// Width is the bits that a value below bound takes.
func Width(bound uint64) int { return bits.Len64(bound - 1) }

// vectorShare is how many values leave a group over for the kernels to reach into.
func vectorShare(count, width int) int {
	if name == stock || width*Group/8 < overreach {
		return 0
	}
	return max(count-Group, 0)
}

// Below reports whether every value is. The bound is under 2^63.
func Below(values []uint64, bound uint64) bool {
	if name != stock && len(values) > 0 && len(values)%8 == 0 {
		return vectorBelow(values, bound)
	}
	return !slices.ContainsFunc(values, func(value uint64) bool { return value >= bound })
}

// Pack writes values over the start of out.
func Pack(values []uint64, bound uint64, out []byte) {
	width := Width(bound)
	split := vectorShare(len(values), width)
	if split > 0 {
		vectorPack(values[:split], width, out)
	}
	word, used, out := uint64(0), 0, out[split*width/8:]
	for _, value := range values[split:] {
		word |= value << used
		if used += width; used >= 64 {
			binary.LittleEndian.PutUint64(out, word)
			out, used = out[8:], used-64
			word = value >> (width - used)
		}
	}
}

// Unpack undoes Pack, and reports whether every value is below the bound.
func Unpack(data []byte, bound uint64, out []uint64) bool {
	width := Width(bound)
	// Each value is read from the eight bytes that it starts in, and so the last from a padded copy.
	split := max(len(out)-Group, 0)
	var padded [(Group + 1) * 8]byte
	copy(padded[:], data[split*width/8:len(out)*width/8])
	inRange := unpackRun(padded[:], width, out[split:]) < bound
	if vectorShare(len(out), width) > 0 {
		return vectorUnpack(data, width, bound, out[:split]) && inRange
	}
	return unpackRun(data, width, out[:split]) < bound && inRange
}

func unpackRun(data []byte, width int, out []uint64) (largest uint64) {
	mask, bit := uint64(1)<<width-1, uint(0)
	for i := range out {
		value := binary.LittleEndian.Uint64(data[bit>>3:]) >> (bit & 7) & mask
		out[i], largest = value, max(largest, value)
		bit += uint(width)
	}
	return largest
}

// Sift cuts words to the width of the bound, moves those below it to the front, and counts them.
func Sift(words []uint64, bound uint64) (kept int) {
	width := Width(bound)
	if name != stock && len(words) > 0 && len(words)%8 == 0 && vectorCut(words, width, bound) {
		return len(words)
	}
	for _, word := range words {
		word &= 1<<width - 1
		words[kept] = word
		kept += int((word - bound) >> 63)
	}
	return kept
}

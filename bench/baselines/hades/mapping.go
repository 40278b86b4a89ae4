package hades

import (
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/timing"
)

// apply is elementwise mapping (5.1). For each chunk of the values, it looks up the digit at that
// shift in one of the request's mappings.
func (s *server) apply(request *rlwe.Ciphertext, mapping int, values []uint64, shift int) (indicators []*rlwe.Ciphertext) {
	s.caching = s.caching.Plus(timing.Measure(func() { s.cacheRotations(request, mapping) }))
	for chunk := range slices.Chunk(values, s.slots) {
		indicators = append(indicators, s.lookUp(chunk, shift))
	}
	return indicators
}

// cacheRotations cuts a mapping out of the request and repeats it across the slots. Slot i of
// rotation r then holds entry i + r. The paper rotates by one at a time; hoisting gives the same
// rotations in less time and with less noise.
func (s *server) cacheRotations(request *rlwe.Ciphertext, mapping int) {
	size := 1 << s.mappingBits
	for len(s.rotations) < size {
		s.rotations = append(s.rotations, s.zero())
	}
	alone := s.addProduct(request, s.mask(func(slot int) bool { return slot/size == mapping }), s.zero())
	s.rotations[0] = s.SumSlots(alone, size)
	levelQ, levelP := s.Params.MaxLevelQ(), s.Params.MaxLevelP()
	for r := 1; r < size; r++ {
		distance := (r-1)%hoisted + 1
		from := s.rotations[r-distance]
		if distance == 1 {
			s.DecomposeNTT(levelQ, levelP, levelP+1, from.Value[1], from.IsNTT, s.decomposed)
		}
		stock.Check(s.AutomorphismHoisted(levelQ, from, s.decomposed, s.Params.GaloisElement(distance), s.rotations[r]))
	}
}

// lookUp takes each slot from the rotation that holds its entry.
func (s *server) lookUp(chunk []uint64, shift int) *rlwe.Ciphertext {
	served := make([][]int, len(s.rotations))
	for slot, value := range chunk {
		r := (int(value>>shift) - slot) & (len(s.rotations) - 1)
		served[r] = append(served[r], slot)
	}
	sum, mask := s.zero(), make([]uint64, s.slots)
	for r, slots := range served {
		clear(mask)
		for _, slot := range slots {
			mask[slot] = 1
		}
		s.addProduct(s.rotations[r], s.encode(mask), sum)
	}
	return sum
}

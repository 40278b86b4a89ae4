package hades

import (
	"math"
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/baselines/stock"
)

// Reduction adds up the slots of many ciphertexts into one (5.2). Each merging step halves the
// ciphertexts that are left to add up one by one, and costs the noise of a product.
type Reduction struct {
	Name  string
	steps int
}

// The hybrid has the four steps that the paper finds best (7.3).
var (
	Simple    = Reduction{"simple", 0}
	Optimized = Reduction{"optimized", math.MaxInt}
	Hybrid    = Reduction{"hybrid", 4}
)

// reduce puts the sum of ciphertext i in slot i.
func (s *server) reduce(ciphertexts []*rlwe.Ciphertext, steps int) *rlwe.Ciphertext {
	width := 1
	for ; steps > 0 && len(ciphertexts) > 1; steps-- {
		ciphertexts = s.merge(ciphertexts, width)
		width *= 2
	}
	if len(ciphertexts) == 1 {
		return s.SumSlots(ciphertexts[0], width)
	}
	reply := s.zero()
	for i, ciphertext := range ciphertexts {
		s.addProduct(s.SumSlots(ciphertext, width), s.mask(func(slot int) bool { return slot/width == i }), reply)
	}
	return reply
}

// merge takes ciphertexts that each interleave the terms of that many sums. It folds each onto half
// its slots, and interleaves them in pairs.
func (s *server) merge(ciphertexts []*rlwe.Ciphertext, width int) (merged []*rlwe.Ciphertext) {
	first := *s.mask(func(slot int) bool { return slot&width == 0 }).CopyNew()
	second := s.mask(func(slot int) bool { return slot&width != 0 })
	folded := s.zero()
	fold := func(a *rlwe.Ciphertext) *rlwe.Ciphertext {
		stock.Check(s.RotateColumns(a, width, folded))
		stock.Check(s.Add(folded, a, folded))
		return folded
	}
	for pair := range slices.Chunk(ciphertexts, 2) {
		both := s.addProduct(fold(pair[0]), first, s.zero())
		if len(pair) == 2 {
			s.addProduct(fold(pair[1]), second, both)
		}
		merged = append(merged, both)
	}
	return merged
}

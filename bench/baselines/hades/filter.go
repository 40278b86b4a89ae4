package hades

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/tpch"
)

// mappingsOf is the analyst's request. A bound has a mapping for its lowest digit, and for each
// higher one a mapping of the digits that decide for it and one of the digit that ties (4.3).
func mappingsOf(bounds []tpch.Bound, mappingBits int) (request []uint64) {
	size := uint64(1) << mappingBits
	add := func(matches func(digit uint64) bool) {
		for digit := range size {
			if request = append(request, 0); matches(digit) {
				request[len(request)-1] = 1
			}
		}
	}
	for _, bound := range bounds {
		add(func(digit uint64) bool { return bound.Relation.Holds(digit, bound.Constant%size) })
		for shift := mappingBits; shift < bound.Bits; shift += mappingBits {
			constant := bound.Constant >> shift % size
			add(func(digit uint64) bool { return digit != constant && bound.Relation.Holds(digit, constant) })
			add(func(digit uint64) bool { return digit == constant })
		}
	}
	return request
}

// filter is the Boolean circuit (4.1.3), with an indicator for each chunk. It takes the mappings in
// the order of mappingsOf, and reads no constant.
func (s *server) filter(request *rlwe.Ciphertext, bounds []tpch.Bound) []*rlwe.Ciphertext {
	mapping := 0
	next := func(values []uint64, shift int) []*rlwe.Ciphertext {
		mapping++
		return s.apply(request, mapping-1, values, shift)
	}
	var byBound [][]*rlwe.Ciphertext
	for _, bound := range bounds {
		within := next(bound.Values, 0)
		for shift := s.mappingBits; shift < bound.Bits; shift += s.mappingBits {
			decides, ties := next(bound.Values, shift), next(bound.Values, shift)
			for chunk := range within {
				// The two cases exclude each other, so OR is a sum.
				within[chunk] = s.and(ties[chunk], within[chunk])
				stock.Check(s.Add(within[chunk], decides[chunk], within[chunk]))
			}
		}
		byBound = append(byBound, within)
	}
	indicators := make([]*rlwe.Ciphertext, len(byBound[0]))
	for chunk := range indicators {
		var factors []*rlwe.Ciphertext
		for _, within := range byBound {
			factors = append(factors, within[chunk])
		}
		indicators[chunk] = stock.Tree(factors, s.and)
	}
	return indicators
}

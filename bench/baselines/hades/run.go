// Package hades runs private aggregations on public data as the HADES paper does: homomorphic work
// on every row, in BFV, with no change of level. Section numbers are the paper's.
package hades

import (
	"fmt"
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/timing"
	"tacit.dev/baselines/tpch"
)

// Ring has the paper's degree, its 17 bits a slot and about its noise budget, in the fewest primes
// that Lattigo allows. Its t is the first above 2^17 that gives slots.
var Ring = bgv.ParametersLiteral{LogN: 14, LogQ: slices.Repeat([]int{60}, 6), LogP: []int{60}, PlaintextModulus: 163841}

// MappingBits is the paper's choice (4.2).
const MappingBits = 8

// Run answers the query once with each reduction. The stages before the reduction run once, and
// count towards every result. Only the server's work is timed.
func Run(key *stock.Key, mappingBits int, query tpch.Query, reductions []Reduction) ([]tpch.Result, error) {
	s := newServer(key, mappingBits)
	chunks, limbs := (query.Rows()+s.slots-1)/s.slots, limbsOf(query, s.slots)
	if len(limbs) == 0 || len(limbs) > s.slots/2 {
		return nil, fmt.Errorf("a reply holds from 1 to %d partial sums, not %d", s.slots/2, len(limbs))
	}
	request := s.zero()
	key.EncryptTo(mappingsOf(query.Bounds, mappingBits), request)

	var products []*rlwe.Ciphertext
	shared := timing.Measure(func() { products = s.weigh(query, s.filter(request, query.Bounds), limbs) })
	var results []tpch.Result
	for _, reduction := range reductions {
		var reply *rlwe.Ciphertext
		spent := timing.Measure(func() { reply = s.reduce(products, reduction.steps) })
		answer, err := query.Check(recompose(query, limbs, key.Decrypt(reply)))
		if err != nil {
			return nil, fmt.Errorf("%s reduction: %w", reduction.Name, err)
		}
		results = append(results, tpch.Result{
			Name: reduction.Name, Chunks: chunks, Spent: shared.Plus(spent), FixedSeconds: s.caching.CPUSeconds, Answer: answer,
		})
	}
	return results, nil
}

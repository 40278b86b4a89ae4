package hades

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/baselines/internal/fixture"
	"tacit.dev/baselines/timing"
	"tacit.dev/baselines/tpch"
)

var reductions = []Reduction{Simple, Optimized, Hybrid}

func TestQueriesAnswerAcrossChunksAndGroups(t *testing.T) {
	key := fixture.InsecureKey(9, 7, Ring.PlaintextModulus)
	items, orders := fixture.Tables(900)
	for name, query := range map[string]tpch.Query{"Q1": tpch.Q1(items), "Q4": tpch.Q4(items, orders), "Q6": tpch.Q6(items)} {
		// Narrow mappings keep the request within so few slots.
		results, err := Run(key, 4, query, []Reduction{Hybrid})
		if err != nil || results[0].Chunks != 2 || query.Totals()[0][0] == 0 {
			t.Errorf("%s: %v, %v", name, results, err)
		}
	}
}

func TestAMappingIsAppliedToEachDigit(t *testing.T) {
	key, random := fixture.InsecureKey(10, 2, Ring.PlaintextModulus), rand.New(rand.NewPCG(1, 0))
	s := newServer(key, MappingBits)
	mappings, values, request := timing.Draw(random, s.slots, 1000), timing.Draw(random, s.slots+5, 1<<16), s.zero()
	key.EncryptTo(mappings, request)
	chunks := s.apply(request, 3, values, 8)
	got := slices.Concat(key.Decrypt(chunks[0]), key.Decrypt(chunks[1]))
	for row, value := range values {
		if want := mappings[3<<MappingBits+value>>8]; got[row] != want {
			t.Fatalf("row %d is %d, not %d", row, got[row], want)
		}
	}
}

func TestEveryReductionKeepsTheSumsApart(t *testing.T) {
	key, random := fixture.InsecureKey(7, 4, Ring.PlaintextModulus), rand.New(rand.NewPCG(1, 0))
	s := newServer(key, MappingBits)
	for _, count := range []int{1, 2, 5, 37, s.slots / 2} {
		ciphertexts, want := make([]*rlwe.Ciphertext, count), make([]uint64, count)
		for i := range count {
			values := timing.Draw(random, s.slots, 1<<limbBits)
			ciphertexts[i] = s.zero()
			key.EncryptTo(values, ciphertexts[i])
			for _, value := range values {
				want[i] += value
			}
		}
		for _, reduction := range reductions {
			if got := key.Decrypt(s.reduce(ciphertexts, reduction.steps))[:count]; !slices.Equal(got, want) {
				t.Errorf("%s of %d: got %v, not %v", reduction.Name, count, got, want)
			}
		}
	}
}

func TestExhaustedNoiseIsAnError(t *testing.T) {
	items, _ := fixture.Tables(100)
	if _, err := Run(fixture.InsecureKey(9, 2, Ring.PlaintextModulus), 4, tpch.Q6(items), reductions); err == nil {
		t.Error("a wrong answer passed")
	}
}

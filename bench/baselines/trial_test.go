package main

import (
	"math/rand/v2"
	"testing"

	"github.com/tuneinsight/lattigo/v6/ring"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func smallRing() ringSpec {
	generator := ring.NewNTTFriendlyPrimesGenerator(43, 2<<13)
	primes := must(generator.NextDownstreamPrimes(4))
	return ringSpec{LogDegree: 13, Primes: primes[1:], SpecialPrimes: primes[:1], Modulus: 65537}
}

func TestEveryTrialDecryptsAndNoticesAStaleResult(t *testing.T) {
	trials := map[string]trial{"U": must(unit())}
	for _, method := range methods {
		trials[method.name] = must(method.start(smallRing()))
	}
	for name, work := range trials {
		random := rand.New(rand.NewPCG(1, 0))
		if _, err := work.once(random); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		work.timed = func() error { return nil }
		if _, err := work.once(random); err == nil {
			t.Errorf("%s passed without doing its work", name)
		}
	}
}

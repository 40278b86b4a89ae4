package main

import (
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/hades"
	"tacit.dev/baselines/kortekaas"
	"tacit.dev/baselines/nshedb"
	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/timing"
)

// smallRing is the smallest that the engine accepts.
func smallRing() bgv.ParametersLiteral {
	generator := ring.NewNTTFriendlyPrimesGenerator(42, 2<<13)
	primes := stock.Must(generator.NextDownstreamPrimes(5))
	return bgv.ParametersLiteral{LogN: 13, Q: primes[1:], P: primes[:1], PlaintextModulus: 65537}
}

func TestEveryTrialDecryptsAndNoticesAStaleResult(t *testing.T) {
	trials := map[string]timing.Trial{}
	for _, method := range slices.Concat(groups...) {
		trials[method.name] = stock.Must(method.start(smallRing()))
	}
	for _, kernel := range kernels {
		pair := stock.Must(kernel.start(smallRing()))
		trials["stock "+kernel.name], trials["Tacit's "+kernel.name] = pair[0], pair[1]
	}
	for name, trial := range trials {
		random := rand.New(rand.NewPCG(1, 0))
		if _, err := trial.Once(random); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		trial.Timed = func() error { return nil }
		if _, err := trial.Once(random); err == nil {
			t.Errorf("%s passed without doing its work", name)
		}
	}
}

func TestOnlySecureRingsAreAccepted(t *testing.T) {
	for _, literal := range []bgv.ParametersLiteral{stock.UnitRing, hades.Ring, nshedb.Ring, kortekaas.Rings[0], kortekaas.Rings[1]} {
		if _, err := stock.NewKey(literal); err != nil {
			t.Error(err)
		}
		literal.LogN--
		if _, err := stock.NewKey(literal); err == nil {
			t.Errorf("%v passed at half its degree", literal.LogQ)
		}
	}
}

func TestBadArgumentsAreErrors(t *testing.T) {
	for _, args := range [][]string{
		{}, {"unit", "1"}, {"encrypt", "{"}, {"kernels", "{}"}, {"hades", "Q6", "0", "."}, {"nshedb", t.TempDir()},
	} {
		if run(args, io.Discard) == nil {
			t.Errorf("%q passed", args)
		}
	}
}

package timing

import (
	"errors"
	"math/rand/v2"
	"slices"
)

const (
	warmUpRuns = 3
	timedRuns  = 31
)

// Trial is a short operation whose result holds some integers.
type Trial struct {
	Integers int
	// Batch is how many operations one call of Timed does, if more than one.
	Batch int
	// Prepare draws the next operands, and returns what the result must decrypt to.
	Prepare func(random *rand.Rand) ([]uint64, error)
	// Timed is the only part that counts.
	Timed   func() error
	Decrypt func() ([]uint64, error)
}

// Medians returns the CPU seconds of each trial's operation. The trials take turns, so that a
// drift in the machine's speed touches them alike.
func Medians(trials ...Trial) ([]float64, error) {
	random, samples := rand.New(rand.NewPCG(1, 0)), make([][]float64, len(trials))
	for range warmUpRuns + timedRuns {
		for i, trial := range trials {
			seconds, err := trial.Once(random)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], seconds)
		}
	}
	medians := make([]float64, len(trials))
	for i, seconds := range samples {
		medians[i] = slices.Sorted(slices.Values(seconds[warmUpRuns:]))[timedRuns/2]
	}
	return medians, nil
}

// Once returns the CPU seconds of one checked operation.
func (t Trial) Once(random *rand.Rand) (float64, error) {
	want, err := t.Prepare(random)
	if err != nil {
		return 0, err
	}
	spent := Measure(func() { err = t.Timed() })
	if err != nil {
		return 0, err
	}
	got, err := t.Decrypt()
	if err == nil && !slices.Equal(got, want) {
		err = errors.New("the result decrypts to something else")
	}
	return spent.CPUSeconds / float64(max(t.Batch, 1)), err
}

// Draw returns operands below bound.
func Draw(random *rand.Rand, count int, bound uint64) []uint64 {
	values := make([]uint64, count)
	for i := range values {
		values[i] = random.Uint64N(bound)
	}
	return values
}

// DrawProduct returns operands modulo a t under 2^32, and x * y^power.
func DrawProduct(random *rand.Rand, count int, t uint64, power int) (x, y, product []uint64) {
	x, y = Draw(random, count, t), Draw(random, count, t)
	product = slices.Clone(x)
	for i := range product {
		for range power {
			product[i] = product[i] * y[i] % t
		}
	}
	return x, y, product
}

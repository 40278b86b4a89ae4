package main

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

const (
	warmUpRuns = 3
	timedRuns  = 31
)

// trial is an operation whose result holds some integers.
type trial struct {
	integers int
	// prepare draws the next operands, and returns what the result must decrypt to.
	prepare func(random *rand.Rand) ([]uint64, error)
	// timed is the only part that counts.
	timed   func() error
	decrypt func() ([]uint64, error)
}

func (t trial) medianSeconds() (float64, error) {
	random, seconds := rand.New(rand.NewPCG(1, 0)), make([]float64, warmUpRuns+timedRuns)
	for i := range seconds {
		spent, err := t.once(random)
		if err != nil {
			return 0, err
		}
		seconds[i] = spent.Seconds()
	}
	return slices.Sorted(slices.Values(seconds[warmUpRuns:]))[timedRuns/2], nil
}

func (t trial) once(random *rand.Rand) (time.Duration, error) {
	want, err := t.prepare(random)
	if err != nil {
		return 0, err
	}
	var start, end unix.Timespec
	if err := errors.Join(
		unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &start),
		t.timed(),
		unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &end),
	); err != nil {
		return 0, err
	}
	got, err := t.decrypt()
	if err == nil && !slices.Equal(got, want) {
		err = errors.New("the result decrypts to something else")
	}
	return time.Duration(end.Nano() - start.Nano()), err
}

func draw(random *rand.Rand, count int, bound uint64) []uint64 {
	values := make([]uint64, count)
	for i := range values {
		values[i] = random.Uint64N(bound)
	}
	return values
}

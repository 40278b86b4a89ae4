package tacit

import (
	"math/rand/v2"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/timing"
	"tacit.dev/engine/codec"
)

// bulkPlanes is how many planes a sustained run makes between refills.
const bulkPlanes = 16

func (e *Engine) draw(random *rand.Rand, count int) []uint64 {
	return timing.Draw(random, count, 1<<stock.WordBits(e.space.T))
}

// PlaneTrial makes a stored plane.
func (e *Engine) PlaneTrial() (timing.Trial, error) { return e.planes(1), nil }

// SustainedTrial makes planes in bulk from the pool, and also times the refill that they need.
func (e *Engine) SustainedTrial() (timing.Trial, error) {
	trial := e.planes(bulkPlanes)
	encrypt := trial.Timed
	trial.Timed = func() error {
		for range bulkPlanes {
			if _, err := e.key.CacheZero(); err != nil {
				return err
			}
		}
		return encrypt()
	}
	return trial, nil
}

func (e *Engine) planes(count int) timing.Trial {
	n := e.space.N()
	words, planes := make([]int32, count*n), make([][]byte, count)
	return timing.Trial{
		Integers: n,
		Batch:    count,
		Prepare: func(random *rand.Rand) ([]uint64, error) {
			values := e.draw(random, len(words))
			for i, value := range values {
				words[i] = int32(value)
			}
			return values, nil
		},
		Timed: func() (err error) {
			for i := 0; i < count && err == nil; i++ {
				planes[i], err = e.key.EncryptPlane(e.space, e.level, 0, words[i*n:][:n])
			}
			return err
		},
		Decrypt: func() (all []uint64, err error) {
			for _, plane := range planes {
				values, err := e.key.DecryptPlane(e.space, 0, plane[:codec.PlaneSize(e.space.Ring, 0)])
				if err != nil {
					return nil, err
				}
				all = append(all, values...)
			}
			return all, nil
		},
	}
}

// VectorTrial makes a query's input with a word in every slot.
func (e *Engine) VectorTrial() (timing.Trial, error) {
	return e.input(e.space.N(), func(values []uint64) ([]byte, error) { return e.key.Encrypt(e.space, e.level, 1, values) })
}

// ValueTrial makes a query's input of one scalar.
func (e *Engine) ValueTrial() (timing.Trial, error) {
	return e.input(1, func(values []uint64) ([]byte, error) { return e.key.EncryptScalars(e.space, e.level, 1, values) })
}

// input checks by way of a circuit that returns its input, since a key decrypts only replies.
func (e *Engine) input(integers int, encrypt func([]uint64) ([]byte, error)) (timing.Trial, error) {
	echo, err := e.compile(1)
	var values []uint64
	var input []byte
	return timing.Trial{
		Integers: integers,
		Prepare: func(random *rand.Rand) ([]uint64, error) {
			values = e.draw(random, integers)
			return values, nil
		},
		Timed: func() (err error) {
			input, err = encrypt(values)
			return err
		},
		Decrypt: func() ([]uint64, error) {
			run, err := echo.start(input)
			if err != nil {
				return nil, err
			}
			if err := run.Add(echo.chunks); err != nil {
				return nil, err
			}
			slots, err := echo.finish(run)
			if err != nil {
				return nil, err
			}
			return slots[:integers], nil
		},
	}, err
}

// backlog is how many encryptions come before a pooled trial. The pool replaces each and gives out
// the oldest, so that, as in real use, the one taken has left the processor's caches.
const backlog = 64

// Pooled is the same trial with the pool filled before each run, off the clock.
func Pooled(start func(*Engine) (timing.Trial, error)) func(*Engine) (timing.Trial, error) {
	return func(e *Engine) (timing.Trial, error) {
		trial, err := start(e)
		prepare, earlier := trial.Prepare, rand.New(rand.NewPCG(0, 0))
		for i := 0; i < backlog && err == nil; i++ {
			if _, err = prepare(earlier); err == nil {
				err = trial.Timed()
			}
		}
		trial.Prepare = func(random *rand.Rand) ([]uint64, error) {
			added, err := e.cacheOne()
			for added && err == nil {
				added, err = e.cacheOne()
			}
			if err != nil {
				return nil, err
			}
			return prepare(random)
		}
		return trial, err
	}
}

// cacheOne adds to the pool for planes and then to that for inputs.
func (e *Engine) cacheOne() (bool, error) {
	added, err := e.key.CacheZero()
	if !added && err == nil {
		return e.key.CacheBlank()
	}
	return added, err
}

package secret

import (
	"slices"
	"sync"
	"testing"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/scheme"
)

// seedOf reads the end of a frame's header.
func seedOf(data []byte) scheme.Seed { return scheme.Seed(data[48:80]) }

// cachedSeeds lists the cache, oldest first, and leaves it as it was.
func cachedSeeds(key *Key) (seeds []scheme.Seed) {
	for range len(key.zeros) {
		entry := <-key.zeros
		seeds = append(seeds, entry.seed)
		key.zeros <- entry
	}
	return seeds
}

func TestCacheOfZerosIsBounded(t *testing.T) {
	s := fixture.Space()
	key, room := Generate(s.Ring), zerosMemory/(8*s.N()*s.Params.QCount())
	var fillers sync.WaitGroup
	for range 8 {
		fillers.Go(func() {
			for range room / 4 {
				fixture.Must(key.CacheZero())
			}
		})
	}
	if fillers.Wait(); len(key.zeros) != room || fixture.Must(key.CacheZero()) {
		t.Fatalf("the cache holds %d zeros, and has room for %d", len(key.zeros), room)
	}
	fixture.Must(key.EncryptPlane(s, 0, 0, nil))
	if !fixture.Must(key.CacheZero()) || fixture.Must(key.CacheZero()) {
		t.Error("one encryption did not make room for exactly one zero")
	}
}

func TestCachedZeroServesEveryLevel(t *testing.T) {
	s := fixture.Space()
	key := Generate(s.Ring)
	for level := range s.Params.MaxLevel() + 1 {
		fixture.Must(key.CacheZero())
		seed, values, words := cachedSeeds(key)[0], fixture.Values(uint64(level), s.N(), s.T), make([]int32, s.N())
		for i, value := range values {
			words[i] = int32(value)
		}
		data := fixture.Must(key.EncryptPlane(s, level, 7, words))
		if seedOf(data) != seed || len(key.zeros) != 0 {
			t.Errorf("level %d did not use up the cached zero", level)
		}
		// Lattigo decrypts with every limb, and DecryptPlane with the first alone.
		ciphertext, got := bgv.NewCiphertext(s.BGV, 1, level), make([]uint64, s.N())
		if err := codec.ReadPlane(s, key.ID, 7, data, codec.Pair(ciphertext.Value)); err != nil {
			t.Fatal(err)
		}
		if err := bgv.NewEncoder(s.BGV).Decode(rlwe.NewDecryptor(s.BGV, key.sk).DecryptNew(ciphertext), got); err != nil || !slices.Equal(got, values) {
			t.Errorf("Lattigo decrypts something else at level %d: %v", level, err)
		}
		if !slices.Equal(fixture.Must(key.DecryptPlane(s, 7, data[:codec.PlaneSize(s.Ring, 0)])), values) {
			t.Errorf("the first limb of level %d decrypts to something else", level)
		}
	}
}

func TestCachedZeroHasFreshNoise(t *testing.T) {
	s := fixture.Space()
	key := Generate(s.Ring)
	fixture.Must(key.CacheZero())
	entry, ciphertext := <-key.zeros, bgv.NewCiphertext(s.BGV, 1, s.Params.MaxLevel())
	ciphertext.Value[0] = entry.c0
	s.Expand(entry.seed, ciphertext.Value[1])
	if logDeviation, _, _ := rlwe.Norm(ciphertext, rlwe.NewDecryptor(s.BGV, key.sk)); logDeviation < 1.5 || logDeviation > 1.9 {
		t.Errorf("the error's deviation is 2^%.2f, not about 3.2", logDeviation)
	}
}

// Two ciphertexts on one zero would differ by exactly the difference of their messages.
func TestEachCachedZeroIsUsedOnce(t *testing.T) {
	const workers, each, cached = 16, 8, 48
	s := fixture.Space()
	key, planes := Generate(s.Ring), make([][]byte, workers*each)
	for range cached {
		fixture.Must(key.CacheZero())
	}
	seeds := cachedSeeds(key)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker * each; i < (worker+1)*each; i++ {
				planes[i] = fixture.Must(key.EncryptPlane(s, 0, 0, []int32{int32(i)}))
				// Refills race with the takers, and are too few to keep the cache from running dry.
				if i%4 == 0 {
					fixture.Must(key.CacheZero())
				}
			}
		})
	}
	group.Wait()
	used := map[scheme.Seed]bool{}
	for i, plane := range planes {
		if used[seedOf(plane)] {
			t.Errorf("plane %d repeats a seed", i)
		}
		used[seedOf(plane)] = true
		if got := fixture.Must(key.DecryptPlane(s, 0, plane)); got[0] != uint64(i) || slices.Max(got[1:]) != 0 {
			t.Errorf("plane %d decrypts to something else", i)
		}
	}
	if slices.ContainsFunc(seeds, func(seed scheme.Seed) bool { return !used[seed] }) {
		t.Error("a cached zero was never used")
	}
	if slices.ContainsFunc(cachedSeeds(key), func(seed scheme.Seed) bool { return used[seed] }) {
		t.Error("a used zero is still cached")
	}
}

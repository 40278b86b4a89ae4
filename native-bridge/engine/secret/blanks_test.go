package secret

import (
	"bytes"
	"slices"
	"sync"
	"testing"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

func refill(key *Key) (made int) {
	for fixture.Must(key.CacheBlank()) {
		made++
	}
	return made
}

func readInput(key *Key, level, parts int, data []byte) *rlwe.Ciphertext {
	s := fixture.Space()
	pair, ciphertext := fixture.Must(codec.ReadInput(s, key.ID, level, parts, data)), bgv.NewCiphertext(s.BGV, 1, level)
	ciphertext.Value = pair[:]
	return ciphertext
}

func slotsOf(t *testing.T, key *Key, ciphertext *rlwe.Ciphertext) []uint64 {
	s := fixture.Space()
	slots := make([]uint64, s.N())
	if err := bgv.NewEncoder(s.BGV).Decode(rlwe.NewDecryptor(s.BGV, key.sk).DecryptNew(ciphertext), slots); err != nil {
		t.Fatal(err)
	}
	return slots
}

func TestAnInputIsTheSameWithABlankAsWithout(t *testing.T) {
	s := fixture.Space()
	values := fixture.Values(1, s.N(), s.T)
	for level := range s.Params.MaxLevel() + 1 {
		for _, scalars := range []int{0, 1, 64, 128, s.N() / 2} {
			key := Generate(s.Ring)
			encrypt := func() []uint64 {
				if scalars == 0 {
					return slotsOf(t, key, readInput(key, level, 1, fixture.Must(key.Encrypt(s, level, 1, values))))
				}
				return slotsOf(t, key, readInput(key, level, scalars, fixture.Must(key.EncryptScalars(s, level, 3, values[:scalars]))))
			}
			want := encrypt()
			if refill(key) != 1 || len(key.blanks.ready) != 1 {
				t.Fatal("one input did not ask for one blank")
			}
			if !slices.Equal(encrypt(), want) || len(key.blanks.ready) != 0 {
				t.Errorf("%d scalars at level %d differ, or left the blank", scalars, level)
			}
		}
	}
}

func TestAnInputHasFreshNoiseWithABlankAndWithout(t *testing.T) {
	s := fixture.Space()
	key := Generate(s.Ring)
	for range 2 {
		ciphertext := readInput(key, 2, 1, fixture.Must(key.EncryptScalars(s, 2, 1, []uint64{0})))
		if logDeviation, _, _ := rlwe.Norm(ciphertext, rlwe.NewDecryptor(s.BGV, key.sk)); logDeviation < 1.5 || logDeviation > 1.9 {
			t.Errorf("the error's deviation is 2^%.2f, not about 3.2", logDeviation)
		}
		refill(key)
	}
}

func TestEachBlankIsUsedOnce(t *testing.T) {
	const workers, each = 8, 12
	s := fixture.Space()
	key, inputs := Generate(s.Ring), make([][]byte, workers*each)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker * each; i < (worker+1)*each; i++ {
				inputs[i] = fixture.Must(key.EncryptScalars(s, i%2, 1, []uint64{uint64(i)}))
				fixture.Must(key.CacheBlank())
			}
		})
	}
	group.Wait()
	used := map[scheme.Seed]bool{}
	for i, input := range inputs {
		if used[seedOf(input)] || slotsOf(t, key, readInput(key, i%2, 1, input))[7] != uint64(i) {
			t.Errorf("input %d repeats a seed, or decrypts to something else", i)
		}
		used[seedOf(input)] = true
	}
}

func TestBlanksAreBoundedAndTheOldestGo(t *testing.T) {
	s := fixture.Space()
	cache, c0 := &blanks{}, s.Zero(3)
	cache.put(codec.NewBlank(s.Ring, s.Zero(0), scheme.Seed{}))
	for range zerosMemory / (4 * s.N() * 5) {
		cache.put(codec.NewBlank(s.Ring, c0, scheme.Seed{}))
	}
	if _, found := cache.take(0); found || cache.bytes > zerosMemory || cache.bytes < zerosMemory*9/10 {
		t.Errorf("the cache holds %d bytes; the oldest is there: %v", cache.bytes, found)
	}
	for range 2 * maxOwed {
		cache.take(1)
	}
	if len(cache.owed) != maxOwed {
		t.Errorf("%d blanks are owed", len(cache.owed))
	}
}

func TestEncryptionLeavesNothingSecretInThePool(t *testing.T) {
	shared := fixture.Space()
	s := fixture.Must(fixture.Must(scheme.NewRing(13, shared.Params.Q(), shared.Params.P())).Space(shared.T))
	key, values := Generate(s.Ring), fixture.Values(1, s.N(), s.T)
	var sent []byte
	check := func(step string, data []byte) {
		sent = append(sent, data...)
		// They are not returned, so each step starts from an empty pool.
		for _, limb := range s.Scratch(15).Coeffs {
			packed := make([]byte, kernel.Group*43/8)
			if kernel.Pack(limb[:kernel.Group], 1<<43, packed); slices.Max(limb) != 0 && (slices.Max(packed) == 0 || !bytes.Contains(sent, packed)) {
				t.Errorf("%s left a limb that is no part of a ciphertext", step)
			}
		}
	}
	for _, cache := range []string{"no cache", "a cache"} {
		check("a vector with "+cache, fixture.Must(key.Encrypt(s, 2, 1, values)))
		check("scalars with "+cache, fixture.Must(key.EncryptScalars(s, 2, 1, values[:4])))
		check("a plane with "+cache, fixture.Must(key.EncryptPlane(s, 2, 0, []int32{7, 8})))
		refill(key)
		fixture.Must(key.CacheZero())
		check("a refill", nil)
	}
}

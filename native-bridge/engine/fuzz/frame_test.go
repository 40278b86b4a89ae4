// Package fuzz_test holds a fuzz target for every reader of outside bytes. `go test` runs their
// seeds, and `bench/run fuzz` searches.
package fuzz_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"
	"testing"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/secret"
)

const (
	headerSize   = 80
	checksumSize = 4
	planeTag     = 7
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	key        = sync.OnceValue(func() *secret.Key { return secret.Generate(fixture.Space().Ring) })
)

// format is a sound frame, and how to read one like it.
type format struct {
	sound []byte
	// seal makes the checksums match the rest.
	seal    func(data []byte)
	read    func(t *testing.T, data []byte) error
	refusal guard.Code
}

func sealFrame(data []byte) {
	if end := len(data) - checksumSize; end >= 0 {
		binary.LittleEndian.PutUint32(data[end:], crc32.Checksum(data[:end], castagnoli))
	}
}

func sealPlane(data []byte) {
	r, start := fixture.Space().Ring, headerSize
	for level := 0; level <= r.Params.MaxLevel() && codec.PlaneSize(r, level) <= len(data); level++ {
		end := codec.PlaneSize(r, level) - checksumSize
		sum := crc32.Update(crc32.Checksum(data[:headerSize], castagnoli), castagnoli, data[start:end])
		binary.LittleEndian.PutUint32(data[end:], sum)
		start = end + checksumSize
	}
}

func (f format) check(t *testing.T, data []byte) {
	if err := f.read(t, data); err != nil {
		if guard.CodeOf(err) != f.refusal || bytes.Equal(data, f.sound) {
			t.Fatalf("refused with %s: %v", guard.CodeOf(err), err)
		}
		return
	}
	sealed := slices.Clone(data)
	if f.seal(sealed); len(data) != len(f.sound) || !bytes.Equal(sealed, data) {
		t.Fatal("a frame of the wrong length or checksum was accepted")
	}
}

// fuzz mutates a description of damage and not the frame, whose tens of kilobytes would hide the
// header from the search. Sealing the result takes the reader past its checksums.
func (f format) fuzz(fuzzer *testing.F) {
	none, ones := []byte{}, bytes.Repeat([]byte{0xff}, 16)
	fuzzer.Add(none, uint32(0), none, int16(0), true)
	fuzzer.Add(none, uint32(200), ones, int16(0), true)
	fuzzer.Add(none, uint32(200), make([]byte, 16), int16(0), false)
	fuzzer.Add(none, uint32(len(f.sound)-20), ones, int16(0), true)
	fuzzer.Add(none, uint32(0), none, int16(-1), true)
	fuzzer.Add(none, uint32(0), none, int16(1), true)
	for _, field := range []int{0, 4, 5, 6, 7, 8, 16, 32, 40, 48} {
		fuzzer.Add(append(make([]byte, field), 1), uint32(0), none, int16(0), true)
	}
	fuzzer.Fuzz(func(t *testing.T, flips []byte, offset uint32, patch []byte, growth int16, seal bool) {
		data := make([]byte, max(len(f.sound)+int(growth), 0))
		copy(data, f.sound)
		for i := range min(len(flips), len(data)) {
			data[i] ^= flips[i]
		}
		copy(data[int(offset)%(len(data)+1):], patch)
		if seal {
			f.seal(data)
		}
		f.check(t, data)
	})
}

// requireReduced checks what the vector kernels rely on.
func requireReduced(t *testing.T, r *ring.Ring, polys ...ring.Poly) {
	for _, poly := range polys {
		for i, limb := range poly.Coeffs {
			if slices.Max(limb) >= r.SubRings[i].Modulus {
				t.Fatal("a coefficient out of range was accepted")
			}
		}
	}
}

func input() format {
	s := fixture.Space()
	return format{fixture.Must(key().Encrypt(s, 1, 4, make([]uint64, s.N()))), sealFrame, func(t *testing.T, data []byte) error {
		pair, err := codec.ReadInput(s, key().ID, 1, 4, data)
		defer s.Recycle(pair[:]...)
		if err == nil {
			requireReduced(t, s.Params.RingQ(), pair[:]...)
		}
		return err
	}, guard.BadCiphertext}
}

func reply() format {
	s := fixture.Space()
	poly := ring.Poly{Coeffs: [][]uint64{fixture.Values(1, s.N(), s.T)}}
	return format{codec.WriteReply(s, key().ID, 2, 1, codec.Pair{poly, s.At(0).NewPoly()}), sealFrame, func(t *testing.T, data []byte) error {
		values, err := key().Decrypt(s, 2, data)
		if err != nil {
			return err
		}
		var first uint64
		for _, value := range values[:s.N()/2] {
			first += value
		}
		if fixture.Must(key().DecryptSums(s, 2, data))[0] != first {
			t.Fatal("the sums are not those of the slots")
		}
		return nil
	}, guard.BadCiphertext}
}

func evaluationKey(purpose codec.Purpose) format {
	return format{fixture.Must(key().EvaluationKey(purpose)), sealFrame, func(_ *testing.T, data []byte) error {
		_, err := evalkey.Read(key().Ring, key().ID, purpose, data)
		return err
	}, guard.BadKey}
}

func secretKey() format {
	return format{key().Export(), sealFrame, func(t *testing.T, data []byte) error {
		imported, err := secret.Import(key().Ring, data)
		if end := len(data) - checksumSize; err == nil && !bytes.Equal(imported.Export()[headerSize:end], data[headerSize:end]) {
			t.Fatal("the key changed on its way in")
		}
		return err
	}, guard.BadKey}
}

// plane is stored at level 2 and read as far as level 1, as a shallow query does.
func plane() format {
	s := fixture.Space()
	stored := fixture.Must(key().EncryptPlane(s, 2, planeTag, []int32{1, 2, 3}))
	return format{stored[:codec.PlaneSize(s.Ring, 1)], sealPlane, func(t *testing.T, data []byte) error {
		if _, err := key().DecryptPlane(s, planeTag, data[:min(len(data), codec.PlaneSize(s.Ring, 0))]); err != nil {
			return err
		}
		pair := codec.Pair{s.Scratch(1), s.Scratch(1)}
		defer s.Recycle(pair[:]...)
		if err := codec.ReadPlane(s, key().ID, planeTag, data, pair); err != nil {
			return guard.Fail(guard.DamagedChunk, "%v", err)
		}
		requireReduced(t, s.Params.RingQ(), pair[:]...)
		return nil
	}, guard.DamagedChunk}
}

func FuzzInput(f *testing.F)       { input().fuzz(f) }
func FuzzReply(f *testing.F)       { reply().fuzz(f) }
func FuzzPublicKey(f *testing.F)   { evaluationKey(codec.Public).fuzz(f) }
func FuzzRotationKey(f *testing.F) { evaluationKey(4).fuzz(f) }
func FuzzSecretKey(f *testing.F)   { secretKey().fuzz(f) }
func FuzzPlane(f *testing.F)       { plane().fuzz(f) }

// FuzzRawFrame gives each reader bytes as they come, which are mostly far too few.
func FuzzRawFrame(f *testing.F) {
	formats := []format{input(), reply(), evaluationKey(codec.Public), evaluationKey(codec.Relinearization), secretKey(), plane()}
	for i, format := range formats {
		for _, length := range []int{0, 3, headerSize - 1, headerSize, headerSize + checksumSize} {
			f.Add(uint8(i), format.sound[:length])
		}
	}
	f.Fuzz(func(t *testing.T, reader uint8, data []byte) { formats[int(reader)%len(formats)].check(t, data) })
}

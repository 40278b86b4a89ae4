package scheme

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/kernel"
)

// Seed is the AES-256 key of a pseudorandom stream.
type Seed [32]byte

// NewSeed draws a seed from the operating system.
func NewSeed() (seed Seed) {
	_, _ = rand.Read(seed[:]) // crypto/rand never returns an error
	return seed
}

// keystream is AES-CTR, as a source of random bytes.
type keystream struct{ cipher.Stream }

// stream i starts from the counter block i * 2^64.
func (seed Seed) stream(i int) keystream {
	block, err := aes.NewCipher(seed[:])
	if err != nil {
		panic(err) // the key has a valid length
	}
	counter := make([]byte, aes.BlockSize)
	binary.BigEndian.PutUint64(counter, uint64(i))
	return keystream{cipher.NewCTR(block, counter)}
}

var zeros [8192]byte

func (k keystream) Read(out []byte) (int, error) {
	for piece := range slices.Chunk(out, len(zeros)) {
		k.XORKeyStream(piece, zeros[:len(piece)])
	}
	return len(out), nil
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// Fill writes values that are uniform below bound: that stream, read as little-endian words, cut
// to the bits of bound - 1 and rejected from bound up. This is part of the ciphertext format.
func (seed Seed) Fill(stream int, bound uint64, out []uint64) {
	source := seed.stream(stream)
	for len(out) > 0 {
		words := out[:min(len(out), len(zeros)/8)]
		_, _ = source.Read(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words)))
		for i := 0; !littleEndian && i < len(words); i++ {
			words[i] = bits.ReverseBytes64(words[i])
		}
		out = out[kernel.Sift(words, bound):]
	}
}

// Expand writes the uniform polynomial of a seed, with a stream for each limb.
func (r *Ring) Expand(seed Seed, out ring.Poly) {
	for i, limb := range out.Coeffs {
		seed.Fill(i, r.Q[i].Modulus, limb)
	}
}

// Error draws a fresh Gaussian error into a buffer of N words, which the caller must clear.
func (r *Ring) Error(buffer []uint64) (kernel.Weighted, error) {
	sampler, err := ring.NewSampler(NewSeed().stream(0), r.At(0), r.Params.Xe(), false)
	if err != nil {
		return kernel.Weighted{}, err
	}
	sampler.Read(ring.Poly{Coeffs: [][]uint64{buffer}})
	return r.Q[0].Centre(buffer), nil
}

// Ternary writes, in the NTT domain, a fresh polynomial whose coefficients are uniform among -1, 0
// and 1, as a secret key's are.
func (r *Ring) Ternary(out ring.Poly) {
	NewSeed().Fill(0, 3, out.Coeffs[0])
	for i, limb := range slices.Backward(out.Coeffs) {
		r.Q[i].Transfer(out.Coeffs[0], 3, 1, limb)
	}
}

package scheme

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"math/bits"

	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/utils/sampling"
)

// Seed is the AES-256 key of a pseudorandom stream.
type Seed [32]byte

// NewSeed draws a seed from the operating system.
func NewSeed() (seed Seed) {
	_, _ = rand.Read(seed[:]) // crypto/rand never returns an error
	return seed
}

// Fill writes values that are uniform below bound. Stream i is AES-CTR from the counter block
// i * 2^64, read as little-endian words, cut to the bits of bound - 1 and rejected from bound up.
// This is part of the ciphertext format.
func (seed Seed) Fill(stream int, bound uint64, out []uint64) {
	block, err := aes.NewCipher(seed[:])
	if err != nil {
		panic(err) // the key has a valid length
	}
	counter := make([]byte, aes.BlockSize)
	binary.BigEndian.PutUint64(counter, uint64(stream))
	ctr := cipher.NewCTR(block, counter)
	mask := uint64(1)<<bits.Len64(bound-1) - 1
	buffer := make([]byte, 4096)
	for filled := 0; filled < len(out); {
		clear(buffer)
		ctr.XORKeyStream(buffer, buffer)
		for i := 0; i < len(buffer) && filled < len(out); i += 8 {
			if word := binary.LittleEndian.Uint64(buffer[i:]) & mask; word < bound {
				out[filled] = word
				filled++
			}
		}
	}
}

// Expand writes the uniform polynomial of a seed, with a stream for each limb.
func (r *Ring) Expand(seed Seed, out ring.Poly) {
	for i, limb := range out.Coeffs {
		seed.Fill(i, r.Params.RingQ().SubRings[i].Modulus, limb)
	}
}

// AddError adds a fresh Gaussian error to poly, which is in the coefficient domain.
func (r *Ring) AddError(poly ring.Poly) error {
	sampler, err := ring.NewSampler(&sampling.ThreadSafePRNG{}, r.At(poly.Level()), r.Params.Xe(), false)
	if err != nil {
		return err
	}
	sampler.ReadAndAdd(poly)
	return nil
}

// Ternary returns a fresh ternary polynomial in the NTT domain.
func (r *Ring) Ternary(level int) (ring.Poly, error) {
	ringQ := r.At(level)
	sampler, err := ring.NewSampler(&sampling.ThreadSafePRNG{}, ringQ, r.Params.Xs(), false)
	if err != nil {
		return ring.Poly{}, err
	}
	poly := sampler.ReadNew()
	ringQ.NTT(poly, poly)
	return poly, nil
}

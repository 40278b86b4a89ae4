package codec

import (
	"math/bits"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/guard"
	"tacit.dev/engine/scheme"
)

// Pair is the two polynomials of a ciphertext.
type Pair [2]ring.Poly

func ciphertextHeader(s *scheme.Space, k kind, key KeyID, level, parts int) header {
	h := newHeader(s.Ring, k, key, level)
	h.Modulus, h.LogParts = s.T, uint8(bits.TrailingZeros(uint(parts)))
	return h
}

func writeSeeded(r *scheme.Ring, h header, c0 ring.Poly, seed scheme.Seed) []byte {
	h.Seed = seed
	return write(h, limbsOf(r.Params.RingQ(), c0))
}

func readSeeded(r *scheme.Ring, want header, data []byte) (Pair, error) {
	pair := Pair{r.Scratch(int(want.Level)), r.Scratch(int(want.Level))}
	got, err := read(data, want, limbsOf(r.Params.RingQ(), pair[0]))
	if err == nil {
		r.Expand(got.Seed, pair[1])
	}
	return pair, err
}

// WriteReply writes the first limb of a ciphertext in the coefficient domain.
func WriteReply(s *scheme.Space, key KeyID, parts int, scale uint64, pair Pair) []byte {
	h := ciphertextHeader(s, kindReply, key, 0, parts)
	h.Tag = scale
	return write(h, limbsOf(s.Params.RingQ(), ring.Poly{Coeffs: pair[0].Coeffs[:1]}, ring.Poly{Coeffs: pair[1].Coeffs[:1]}))
}

// ReadReply undoes WriteReply.
func ReadReply(s *scheme.Space, key KeyID, parts int, data []byte) (pair Pair, scale uint64, err error) {
	pair = Pair{s.At(0).NewPoly(), s.At(0).NewPoly()}
	got, err := read(data, ciphertextHeader(s, kindReply, key, 0, parts), limbsOf(s.Params.RingQ(), pair[:]...))
	if err == nil && (got.Tag == 0 || got.Tag >= s.T) {
		err = guard.Fail(guard.BadCiphertext, "the ciphertext has an impossible scale; run the query again")
	}
	return pair, got.Tag, err
}

// WritePartial writes the polynomials of a circuit's totals, each at its own level.
func WritePartial(s *scheme.Space, polys []ring.Poly) []byte {
	return write(ciphertextHeader(s, kindPartial, KeyID{}, 0, 1), limbsOf(s.Params.RingQ(), polys...))
}

// ReadPartial undoes WritePartial, into polynomials of the same levels.
func ReadPartial(s *scheme.Space, polys []ring.Poly, data []byte) error {
	_, err := read(data, ciphertextHeader(s, kindPartial, KeyID{}, 0, 1), limbsOf(s.Params.RingQ(), polys...))
	return err
}

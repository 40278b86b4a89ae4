package codec

import (
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// An input is a fresh ciphertext with a seed in place of c1. Its c0 travels in the coefficient
// domain, so that a message can be added to an encryption of zero without a transform.

// WriteInput writes an input.
func WriteInput(s *scheme.Space, key KeyID, parts int, c0 ring.Poly, seed scheme.Seed) []byte {
	return writeSeeded(s.Ring, ciphertextHeader(s, kindInput, key, c0.Level(), parts), c0, seed)
}

// ReadInput returns an input in the NTT domain.
func ReadInput(s *scheme.Space, key KeyID, level, parts int, data []byte) (Pair, error) {
	pair, err := readSeeded(s.Ring, ciphertextHeader(s, kindInput, key, level, parts), data)
	for i := 0; err == nil && i <= level; i++ {
		s.Q[i].Forward(pair[0].Coeffs[i], pair[0].Coeffs[i])
	}
	return pair, err
}

// Blank is an input of zero that is packed ahead of need.
type Blank struct {
	Level int
	seed  scheme.Seed
	frame []byte
}

// NewBlank packs an encryption of zero.
func NewBlank(r *scheme.Ring, c0 ring.Poly, seed scheme.Seed) Blank {
	return Blank{c0.Level(), seed, write(header{}, limbsOf(r.Params.RingQ(), c0))}
}

// Size is the memory that it takes.
func (b Blank) Size() int { return len(b.frame) }

// Discard wipes a blank that will not be used.
func (b Blank) Discard() { clear(b.frame) }

// Fill turns the blank, in place, into the input of a message whose length is a multiple of 64.
func (b Blank) Fill(s *scheme.Space, key KeyID, parts int, message scheme.Message) []byte {
	h, work := ciphertextHeader(s, kindInput, key, b.Level, parts), s.Scratch(0)
	defer s.Recycle(work)
	h.Seed = b.seed
	h.append(b.frame[:0])
	values, body := work.Coeffs[0][:message.Len()], b.frame[headerSize:]
	for i, prime := range s.Q[:b.Level+1] {
		kernel.Unpack(body, prime.Modulus, values)
		prime.Weigh(values, kernel.Times(1, values), message.Limb(i))
		kernel.Pack(values, prime.Modulus, body)
		body = body[s.N()*kernel.Width(prime.Modulus)/8:]
	}
	return withChecksum(b.frame[:len(b.frame)-checksumSize])
}

package codec

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// A plane is a stored, seeded ciphertext. Each limb has a checksum of its own, over the header and
// itself, so that a shallow query reads and checks only the first few.

// PlaneSize is the bytes of a plane up to the end of that level's limb.
func PlaneSize(r *scheme.Ring, level int) int {
	size := headerSize
	for _, prime := range r.Q[:level+1] {
		size += r.N()*kernel.Width(prime.Modulus)/8 + checksumSize
	}
	return size
}

// WritePlane writes a fresh ciphertext in the NTT domain, with a seed in place of c1.
func WritePlane(s *scheme.Space, key KeyID, tag uint64, c0 ring.Poly, seed scheme.Seed) []byte {
	h := ciphertextHeader(s, kindPlane, key, c0.Level(), 1)
	h.Tag, h.Seed = tag, seed
	out := h.append(make([]byte, 0, PlaneSize(s.Ring, c0.Level())))
	headerSum := crc32.Checksum(out, castagnoli)
	for _, l := range limbsOf(s.Params.RingQ(), c0) {
		start := len(out)
		out = l.pack(out)
		out = binary.LittleEndian.AppendUint32(out, crc32.Update(headerSum, castagnoli, out[start:]))
	}
	return out
}

// ReadPlane fills out from the first limbs of a plane. An error completes "the plane ...".
func ReadPlane(s *scheme.Space, key KeyID, tag uint64, data []byte, out Pair) error {
	var got header
	if _, err := binary.Decode(data, binary.LittleEndian, &got); err != nil || len(data) != PlaneSize(s.Ring, out[0].Level()) {
		return errors.New("is cut short")
	}
	if string(got.Magic[:]) == magic && got.Version != version {
		return errors.New("has a format version that this build does not read")
	}
	headerSum, body := crc32.Checksum(data[:headerSize], castagnoli), data[headerSize:]
	for _, l := range limbsOf(s.Params.RingQ(), out[0]) {
		size := l.size()
		if crc32.Update(headerSum, castagnoli, body[:size]) != binary.LittleEndian.Uint32(body[size:]) {
			return errors.New("fails its checksum")
		}
		if !l.unpack(body) {
			return errors.New("has a coefficient out of range")
		}
		body = body[size+checksumSize:]
	}
	want := ciphertextHeader(s, kindPlane, key, int(got.Level), 1)
	want.Tag, want.Seed = tag, got.Seed
	switch {
	case got.Key != key:
		return errors.New("belongs to another key")
	case got != want || int(got.Level) < out[0].Level():
		return errors.New("belongs in another place")
	}
	s.Expand(got.Seed, out[1])
	return nil
}

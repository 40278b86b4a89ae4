// Package codec is the only reader of outside bytes. Lattigo's own UnmarshalBinary can overflow
// the stack on a truncated input, which Go cannot recover from.
//
// The reader always knows what it expects, so no length or shape is taken from the input. A frame
// is a header, limbs packed at the bit width of their primes, and a CRC-32C; see docs/formats.md.
package codec

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/guard"
	"tacit.dev/engine/scheme"
)

const (
	magic        = "TCIT"
	version      = 1
	headerSize   = 80
	checksumSize = 4
)

type kind uint8

const (
	kindInput kind = iota + 1
	kindReply
	kindPublicKey
	kindRelinearizationKey
	kindRotationKey
	kindSecretKey
	kindPlane
	kindPartial
)

// KeyID names a secret key and everything made with it.
type KeyID [16]byte

type header struct {
	Magic    [4]byte
	Version  uint8
	Kind     kind
	Level    uint8
	LogParts uint8
	Ring     [8]byte
	Key      KeyID
	Modulus  uint64
	// Tag is a reply's scale, a rotation key's distance, or a plane's place in its table.
	Tag  uint64
	Seed scheme.Seed
}

// limb is one residue vector with the bound on its values.
type limb struct {
	values []uint64
	bound  uint64
}

func (l limb) width() int { return bits.Len64(l.bound - 1) }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func newHeader(r *scheme.Ring, k kind, key KeyID, level int) header {
	return header{Magic: [4]byte([]byte(magic)), Version: version, Kind: k, Level: uint8(level), Ring: r.ID, Key: key}
}

func limbsOf(r *ring.Ring, polys ...ring.Poly) (limbs []limb) {
	for _, poly := range polys {
		for i, values := range poly.Coeffs {
			limbs = append(limbs, limb{values, r.SubRings[i].Modulus})
		}
	}
	return limbs
}

func frameSize(limbs []limb) int {
	size := headerSize + checksumSize
	for _, l := range limbs {
		size += len(l.values) * l.width() / 8
	}
	return size
}

func write(h header, limbs []limb) []byte {
	out, err := binary.Append(make([]byte, 0, frameSize(limbs)), binary.LittleEndian, h)
	if err != nil {
		panic(err) // the header has a fixed size
	}
	for _, l := range limbs {
		out = pack(out, l)
	}
	return binary.LittleEndian.AppendUint32(out, crc32.Checksum(out, castagnoli))
}

// read fills limbs from data and returns its header, which must match want but for seed and tag.
func read(data []byte, want header, limbs []limb) (header, error) {
	code, noun := guard.BadKey, "key"
	if want.Kind == kindInput || want.Kind == kindReply || want.Kind == kindPartial {
		code, noun = guard.BadCiphertext, "ciphertext"
	}
	var got header
	fail := func(format string, args ...any) (header, error) {
		return got, guard.Fail(code, "the "+noun+" "+format, args...)
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &got); err != nil || !bytes.HasPrefix(data, []byte(magic)) {
		return fail("is not in Tacit's format; make it with a Tacit client")
	}
	end := len(data) - checksumSize
	switch {
	case got.Version != version:
		return fail("has format version %d, and this build reads version %d; upgrade the older side", got.Version, version)
	case got.Ring != want.Ring:
		return fail("was made for another parameter set; make it again for the one named in the plan")
	case got.Key != want.Key:
		return fail("belongs to key %x, not %x; use the keyring that made it", got.Key, want.Key)
	case got.Kind != want.Kind || got.Level != want.Level || got.LogParts != want.LogParts || got.Modulus != want.Modulus:
		return fail("is of another kind, level or modulus than expected; make it again from the current plan")
	case len(data) != frameSize(limbs):
		return fail("has %d bytes instead of %d; send it again, whole", len(data), frameSize(limbs))
	case crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]):
		return fail("fails its checksum; it was damaged, so send it again")
	}
	body := data[headerSize:]
	for _, l := range limbs {
		if !unpack(body, l) {
			return fail("has a coefficient out of range; make it with a Tacit client")
		}
		body = body[len(l.values)*l.width()/8:]
	}
	return got, nil
}

// pack moves whole 64-bit words, of which a limb always fills a whole number.
func pack(out []byte, l limb) []byte {
	var word uint64
	used, width := 0, l.width()
	for _, value := range l.values {
		word |= value << used
		if used += width; used >= 64 {
			out = binary.LittleEndian.AppendUint64(out, word)
			used -= 64
			word = value >> (width - used)
		}
	}
	return out
}

// unpack reads each value from the eight bytes that it starts in, and the last few from a padded copy.
func unpack(data []byte, l limb) (inRange bool) {
	const tail = 64
	width := uint(l.width())
	split := max(len(l.values)-tail, 0)
	var padded [(tail + 1) * 8]byte
	copy(padded[:], data[uint(split)*width/8:uint(len(l.values))*width/8])
	return max(unpackRun(data, width, l.values[:split]), unpackRun(padded[:], width, l.values[split:])) < l.bound
}

func unpackRun(data []byte, width uint, out []uint64) (largest uint64) {
	mask, bit := uint64(1)<<width-1, uint(0)
	for i := range out {
		value := binary.LittleEndian.Uint64(data[bit>>3:]) >> (bit & 7) & mask
		out[i], largest = value, max(largest, value)
		bit += width
	}
	return largest
}

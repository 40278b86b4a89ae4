// Package codec is the only reader of outside bytes. Lattigo's own UnmarshalBinary can overflow
// the stack on a truncated input, which Go cannot recover from.
package codec

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/guard"
	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// A frame is a header, limbs packed at the bit width of their primes, and a CRC-32C; see docs/formats.md.
// The reader always knows what it expects, so no length or shape is taken from the input.
const (
	magic        = "TCIT"
	version      = 1
	headerSize   = 80
	checksumSize = 4
)

type kind uint8

// A kind whose meaning changes takes a new number, so that builds refuse each other's. Those of
// 1 and 8 are retired.
const (
	kindReply              kind = 2
	kindPublicKey          kind = 3
	kindRelinearizationKey kind = 4
	kindRotationKey        kind = 5
	kindSecretKey          kind = 6
	kindPlane              kind = 7
	kindInput              kind = 9
	kindPartial            kind = 10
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

func (h header) append(out []byte) []byte {
	out, err := binary.Append(out, binary.LittleEndian, h)
	if err != nil {
		panic(err) // the header has a fixed size
	}
	return out
}

// limb is one residue vector with the bound on its values.
type limb struct {
	values []uint64
	bound  uint64
}

func (l limb) size() int { return len(l.values) * kernel.Width(l.bound) / 8 }

// pack appends the limb to out, which has room for it.
func (l limb) pack(out []byte) []byte {
	out = out[:len(out)+l.size()]
	kernel.Pack(l.values, l.bound, out[len(out)-l.size():])
	return out
}

// unpack fills the limb from the start of data, and reports whether its values are in range.
func (l limb) unpack(data []byte) bool { return kernel.Unpack(data, l.bound, l.values) }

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
		size += l.size()
	}
	return size
}

func write(h header, limbs []limb) []byte {
	out := h.append(make([]byte, 0, frameSize(limbs)))
	for _, l := range limbs {
		out = l.pack(out)
	}
	return withChecksum(out)
}

func withChecksum(frame []byte) []byte {
	return binary.LittleEndian.AppendUint32(frame, crc32.Checksum(frame, castagnoli))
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
		return fail("is of another kind, level or modulus than expected; make it again from the current plan, with a client of the service's build")
	case len(data) != frameSize(limbs):
		return fail("has %d bytes instead of %d; send it again, whole", len(data), frameSize(limbs))
	case crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]):
		return fail("fails its checksum; it was damaged, so send it again")
	}
	body := data[headerSize:]
	for _, l := range limbs {
		if !l.unpack(body) {
			return fail("has a coefficient out of range; make it with a Tacit client")
		}
		body = body[l.size():]
	}
	return got, nil
}

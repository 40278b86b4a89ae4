package codec_test

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/secret"
)

type format struct {
	data []byte
	code guard.Code
	read func([]byte) error
}

func formats() map[string]format {
	s := fixture.Space()
	key := secret.Generate(s.Ring)
	zero := codec.Pair{s.Zero(0), s.Zero(0)}
	return map[string]format{
		"input": {fixture.Must(key.Encrypt(s, 2, 4, make([]uint64, s.N()))), guard.BadCiphertext,
			func(b []byte) error { _, err := codec.ReadInput(s, key.ID, 2, 4, b); return err }},
		"reply": {codec.WriteReply(s, key.ID, 1, 1, zero), guard.BadCiphertext,
			func(b []byte) error { _, _, err := codec.ReadReply(s, key.ID, 1, b); return err }},
		"public key": {fixture.Must(key.EvaluationKey(codec.Public)), guard.BadKey,
			func(b []byte) error { _, err := codec.ReadPublicKey(s.Ring, key.ID, b); return err }},
		"rotation key": {fixture.Must(key.EvaluationKey(4)), guard.BadKey,
			func(b []byte) error { _, err := codec.ReadSwitchingKey(s.Ring, key.ID, 4, b); return err }},
		"secret key": {key.Export(), guard.BadKey,
			func(b []byte) error { _, _, err := codec.ReadSecretKey(s.Ring, b); return err }},
	}
}

func TestDamagedFramesAreRefused(t *testing.T) {
	all := formats()
	for name, f := range all {
		t.Run(name, func(t *testing.T) {
			if err := f.read(f.data); err != nil {
				t.Fatal(err)
			}
			damaged := [][]byte{append(slices.Clone(f.data), 0), f.data[:len(f.data)-1], f.data[:len(f.data)/2]}
			for i := range 100 {
				flipped := slices.Clone(f.data)
				flipped[i] ^= 1
				damaged = append(damaged, f.data[:i], flipped)
			}
			for other, g := range all {
				if other != name {
					damaged = append(damaged, g.data)
				}
			}
			for i, data := range damaged {
				if err := f.read(data); err == nil || guard.CodeOf(err) != f.code {
					t.Errorf("damage %d gave %v", i, err)
				}
			}
		})
	}
}

func TestCoefficientsAreCheckedEvenWithAGoodChecksum(t *testing.T) {
	for name, f := range formats() {
		body := slices.Clone(f.data[:len(f.data)-4])
		copy(body[200:], slices.Repeat([]byte{0xff}, 16))
		err := f.read(binary.LittleEndian.AppendUint32(body, crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli))))
		if err == nil || !strings.Contains(err.Error(), "out of range") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestKeyOfAnotherRotationIsRefused(t *testing.T) {
	s := fixture.Space()
	key := secret.Generate(s.Ring)
	if _, err := codec.ReadSwitchingKey(s.Ring, key.ID, 8, fixture.Must(key.EvaluationKey(4))); guard.CodeOf(err) != guard.BadKey {
		t.Fatalf("got %v", err)
	}
}

// The bytes follow docs/formats.md: c0 is the constant 5, as coefficients.
func TestAnInputMeansWhatItsKindSays(t *testing.T) {
	s := fixture.Space()
	frame := func(kind byte) []byte {
		data := slices.Concat([]byte{'T', 'C', 'I', 'T', 1, kind, 0, 0}, s.ID[:], make([]byte, 16),
			binary.LittleEndian.AppendUint64(nil, s.T), make([]byte, 40), []byte{5}, make([]byte, s.N()*43/8-1))
		return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
	}
	if pair := fixture.Must(codec.ReadInput(s, codec.KeyID{}, 0, 1, frame(9))); !slices.Equal(pair[0].Coeffs[0], slices.Repeat([]uint64{5}, s.N())) {
		t.Error("c0 was misread")
	}
	if _, err := codec.ReadInput(s, codec.KeyID{}, 0, 1, frame(1)); guard.CodeOf(err) != guard.BadCiphertext {
		t.Errorf("an input of the retired kind gave %v", err)
	}
}

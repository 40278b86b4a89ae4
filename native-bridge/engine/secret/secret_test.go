package secret

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/internal/fixture"
)

func TestInputsAreLattigoCiphertextsWithFreshNoise(t *testing.T) {
	s := fixture.Space()
	key, values := Generate(s.Ring), fixture.Values(1, s.N(), s.T)
	data := fixture.Must(key.Encrypt(s, 1, 1, values))
	if bytes.Equal(data[48:80], fixture.Must(key.Encrypt(s, 1, 1, values))[48:80]) {
		t.Error("a seed was used twice")
	}
	pair := fixture.Must(codec.ReadInput(s, key.ID, 1, 1, data))
	ciphertext, got := bgv.NewCiphertext(s.BGV, 1, 1), make([]uint64, s.N())
	ciphertext.Value = pair[:]
	encoder, decryptor := bgv.NewEncoder(s.BGV), rlwe.NewDecryptor(s.BGV, key.sk)
	if err := encoder.Decode(decryptor.DecryptNew(ciphertext), got); err != nil || !slices.Equal(got, values) {
		t.Fatalf("Lattigo decrypts something else: %v", err)
	}

	pair = fixture.Must(codec.ReadPublicKey(s.Ring, key.ID, fixture.Must(key.EvaluationKey(codec.Public))))
	ciphertext.Value = pair[:]
	if logDeviation, _, _ := rlwe.Norm(ciphertext, decryptor); logDeviation < 1.5 || logDeviation > 1.9 {
		t.Errorf("the error's deviation is 2^%.2f, not about 3.2", logDeviation)
	}
}

func TestReplyWithTooMuchNoiseIsRefused(t *testing.T) {
	s := fixture.Space()
	key, q := Generate(s.Ring), s.Params.Q()[0]
	limit := q / 8 * 3
	for c0, sound := range map[uint64]bool{limit: true, q - limit: true, limit + 1: false, q - limit - 1: false} {
		pair := codec.Pair{s.At(0).NewPoly(), s.At(0).NewPoly()}
		pair[0].Coeffs[0][5] = c0
		reply := codec.WriteReply(s, key.ID, 1, 1, pair)
		_, err := key.Decrypt(s, 1, reply)
		_, sumsErr := key.DecryptSums(s, 1, reply)
		if (err == nil) != sound || (sumsErr == nil) != sound {
			t.Errorf("a coefficient of %d in %d gave %v and %v", c0, q, err, sumsErr)
		}
	}
}

func TestExportedKeyImportsUnchanged(t *testing.T) {
	key := Generate(fixture.Space().Ring)
	again := fixture.Must(Import(key.Ring, key.Export()))
	if again.ID != key.ID || !again.sk.Equal(key.sk) {
		t.Fatal("the key changed")
	}
}

func TestKeyPrintsOnlyItsID(t *testing.T) {
	key := Generate(fixture.Space().Ring)
	if got := fmt.Sprintf("%#v", key); got != fmt.Sprintf("secret key %x", key.ID) {
		t.Fatal("the key prints more than its id")
	}
}

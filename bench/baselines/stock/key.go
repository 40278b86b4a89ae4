// Package stock is Lattigo as published. Its parameters are its own, so that none of the engine's
// kernels is installed in them.
package stock

import (
	"fmt"
	"math/bits"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

// maxLogQP is the engine's limit for 128-bit security, by the logarithm of the degree.
var maxLogQP = map[int]float64{13: 214, 14: 430, 15: 868, 16: 1747}

// Key is a secret key with its parameters. It is not safe for concurrent use.
type Key struct {
	Params    bgv.Parameters
	secret    *rlwe.SecretKey
	encoder   *bgv.Encoder
	encryptor *rlwe.Encryptor
	plain     *rlwe.Plaintext
}

// NewKey refuses parameters below 128-bit security.
func NewKey(literal bgv.ParametersLiteral) (*Key, error) {
	key, err := NewInsecureKey(literal)
	if err == nil && key.Params.LogQP() > maxLogQP[literal.LogN] {
		return nil, fmt.Errorf("log2(QP) of %.1f is not secure at degree 2^%d", key.Params.LogQP(), literal.LogN)
	}
	return key, err
}

// NewInsecureKey takes the tiny rings of tests.
func NewInsecureKey(literal bgv.ParametersLiteral) (*Key, error) {
	params, err := bgv.NewParametersFromLiteral(literal)
	if err != nil {
		return nil, err
	}
	secret := rlwe.NewKeyGenerator(params).GenSecretKeyNew()
	return &Key{params, secret, bgv.NewEncoder(params), rlwe.NewEncryptor(params, secret), bgv.NewPlaintext(params, params.MaxLevel())}, nil
}

// WordBits is the width of the widest integers that always fit a slot modulo t.
func WordBits(t uint64) int { return bits.Len64(t) - 1 }

// NewCiphertext is a zero at the top level, with no noise and no secrecy.
func (k *Key) NewCiphertext() *rlwe.Ciphertext {
	return bgv.NewCiphertext(k.Params, 1, k.Params.MaxLevel())
}

// EncryptTo keeps the scale of out, and leaves the slots past the values zero.
func (k *Key) EncryptTo(values []uint64, out *rlwe.Ciphertext) {
	k.plain.Scale = out.Scale
	Check(k.encoder.Encode(values, k.plain))
	Check(k.encryptor.Encrypt(k.plain, out))
}

// Encrypt reduces the values modulo t.
func (k *Key) Encrypt(values []uint64) *rlwe.Ciphertext {
	out := k.NewCiphertext()
	k.EncryptTo(values, out)
	return out
}

// Decrypt returns every slot.
func (k *Key) Decrypt(ciphertext *rlwe.Ciphertext) []uint64 {
	values := make([]uint64, k.Params.N())
	Check(k.encoder.Decode(rlwe.NewDecryptor(k.Params, k.secret).DecryptNew(ciphertext), values))
	return values
}

// Check takes the error of a Lattigo operation. Those fail only on operands of the wrong shape,
// which is a bug in the circuit.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Must is Check for an operation with a result.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

package main

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

// stock is a secret key on Lattigo as published. Its parameters are its own, so that none of the
// engine's kernels is installed in them.
type stock struct {
	params    bgv.Parameters
	key       *rlwe.SecretKey
	encoder   *bgv.Encoder
	encryptor *rlwe.Encryptor
	plain     *rlwe.Plaintext
}

func newStock(literal bgv.ParametersLiteral) (*stock, error) {
	params, err := bgv.NewParametersFromLiteral(literal)
	if err != nil {
		return nil, err
	}
	key := rlwe.NewKeyGenerator(params).GenSecretKeyNew()
	return &stock{params, key, bgv.NewEncoder(params), rlwe.NewEncryptor(params, key), bgv.NewPlaintext(params, params.MaxLevel())}, nil
}

func (s *stock) newCiphertext() *rlwe.Ciphertext {
	return bgv.NewCiphertext(s.params, 1, s.params.MaxLevel())
}

// encrypt leaves the slots past the values zero.
func (s *stock) encrypt(values []uint64, out *rlwe.Ciphertext) error {
	if err := s.encoder.Encode(values, s.plain); err != nil {
		return err
	}
	return s.encryptor.Encrypt(s.plain, out)
}

func (s *stock) decrypt(ciphertext *rlwe.Ciphertext, count int) ([]uint64, error) {
	values := make([]uint64, s.params.N())
	err := s.encoder.Decode(rlwe.NewDecryptor(s.params, s.key).DecryptNew(ciphertext), values)
	return values[:count], err
}

// Package secret is the only package that holds a secret key. The evaluating side never imports
// it. It clears its working polynomials before they return to the ring's shared pool.
package secret

import (
	"fmt"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/scheme"
)

// Key is a secret key of one ring.
type Key struct {
	Ring   *scheme.Ring
	ID     codec.KeyID
	sk     *rlwe.SecretKey
	zeros  chan zero
	blanks *blanks
}

// Format keeps the key out of every fmt verb.
func (k *Key) Format(state fmt.State, _ rune) { _, _ = fmt.Fprintf(state, "secret key %x", k.ID) }

// Generate makes a key with a random id.
func Generate(r *scheme.Ring) *Key {
	id := scheme.NewSeed()
	return &Key{r, codec.KeyID(id[:16]), rlwe.NewKeyGenerator(r.Params).GenSecretKeyNew(), newZeros(r), &blanks{}}
}

// Export writes the key for the keyring.
func (k *Key) Export() []byte {
	s := k.Ring.Params.RingQ().SubRings[0]
	coefficients := make([]uint64, s.N)
	defer clear(coefficients)
	s.IMForm(k.sk.Value.Q.Coeffs[0], coefficients)
	s.INTT(coefficients, coefficients)
	s.AddScalar(coefficients, 1, coefficients)
	return codec.WriteSecretKey(k.Ring, k.ID, coefficients)
}

// Import undoes Export.
func Import(r *scheme.Ring, data []byte) (*Key, error) {
	id, coefficients, err := codec.ReadSecretKey(r, data)
	defer clear(coefficients)
	if err != nil {
		return nil, err
	}
	sk := rlwe.NewSecretKey(r.Params)
	fill := func(part *ring.Ring, poly ring.Poly) {
		for i, s := range part.SubRings {
			s.SubScalar(coefficients, 1, poly.Coeffs[i])
		}
		part.NTT(poly, poly)
		part.MForm(poly, poly)
	}
	fill(r.Params.RingQ(), sk.Value.Q)
	fill(r.Params.RingP(), sk.Value.P)
	return &Key{r, id, sk, newZeros(r), &blanks{}}, nil
}

// EvaluationKey makes a key that is safe to give to the service.
func (k *Key) EvaluationKey(purpose codec.Purpose) ([]byte, error) {
	if err := purpose.Check(k.Ring); err != nil {
		return nil, err
	}
	params := k.Ring.Params
	if purpose == codec.Public {
		c0 := params.RingQ().NewPoly()
		seed, err := k.encryptTransformed(c0)
		if err != nil {
			return nil, err
		}
		return codec.WritePublicKey(k.Ring, k.ID, c0, seed), nil
	}
	generator, compressed := rlwe.NewKeyGenerator(params), rlwe.EvaluationKeyParameters{Compressed: true}
	var evk *rlwe.EvaluationKey
	if purpose == codec.Relinearization {
		evk = &generator.GenRelinearizationKeyNew(k.sk, compressed).EvaluationKey
	} else {
		evk = &generator.GenGaloisKeyNew(params.GaloisElement(int(purpose)), k.sk, compressed).EvaluationKey
	}
	return codec.WriteSwitchingKey(k.Ring, k.ID, purpose, evk), nil
}

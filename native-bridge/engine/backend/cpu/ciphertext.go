package cpu

import (
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
)

// ciphertext is two pooled polynomials in the NTT domain, or three for products that are not yet
// relinearized. Nil stands for zero.
type ciphertext []ring.Poly

func (c ciphertext) Bytes() int64 { return 8 * int64(len(c)*len(c[0].Coeffs)*c[0].N()) }

// wrap keeps zero nil, which a nil slice inside an interface is not.
func wrap(c ciphertext) backend.Value {
	if c == nil {
		return nil
	}
	return c
}

func unwrap(v backend.Value) ciphertext {
	if v == nil {
		return nil
	}
	return v.(ciphertext)
}

func (e *evaluator) scratch(level int) ciphertext {
	return ciphertext{e.space.Scratch(level), e.space.Scratch(level)}
}

func (e *evaluator) zero(level int) ciphertext {
	return ciphertext{e.space.Zero(level), e.space.Zero(level)}
}

func (e *evaluator) recycle(c ciphertext) { e.space.Recycle(c...) }

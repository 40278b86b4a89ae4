package stock

import (
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

// Evaluator is the server's side. It is safe for concurrent use.
type Evaluator struct {
	*bgv.Evaluator
	Params bgv.Parameters
}

// NewEvaluator can multiply, and up to rotationLevel it can swap rows and rotate by powers of two
// and by the other distances.
func (k *Key) NewEvaluator(rotationLevel int, others ...int) Evaluator {
	elements := append(k.Params.GaloisElements(others), k.Params.GaloisElementForRowRotation())
	for distance := 1; distance < k.Params.N()/2; distance *= 2 {
		elements = append(elements, k.Params.GaloisElement(distance))
	}
	elements = slices.Compact(slices.Sorted(slices.Values(elements)))
	return k.evaluator(rlwe.NewKeyGenerator(k.Params).GenGaloisKeysNew(elements, k.secret, rlwe.EvaluationKeyParameters{LevelQ: &rotationLevel})...)
}

func (k *Key) evaluator(rotations ...*rlwe.GaloisKey) Evaluator {
	relinearization := rlwe.NewKeyGenerator(k.Params).GenRelinearizationKeyNew(k.secret)
	return Evaluator{bgv.NewEvaluator(k.Params, rlwe.NewMemEvaluationKeySet(relinearization, rotations...)), k.Params}
}

// Times is one level below the lower of a and b.
func (e Evaluator) Times(a, b *rlwe.Ciphertext) *rlwe.Ciphertext {
	return e.Rescaled(Must(e.MulRelinNew(a, b)))
}

// Rescaled takes a down one level, in place.
func (e Evaluator) Rescaled(a *rlwe.Ciphertext) *rlwe.Ciphertext {
	Check(e.Rescale(a, a))
	return a
}

// Not is 1 - a.
func (e Evaluator) Not(a *rlwe.Ciphertext) *rlwe.Ciphertext {
	// Lattigo's product with a scalar does not carry the scale over to a new ciphertext.
	out := a.CopyNew()
	Check(e.Mul(out, -1, out))
	Check(e.Add(out, 1, out))
	return out
}

// SumSlots gives each slot the sum of those whose index equals its own modulo stride, a power of two.
func (e Evaluator) SumSlots(a *rlwe.Ciphertext, stride int) *rlwe.Ciphertext {
	sum := Must(e.RotateRowsNew(a))
	Check(e.Add(sum, a, sum))
	rotated := sum.CopyNew()
	for distance := stride; distance < e.Params.N()/2; distance *= 2 {
		Check(e.RotateColumns(sum, distance, rotated))
		Check(e.Add(sum, rotated, sum))
	}
	return sum
}

// Tree multiplies the factors in a balanced tree. The first ones get the longest paths, so the
// shallowest should come first.
func Tree(factors []*rlwe.Ciphertext, times func(a, b *rlwe.Ciphertext) *rlwe.Ciphertext) *rlwe.Ciphertext {
	queue := slices.Clone(factors)
	for len(queue) > 1 {
		queue = append(queue[2:], times(queue[0], queue[1]))
	}
	return queue[0]
}

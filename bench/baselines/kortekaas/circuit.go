package kortekaas

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/tpch"
)

// word is the thesis's binary integer, lowest bit first, with one row in each slot.
type word []*rlwe.Ciphertext

// gates work on 0 and 1 modulo a large t, where XOR takes a product as AND does (Table I).
type gates struct{ stock.Evaluator }

func (g gates) and(a, b *rlwe.Ciphertext) *rlwe.Ciphertext { return g.Times(a, b) }

// xor is a + b - 2ab. The terms join before the rescale, which absorbs the noise of matching their scales.
func (g gates) xor(a, b *rlwe.Ciphertext) *rlwe.Ciphertext {
	out := stock.Must(g.MulRelinNew(a, b))
	stock.Check(g.Mul(out, -2, out))
	stock.Check(g.MulThenAdd(a, 1, out))
	stock.Check(g.MulThenAdd(b, 1, out))
	return g.Rescaled(out)
}

// compare is the circuit of Garay et al., with the costs of Table II for k bits:
// 5k - 3 products at depth 2 log2(k) + 1. Its equality is the thesis's too, a tree of AND over XNOR.
func (g gates) compare(x, y word) (less, equal *rlwe.Ciphertext) {
	if len(x) == 1 {
		return g.and(g.Not(x[0]), y[0]), g.Not(g.xor(x[0], y[0]))
	}
	half := len(x) / 2
	lowLess, lowEqual := g.compare(x[:half], y[:half])
	highLess, highEqual := g.compare(x[half:], y[half:])
	return g.xor(highLess, g.and(highEqual, lowLess)), g.and(highEqual, lowEqual)
}

func (g gates) holds(x word, relation tpch.Relation, y word) *rlwe.Ciphertext {
	if relation == tpch.AtMost {
		x, y = y, x
	}
	less, _ := g.compare(x, y)
	if relation == tpch.Less {
		return less
	}
	return g.Not(less)
}

package nshedb

import (
	"math/bits"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/tpch"
)

// comparer compares words that differ by less than t/2 (2.1.7).
type comparer struct {
	stock.Evaluator
	// fermat is t - 1, the power that takes every word but zero to 1.
	fermat  int
	odd     []uint64
	leading uint64
}

func newComparer(evaluator stock.Evaluator) comparer {
	t := evaluator.Params.PlaintextModulus()
	odd, leading := negativeCoefficients(t)
	return comparer{evaluator, int(t - 1), odd, leading}
}

func (c comparer) holds(x *rlwe.Ciphertext, relation tpch.Relation, y *rlwe.Ciphertext) *rlwe.Ciphertext {
	switch relation {
	case tpch.Less:
		return c.less(x, y)
	case tpch.AtMost:
		return c.Not(c.less(y, x))
	default:
		return c.Not(c.less(x, y))
	}
}

// less has depth log2(t - 1), and one more for its coefficients.
func (c comparer) less(x, y *rlwe.Ciphertext) *rlwe.Ciphertext {
	z := c.difference(x, y)
	highest := z.power(c.fermat)
	sum := z.oddTerms(c.odd, highest.Level(), c.Params.NewScale(1))
	c.relinearize(sum)
	stock.Check(c.MulThenAdd(highest, c.leading, sum))
	return c.Rescaled(sum)
}

func (c comparer) relinearize(a *rlwe.Ciphertext) {
	if a.Degree() == 2 {
		stock.Check(c.Relinearize(a, a))
	}
}

// difference keeps the powers of x - y that have been computed.
type difference struct {
	comparer
	powers map[int]*rlwe.Ciphertext
}

func (c comparer) difference(x, y *rlwe.Ciphertext) difference {
	return difference{c, map[int]*rlwe.Ciphertext{1: stock.Must(c.SubNew(x, y))}}
}

// power has the least depth. An odd one needs only odd powers and repeated squares.
func (z difference) power(exponent int) *rlwe.Ciphertext {
	if z.powers[exponent] == nil {
		high := 1 << (bits.Len(uint(exponent-1)) - 1)
		z.powers[exponent] = z.Times(z.power(high), z.power(exponent-high))
	}
	return z.powers[exponent]
}

// oddTerms evaluates the coefficients of z, z^3 and so on by baby steps and giant steps (5.3). The
// sum has that level and scale, and is yet to be relinearized and rescaled. As in Lattigo's own
// polynomials, each part is computed at the lowest level that serves.
func (z difference) oddTerms(coefficients []uint64, level int, scale rlwe.Scale) *rlwe.Ciphertext {
	count := len(coefficients)
	if count*count <= len(z.odd) {
		sum := bgv.NewCiphertext(z.Params, 1, level)
		sum.Scale = scale
		for i, coefficient := range coefficients {
			stock.Check(z.MulThenAdd(z.power(2*i+1), coefficient, sum))
		}
		return sum
	}
	giant, prime := z.power(count), z.Params.NewScale(z.Params.Q()[level+1])
	upper := z.oddTerms(coefficients[count/2:], level+1, scale.Div(giant.Scale).Mul(prime))
	z.relinearize(upper)
	sum := z.oddTerms(coefficients[:count/2], level, scale)
	stock.Check(z.MulThenAdd(z.Rescaled(upper), giant, sum))
	return sum
}

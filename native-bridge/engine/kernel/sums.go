package kernel

import (
	"slices"

	"github.com/tuneinsight/lattigo/v6/ring"
)

// The sums go coefficient by coefficient, as far as their outputs, which is a multiple of eight.
// An output may be its own base, or a vector of one of the first four terms.

// Pair is one limb of the two polynomials of a ciphertext.
type Pair = [2][]uint64

// Weighted stands for Weight * (Values - Bias). The weight is reduced; the values are below MaxModulus.
type Weighted struct {
	Weight uint64
	Values []uint64
	Bias   uint64
}

// Times is the term of a weight and unbiased values.
func Times(weight uint64, values []uint64) Weighted { return Weighted{Weight: weight, Values: values} }

// With is the same values at another weight.
func (w Weighted) With(weight uint64) Weighted { return Weighted{weight, w.Values, w.Bias} }

// Centre turns residues, in place, into a term that is the same for any prime: those above half the
// modulus stand for negative numbers.
func (p *Prime) Centre(residues []uint64) Weighted {
	half := p.Modulus / 2
	p.Weigh(residues, Weighted{1, residues, p.Minus(half)})
	return Weighted{1, residues, half}
}

// Scaled is a ciphertext and a plaintext factor, all reduced.
type Scaled struct {
	Factor []uint64
	Pair   Pair
}

// Weigh writes to out the sum of the terms.
func (p *Prime) Weigh(out []uint64, terms ...Weighted) {
	s := sum{kind: weigh, out: [][]uint64{out}, terms: make([]term, len(terms))}
	for i, t := range terms {
		s.terms[i] = term{weight: t.Weight, vectors: [4][]uint64{t.Values}}
		s.constant = (s.constant + p.Minus(p.Mul(t.Weight, t.Bias))) % p.Modulus
	}
	p.add(s)
}

// Multiply writes to out the product of reduced values.
func (p *Prime) Multiply(a, b, out []uint64) {
	p.add(sum{kind: multiply, out: [][]uint64{out}, terms: []term{{vectors: [4][]uint64{a, b}}}})
}

// Dot writes to out base, which is zero if empty, plus the terms.
func (p *Prime) Dot(base Pair, terms []Scaled, out Pair) {
	// A batch makes thousands of calls with a few terms each, which then leave no garbage.
	s := sum{kind: dot, base: base[:], out: out[:], terms: make([]term, 0, 4)}
	s.terms = slices.Grow(s.terms, len(terms))
	for _, t := range terms {
		s.terms = append(s.terms, term{vectors: [4][]uint64{t.Factor, t.Pair[0], t.Pair[1]}})
	}
	p.add(s)
}

// Tensor writes to out base, which is zero if empty, plus the products of pairs of linear polynomials.
func (p *Prime) Tensor(base [3][]uint64, products [][2]Pair, out [3][]uint64) {
	s := sum{kind: tensor, base: base[:], out: out[:], terms: make([]term, len(products))}
	for i, f := range products {
		s.terms[i].vectors = [4][]uint64{f[0][0], f[0][1], f[1][0], f[1][1]}
	}
	p.add(s)
}

// kind is in the order of the C table.
type kind int

const (
	weigh kind = iota
	multiply
	dot
	tensor
)

func (k kind) vectors() int { return int(k) + 1 }

// factors lists, for each output, the pairs of a term's vectors whose products it takes.
var factors = map[kind][][][2]int{
	multiply: {{{0, 1}}},
	dot:      {{{0, 1}}, {{0, 2}}},
	tensor:   {{{0, 2}}, {{0, 3}, {1, 2}}, {{1, 3}}},
}

type term struct {
	weight  uint64
	vectors [4][]uint64
}

type sum struct {
	kind      kind
	constant  uint64
	terms     []term
	base, out [][]uint64
}

func (p *Prime) add(s sum) {
	if len(s.out[0])%8 != 0 {
		panic("a sum's length must be a multiple of eight")
	}
	if p.roots != nil {
		vectorSum(p, s)
		return
	}
	const stretch = 256
	var partial [3][stretch]uint64
	for from := 0; from < len(s.out[0]); from += stretch {
		to := min(from+stretch, len(s.out[0]))
		for k := range s.out {
			p.addStretch(s, k, from, partial[k][:to-from])
		}
		for k, out := range s.out {
			copy(out[from:to], partial[k][:])
		}
	}
}

// addStretch is Lattigo's arithmetic on part of output k, which it keeps apart from the inputs.
func (p *Prime) addStretch(s sum, k, from int, out []uint64) {
	to := from + len(out)
	if s.base != nil && s.base[k] != nil {
		copy(out, s.base[k][from:])
	} else {
		for i := range out {
			out[i] = s.constant
		}
	}
	for _, t := range s.terms {
		if s.kind == weigh {
			p.MulScalarMontgomeryThenAdd(t.vectors[0][from:to], ring.MForm(t.weight, p.Modulus, p.BRedConstant), out)
			continue
		}
		for _, f := range factors[s.kind][k] {
			p.MulCoeffsBarrettThenAdd(t.vectors[f[0]][from:to], t.vectors[f[1]][from:to], out)
		}
	}
}

package cpu

import (
	"context"
	"slices"

	"tacit.dev/engine/guard"
	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// The sums are bound by memory. So an operand that its chunk does not keep is transformed a limb at a
// time, just before its use, and a stretch of the columns serves every row while it is cached.
const (
	termsAtOnce = 4
	stretch     = 4096
	// slabBytes bounds the operands that wait as coefficients.
	slabBytes = 8 << 20
)

// row is a list of one chunk's operands, with its dot product with each column. That is nil for zero.
type row struct {
	chunk    *encodedChunk
	operands []int
	sums     []ciphertext
}

// matrixProduct multiplies a few rows by the columns.
type matrixProduct struct {
	*scheme.Space
	level   int
	rows    []*row
	columns [][]ciphertext
}

// pass adds a few terms to one sum, or starts it.
type pass struct {
	sum     ciphertext
	starts  bool
	factors []*factor
	values  []ciphertext
}

// step is a few terms of every sum.
type step struct {
	unkept []*factor
	passes []pass
}

func (m *matrixProduct) run(ctx context.Context) error {
	var terms []int
	for t := range m.columns[0] {
		if slices.ContainsFunc(m.rows, func(r *row) bool { return !r.chunk.isZero(r.operands[t]) }) &&
			slices.ContainsFunc(m.columns, func(column []ciphertext) bool { return column[t] != nil }) {
			terms = append(terms, t)
		}
	}
	for len(terms) > 0 {
		var steps []step
		var unkept []*factor
		for len(terms) > 0 && 8*m.N()*len(unkept) < slabBytes {
			next := m.plan(terms[:min(termsAtOnce, len(terms))])
			steps, unkept, terms = append(steps, next), append(unkept, next.unkept...), terms[min(termsAtOnce, len(terms)):]
		}
		if err := m.addSlab(ctx, steps, unkept); err != nil {
			return err
		}
	}
	return nil
}

func (m *matrixProduct) plan(terms []int) (s step) {
	factors := make([][termsAtOnce]*factor, len(m.rows))
	for i, r := range m.rows {
		for k, t := range terms {
			if factors[i][k] = r.chunk.factor(r.operands[t]); factors[i][k] != nil && !factors[i][k].kept() {
				factors[i][k].place, s.unkept = len(s.unkept), append(s.unkept, factors[i][k])
			}
		}
	}
	for c, column := range m.columns {
		for i, r := range m.rows {
			p := pass{starts: r.sums[c] == nil}
			for k, t := range terms {
				if factors[i][k] != nil && column[t] != nil {
					p.factors, p.values = append(p.factors, factors[i][k]), append(p.values, column[t])
				}
			}
			if p.factors == nil {
				continue
			}
			if p.starts {
				r.sums[c] = ciphertext{m.Scratch(m.level), m.Scratch(m.level)}
			}
			p.sum = r.sums[c]
			s.passes = append(s.passes, p)
		}
	}
	return s
}

func (m *matrixProduct) addSlab(ctx context.Context, steps []step, unkept []*factor) error {
	defer func() {
		for _, f := range unkept {
			m.Recycle(f.coefficients)
		}
	}()
	if err := guard.Share(len(unkept), func(i int) error { return unkept[i].prepare() }); err != nil {
		return err
	}
	// A transform needs its whole limb.
	length := m.N()
	if len(unkept) == 0 {
		length = min(length, stretch)
	}
	return guard.Share((m.level+1)*m.N()/length, func(task int) error {
		j, from := task*length/m.N(), task*length%m.N()
		for _, s := range steps {
			if err := context.Cause(ctx); err != nil {
				return err
			}
			m.addStep(s, j, from, from+length)
		}
		return nil
	})
}

// addStep works on part of limb j.
func (m *matrixProduct) addStep(s step, j, from, end int) {
	transformed := m.Scratch(len(s.unkept) - 1)
	defer m.Recycle(transformed)
	for i, f := range s.unkept {
		f.transform(j, transformed.Coeffs[i])
	}
	var terms [termsAtOnce]kernel.Scaled
	for ; from < end; from += stretch {
		to := min(from+stretch, end)
		part := func(c ciphertext) kernel.Pair { return kernel.Pair{c[0].Coeffs[j][from:to], c[1].Coeffs[j][from:to]} }
		for _, p := range s.passes {
			for k, f := range p.factors {
				if terms[k].Pair = part(p.values[k]); f.kept() {
					terms[k].Factor = f.poly.Coeffs[j][from:to]
				} else {
					terms[k].Factor = transformed.Coeffs[f.place][from:to]
				}
			}
			var base kernel.Pair
			if !p.starts {
				base = part(p.sum)
			}
			m.Q[j].Dot(base, terms[:len(p.factors)], part(p.sum))
		}
	}
}

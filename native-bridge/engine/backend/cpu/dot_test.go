package cpu

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/source"
)

// randomChunk has operands that are empty, a single 1, and dense, and keeps some of them encoded.
func randomChunk(c *circuit.Circuit, random *rand.Rand) (plain backend.Plaintexts, partly backend.Chunk) {
	e := source.Entries{Starts: []int32{0}}
	for range c.Operands {
		count := []int{0, 1, 1, 500}[random.IntN(4)]
		for range count {
			e.Slots, e.Values = append(e.Slots, random.Int32N(int32(c.Space.N()))), append(e.Values, 1+random.Uint64N(uint64(2*count)))
		}
		e.Starts = append(e.Starts, int32(len(e.Slots)))
	}
	plain = fixture.Must(source.NewPlaintexts(c, e))
	return plain, fixture.Must(Backend{}.Encode(plain, random.Int64N(int64(c.Operands))*limbBytes(c, 3)))
}

// byLattigo is one dot product, term by term.
func byLattigo(e *evaluator, chunk backend.Plaintexts, operands []int, values []ciphertext) (sum ciphertext) {
	ringQ, factor, coefficients := e.space.At(3), e.space.At(3).NewPoly(), make([]uint64, e.space.N())
	for t, operand := range operands {
		if slots, entries := chunk.Entries(operand); len(slots) > 0 && values[t] != nil {
			if err := e.space.EncodeEntries(slots, entries, coefficients); err != nil {
				panic(err)
			}
			if e.space.Lift(coefficients, factor); sum == nil {
				sum = e.zero(3)
			}
			for k := range sum {
				ringQ.MulCoeffsBarrettThenAdd(factor, values[t][k], sum[k])
			}
		}
	}
	return sum
}

func TestAFamilyEqualsItsDotProductsOneByOne(t *testing.T) {
	e, inputs := newSetup().evaluator()
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []struct {
		rows, terms, columns, chunks int
		shared                       bool
	}{{1, 1, 1, 1, true}, {11, 3, 2, 1, true}, {2, 50, 2, 4, true}, {3, 6, 1, 3, false}, {1, 1, 3, 5, true}} {
		c, family := wideDot(shape.rows*shape.terms), &circuit.Family{Level: 3, Nodes: make([]int, shape.rows*shape.columns)}
		for r := range shape.rows {
			family.Rows = append(family.Rows, c.Nodes[2].Operands[r*shape.terms:][:shape.terms])
		}
		pick := func() ciphertext {
			return unwrap([]backend.Value{inputs[0], inputs[1], inputs[1], nil}[random.IntN(4)])
		}
		columns := make([][]backend.Value, shape.columns)
		for i := range shape.columns * shape.terms {
			value := wrap(pick())
			if !shape.shared {
				value = batched{pick(), pick(), pick()}
			}
			columns[i%shape.columns] = append(columns[i%shape.columns], value)
		}
		plain, batch := make([]backend.Plaintexts, shape.chunks), make([]backend.Chunk, shape.chunks)
		for i := range batch {
			plain[i], batch[i] = randomChunk(c, random)
		}
		values := fixture.Must(e.Dots(t.Context(), family, columns, batch))
		for i := range batch {
			for node, got := range ofChunk(values, i) {
				want := byLattigo(e, plain[i], family.Rows[node/shape.columns], ofChunk(columns[node%shape.columns], i))
				if (got == nil) != (want == nil) || (got != nil && (!got[0].Equal(&want[0]) || !got[1].Equal(&want[1]))) {
					t.Errorf("%v differs at node %d of chunk %d", shape, node, i)
				}
			}
		}
	}
}

func TestDotProductsEndWithTheCauseOfTheirContext(t *testing.T) {
	u := newSetup()
	e, inputs := u.evaluator()
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	cancel(cause)
	if v, err := e.Dots(ctx, u.circuit.Families[4], [][]backend.Value{inputs[:1]}, []backend.Chunk{u.chunk(u.x, u.y)}); v != nil || !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkDot(b *testing.B) {
	u := newSetup()
	e, inputs := u.evaluator()
	for name, chunk := range map[string]backend.Chunk{"entries": u.chunk(u.x, u.y), "encoded": fixture.Must(Backend{}.Encode(u.chunk(u.x, u.y), math.MaxInt64))} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				e.Release(fixture.Must(e.Dots(b.Context(), u.circuit.Families[4], [][]backend.Value{inputs[:1]}, []backend.Chunk{chunk}))[0])
			}
		})
	}
}

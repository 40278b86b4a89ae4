package cpu

import (
	"bytes"
	"encoding/json"
	"testing"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/run"
)

// sized is the CPU's arithmetic at a batch size of its own.
type sized struct {
	Backend
	size int
}

type sizedEvaluator struct {
	backend.Evaluator
	size int
}

func (b sized) NewEvaluator(c *circuit.Circuit, keys evalkey.Set) (backend.Evaluator, error) {
	e, err := b.Backend.NewEvaluator(c, keys)
	return sizedEvaluator{e, b.size}, err
}

func (e sizedEvaluator) BatchSize(int64) int { return e.size }

// totalOf adds up the last of those nodes, which follow the inputs x and y.
func totalOf(operands int, nodes ...circuit.Node) *circuit.Circuit {
	s := fixture.Space()
	nodes = append([]circuit.Node{{Op: circuit.Input, Level: 3}, {Op: circuit.Input, Level: 3}}, nodes...)
	return fixture.Must(circuit.Parse(s.Ring, fixture.Must(json.Marshal(map[string]any{
		"version": 1, "modulus": s.T, "operands": operands,
		"inputs":  []circuit.Port{{Node: 0, Parts: 1}, {Node: 1, Parts: 1}},
		"outputs": []circuit.Port{{Node: len(nodes), Parts: 1}},
		"nodes":   append(nodes, circuit.Node{Op: circuit.Total, Level: 3, Args: []int{len(nodes) - 1}}),
	}))))
}

// dotOf has so many terms, which take that many of the inputs in turn.
func dotOf(terms, inputs int) circuit.Node {
	dot := circuit.Node{Op: circuit.Dot, Level: 3}
	for i := range terms {
		dot.Args, dot.Operands = append(dot.Args, i%inputs), append(dot.Operands, i)
	}
	return dot
}

// wideDot totals y times a dot product of so many terms, which are x and y in turn.
func wideDot(terms int) *circuit.Circuit {
	return totalOf(terms, dotOf(terms, 2), circuit.Node{Op: circuit.Product, Level: 3, Args: []int{2, 1}})
}

// twoReaders totals the product of two dot products, which read the same operands.
func twoReaders(terms int) *circuit.Circuit {
	return totalOf(terms, dotOf(terms, 2), dotOf(terms, 1), circuit.Node{Op: circuit.Product, Level: 3, Args: []int{2, 3}})
}

func TestEveryBatchSizeGivesTheSameBits(t *testing.T) {
	u, s := newSetup(), fixture.Space()
	for _, u.circuit = range []*circuit.Circuit{everyOperation(), wideDot(11), wideDot(96), twoReaders(7)} {
		var keys []*evalkey.Key
		for purpose := range u.circuit.Keys {
			keys = append(keys, fixture.Must(evalkey.Read(s.Ring, u.key.ID, purpose, fixture.Must(u.key.EvaluationKey(purpose)))))
		}
		// The second chunk is empty, the others lack some operands, and they range from no operand
		// encoded to all.
		var chunks, whole []backend.Chunk
		for i := range 6 {
			operands := make([][]uint64, u.circuit.Operands)
			for j := range operands {
				if i != 1 && (i+j)%4 != 3 {
					operands[j] = fixture.Values(uint64(20*i+j), s.N(), s.T)
				}
			}
			whole = append(whole, fixture.Must(Backend{}.Encode(u.chunk(operands...), 1<<30)))
			if chunks = append(chunks, u.chunk(operands...)); i < 5 {
				chunks[i] = fixture.Must(Backend{}.Encode(u.chunk(operands...), int64(i*i)*limbBytes(u.circuit, 3)))
			}
		}
		reply := func(size int, chunks []backend.Chunk) []byte {
			query := fixture.Must(run.New(sized{size: size}, u.circuit, keys, u.inputs, 1<<30))
			defer query.Close()
			if err := query.Add(append([]backend.Chunk{chunks[0]}, chunks...)); err != nil {
				t.Fatal(err)
			}
			return fixture.Must(query.FinishUnsealed())[0]
		}
		want := reply(1, whole)
		for _, size := range []int{1, 2, 3, 6, 8} {
			if !bytes.Equal(reply(size, chunks), want) {
				t.Errorf("batches of %d give another reply on %d operands", size, u.circuit.Operands)
			}
		}
	}
}

func TestOnlyAWideDotProductWithMemoryToSpareIsBatched(t *testing.T) {
	wide := 2 * cachedBytes / (64 * fixture.Space().N())
	for _, c := range []struct {
		terms int
		limit int64
		want  int
	}{{wide, 1 << 30, maxBatch}, {wide, 2 * cachedBytes, 1}, {wide / 2, 1 << 30, 1}} {
		e := evaluator{circuit: wideDot(c.terms), space: fixture.Space()}
		if got := e.BatchSize(c.limit); got != c.want {
			t.Errorf("%d terms in %d bytes have batches of %d, not %d", c.terms, c.limit, got, c.want)
		}
	}
}

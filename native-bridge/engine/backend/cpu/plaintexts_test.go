package cpu

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"testing"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/run"
	"tacit.dev/engine/secret"
	"tacit.dev/engine/source"
)

// everyOperation computes total(p1 * (p0 * (rot(x, 2) + y) - y) * y).
func everyOperation() *circuit.Circuit {
	s := fixture.Space()
	return fixture.Must(circuit.Parse(s.Ring, fixture.Must(json.Marshal(map[string]any{
		"version": 1, "modulus": s.T, "operands": 2,
		"inputs":  []circuit.Port{{Node: 0, Parts: 1}, {Node: 1, Parts: 1}},
		"outputs": []circuit.Port{{Node: 12, Parts: 1}},
		"nodes": []circuit.Node{
			{Op: circuit.Input, Level: 3},
			{Op: circuit.Input, Level: 3},
			{Op: circuit.Rotate, Level: 3, Args: []int{0}, Value: 2},
			{Op: circuit.Add, Level: 3, Args: []int{2, 1}},
			{Op: circuit.Dot, Level: 3, Args: []int{3}, Operands: []int{0}},
			{Op: circuit.Rescale, Level: 2, Args: []int{4}},
			{Op: circuit.Lower, Level: 2, Args: []int{1}},
			{Op: circuit.Sub, Level: 2, Args: []int{5, 6}},
			{Op: circuit.Product, Level: 2, Args: []int{7, 6}},
			{Op: circuit.Dot, Level: 2, Args: []int{8}, Operands: []int{1}},
			{Op: circuit.Total, Level: 2, Args: []int{9}},
			{Op: circuit.Shift, Level: 2, Args: []int{10}, Value: 5},
			{Op: circuit.Shift, Level: 2, Args: []int{11}, Value: -5},
		},
	}))))
}

type setup struct {
	circuit *circuit.Circuit
	key     *secret.Key
	keys    []*evalkey.Key
	x, y    []uint64
	inputs  [][]byte
}

func newSetup() setup {
	s := fixture.Space()
	u := setup{circuit: everyOperation(), key: secret.Generate(s.Ring), x: fixture.Values(1, s.N(), s.T), y: fixture.Values(2, s.N(), s.T)}
	for purpose := range u.circuit.Keys {
		u.keys = append(u.keys, fixture.Must(evalkey.Read(s.Ring, u.key.ID, purpose, fixture.Must(u.key.EvaluationKey(purpose)))))
	}
	u.inputs = [][]byte{fixture.Must(u.key.Encrypt(s, 3, 1, u.x)), fixture.Must(u.key.Encrypt(s, 3, 1, u.y))}
	return u
}

// evaluator comes with the query's inputs.
func (u setup) evaluator() (e *evaluator, inputs []backend.Value) {
	e = fixture.Must(Backend{}.NewEvaluator(u.circuit, fixture.Must(evalkey.NewSet(u.circuit, u.keys)))).(*evaluator)
	for i, port := range u.circuit.Inputs {
		inputs = append(inputs, fixture.Must(e.ReadInput(port, u.inputs[i])))
	}
	return e, inputs
}

func (u setup) chunk(operands ...[]uint64) backend.Plaintexts {
	e := source.Entries{Starts: []int32{0}}
	for _, values := range operands {
		for slot, v := range values {
			e.Slots, e.Values = append(e.Slots, int32(slot)), append(e.Values, v)
		}
		e.Starts = append(e.Starts, int32(len(e.Slots)))
	}
	return fixture.Must(source.NewPlaintexts(u.circuit, e))
}

func resultsOf(n, width int) []backend.Seal {
	results := make([]int32, n)
	for i := range results {
		results[i] = int32(i / width)
	}
	return []backend.Seal{{Results: results}}
}

func TestRunAddsChunksAndMasksSlots(t *testing.T) {
	u, s := newSetup(), fixture.Space()
	n := s.N()
	p := [][]uint64{fixture.Values(3, n, s.T), fixture.Values(4, n, s.T), make([]uint64, n)}
	want := make([]uint64, n)
	for _, pair := range [][2]int{{0, 1}, {1, 0}, {2, 1}} {
		for i := range want {
			rotated := u.x[i/(n/2)*(n/2)+(i+2)%(n/2)]
			want[i] = (want[i] + s.Mul(p[pair[1]][i], s.Mul(s.Mul(p[pair[0]][i], rotated+u.y[i])+s.T-u.y[i], u.y[i]))) % s.T
		}
	}
	query := fixture.Must(run.New(Backend{}, u.circuit, u.keys, u.inputs, 1<<30))
	block := func(width int, offsets ...uint64) []uint64 {
		for _, batch := range [][]backend.Chunk{{u.chunk(p[0], p[1]), fixture.Must(Backend{}.Encode(u.chunk(p[1], p[0]), math.MaxInt64))}, {u.chunk(nil, p[1]), u.chunk(nil, nil)}} {
			if err := query.Add(batch); err != nil {
				t.Fatal(err)
			}
		}
		seals := resultsOf(n, width)
		seals[0].Offsets = offsets
		return fixture.Must(u.key.Decrypt(s, 1, fixture.Must(query.Finish(seals))[0]))
	}
	if !slices.Equal(block(1), want) {
		t.Fatal("wrong slots")
	}
	masked, unchanged := block(2), 0
	for i := 0; i < n; i += 2 {
		if (masked[i]+masked[i+1])%s.T != (want[i]+want[i+1])%s.T {
			t.Fatalf("the mask changed result %d", i/2)
		}
		if masked[i] == want[i] {
			unchanged++
		}
	}
	if unchanged > 4 {
		t.Errorf("%d slots are not masked", unchanged)
	}
	offsets := fixture.Values(5, n, s.T)
	moved := block(2, offsets...)
	for i := 0; i < n; i += 2 {
		if (moved[i]+moved[i+1])%s.T != (want[i]+want[i+1]+offsets[i]+offsets[i+1])%s.T {
			t.Fatalf("result %d lacks its offsets", i/2)
		}
	}
}

func TestRunRefusesWhatItCannotDo(t *testing.T) {
	u, other := newSetup(), newSetup()
	start := func(keys []*evalkey.Key, inputs [][]byte) error {
		_, err := run.New(Backend{}, u.circuit, keys, inputs, 1<<30)
		return err
	}
	chunks := []backend.Chunk{u.chunk(u.x, u.y)}
	cancelled, starved := fixture.Must(run.New(Backend{}, u.circuit, u.keys, u.inputs, 1<<30)), fixture.Must(run.New(Backend{}, u.circuit, u.keys, u.inputs, 1<<20))
	cancelled.Cancel()
	overLimit := starved.Add(chunks)
	_, afterFailure := starved.Finish(resultsOf(len(u.x), 1))
	for _, c := range []struct {
		err  error
		code guard.Code
	}{
		{start(u.keys[1:], u.inputs), guard.MissingKey},
		{start(append(u.keys[:1:1], other.keys...), u.inputs), guard.BadKey},
		{start(u.keys, other.inputs), guard.BadCiphertext},
		{start(u.keys, u.inputs[:1]), guard.BadCiphertext},
		{cancelled.Add(chunks), guard.Cancelled},
		{overLimit, guard.LimitExceeded},
		{afterFailure, guard.LimitExceeded},
	} {
		if guard.CodeOf(c.err) != c.code {
			t.Errorf("expected %s, got %v", c.code, c.err)
		}
	}
}

func TestALongOperationEndsWithTheCauseOfItsContext(t *testing.T) {
	u := newSetup()
	e, inputs := u.evaluator()
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	cancel(cause)
	if v, err := e.Apply(ctx, &u.circuit.Nodes[3], inputs, nil); v != nil || !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestAValueCountsEveryWord(t *testing.T) {
	e, _ := newSetup().evaluator()
	if got, want := fixture.Must(e.NewSum(circuit.SumShape{Level: 1, Polys: 3})).Bytes(), int64(3*2*e.space.N()*8); got != want {
		t.Errorf("counted %d bytes of %d", got, want)
	}
}

func BenchmarkOperations(b *testing.B) {
	u := newSetup()
	e, inputs := u.evaluator()
	batch := []backend.Chunk{u.chunk(u.x, u.y)}
	for _, i := range []int{2, 3, 5, 6, 8} {
		node := &u.circuit.Nodes[i]
		b.Run(string(node.Op), func(b *testing.B) {
			for b.Loop() {
				e.Release(fixture.Must(e.Apply(b.Context(), node, inputs[:len(node.Args)], batch)))
			}
		})
	}
	b.Run("seal", func(b *testing.B) {
		results := resultsOf(len(u.x), 4)
		for b.Loop() {
			fixture.Must(e.SealedReply(u.circuit.Outputs[0], nil, results[0]))
		}
	})
	b.Run("encrypt", func(b *testing.B) {
		for b.Loop() {
			fixture.Must(u.key.Encrypt(u.circuit.Space, 3, 1, u.x))
		}
	})
}

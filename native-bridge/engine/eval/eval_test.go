package eval

import (
	"encoding/json"
	"slices"
	"testing"

	"tacit.dev/engine/circuit"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/secret"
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
	keys    []*Key
	x, y    []uint64
	inputs  [][]byte
}

func newSetup() setup {
	s := fixture.Space()
	u := setup{circuit: everyOperation(), key: secret.Generate(s.Ring), x: fixture.Values(1, s.N(), s.T), y: fixture.Values(2, s.N(), s.T)}
	for purpose := range u.circuit.Keys {
		u.keys = append(u.keys, fixture.Must(ReadKey(s.Ring, u.key.ID, purpose, fixture.Must(u.key.EvaluationKey(purpose)))))
	}
	u.inputs = [][]byte{fixture.Must(u.key.Encrypt(s, 3, 1, u.x)), fixture.Must(u.key.Encrypt(s, 3, 1, u.y))}
	return u
}

func (u setup) chunk(operands ...[]uint64) *Chunk {
	e := Entries{Starts: []int32{0}}
	for _, values := range operands {
		for slot, v := range values {
			e.Slots, e.Values = append(e.Slots, int32(slot)), append(e.Values, v)
		}
		e.Starts = append(e.Starts, int32(len(e.Slots)))
	}
	return fixture.Must(NewChunk(u.circuit, e))
}

func resultsOf(n, width int) [][]int32 {
	results := make([]int32, n)
	for i := range results {
		results[i] = int32(i / width)
	}
	return [][]int32{results}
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
	run := fixture.Must(NewRun(u.circuit, u.keys, u.inputs, 1<<30))
	block := func(width int) []uint64 {
		for _, batch := range [][]*Chunk{{u.chunk(p[0], p[1]), fixture.Must(u.chunk(p[1], p[0]).Encoded())}, {u.chunk(nil, p[1]), u.chunk(nil, nil)}} {
			if err := run.Add(batch); err != nil {
				t.Fatal(err)
			}
		}
		return fixture.Must(u.key.Decrypt(s, 1, fixture.Must(run.Finish(resultsOf(n, width)))[0]))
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
	if run.Close(); run.memory.Load() != 0 {
		t.Errorf("%d bytes were not returned", run.memory.Load())
	}
}

func TestRunRefusesWhatItCannotDo(t *testing.T) {
	u, other := newSetup(), newSetup()
	start := func(keys []*Key, inputs [][]byte) error { _, err := NewRun(u.circuit, keys, inputs, 1<<30); return err }
	chunks := []*Chunk{u.chunk(u.x, u.y)}
	cancelled, starved := fixture.Must(NewRun(u.circuit, u.keys, u.inputs, 1<<30)), fixture.Must(NewRun(u.circuit, u.keys, u.inputs, 1<<20))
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

func TestPanicInATaskStopsEveryWorker(t *testing.T) {
	nothing := func() {}
	tasks := []task{
		{run: func() error { panic("broken") }, done: nothing, next: []int{1}},
		{run: func() error { t.Error("a dependent task ran"); return nil }, done: nothing, waiting: 1},
	}
	if err := schedule(tasks); err == nil {
		t.Fatal("the panic was lost")
	}
}

func BenchmarkOperations(b *testing.B) {
	u := newSetup()
	run := fixture.Must(NewRun(u.circuit, u.keys, u.inputs, 1<<40))
	chunk := u.chunk(u.x, u.y)
	for _, i := range []int{2, 3, 4, 5, 6, 8} {
		node := &u.circuit.Nodes[i]
		b.Run(string(node.Op), func(b *testing.B) {
			for b.Loop() {
				run.release(fixture.Must(run.apply(node, []value{run.held[0], run.held[1]}[:len(node.Args)], chunk)))
			}
		})
	}
	b.Run("seal", func(b *testing.B) {
		results := resultsOf(len(u.x), 4)
		for b.Loop() {
			fixture.Must(run.reply(0, results))
		}
	})
	b.Run("encrypt", func(b *testing.B) {
		for b.Loop() {
			fixture.Must(u.key.Encrypt(u.circuit.Space, 3, 1, u.x))
		}
	})
}

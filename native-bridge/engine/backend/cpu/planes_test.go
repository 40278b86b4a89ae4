package cpu

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

const (
	storedLevel       = 3
	scalarA, scalarB  = 1234, 56789
	scaleA, scaleB    = 11, 13
	planesInEachChunk = 2
)

// overPlanes takes scalars a and b and planes x and y. Its outputs are the totals of (b - a*x) * y + b*x,
// of -y and of b. Some nodes drop limbs, and y is read below the level that it is stored at.
func overPlanes() *circuit.Circuit { return overPlanesThen() }

// overPlanesThen has further nodes, of which the last is one more output.
func overPlanesThen(nodes ...circuit.Node) *circuit.Circuit {
	s, outputs := fixture.Space(), []circuit.Port{{Node: 8, Parts: 1}, {Node: 10, Parts: 1}, {Node: 12, Parts: 1}}
	if len(nodes) > 0 {
		outputs = append(outputs, circuit.Port{Node: 12 + len(nodes), Parts: 1})
	}
	return fixture.Must(circuit.Parse(s.Ring, fixture.Must(json.Marshal(map[string]any{
		"version": 1, "modulus": s.T, "operands": planesInEachChunk,
		"inputs":  []circuit.Port{{Node: 0, Parts: 1}, {Node: 1, Parts: 1}},
		"outputs": outputs,
		"nodes": append([]circuit.Node{
			{Op: circuit.Input, Level: 3, Scale: scaleA},
			{Op: circuit.Input, Level: 3, Scale: scaleB},
			{Op: circuit.Plane, Level: 3, Value: 0},
			{Op: circuit.Plane, Level: 2, Value: 1},
			{Op: circuit.Product, Level: 3, Args: []int{0, 2}},
			{Op: circuit.Lower, Level: 2, Args: []int{4}, Scale: scaleB},
			{Op: circuit.Negate, Level: 2, Args: []int{5}},
			{Op: circuit.Add, Level: 2, Args: []int{1, 6}},
			{Op: circuit.Accumulate, Level: 2, Args: []int{7, 3, 1, 2}},
			{Op: circuit.Negate, Level: 1, Args: []int{3}},
			{Op: circuit.Total, Level: 1, Args: []int{9}},
			{Op: circuit.Each, Level: 3, Args: []int{1}},
			{Op: circuit.Total, Level: 3, Args: []int{11}},
		}, nodes...),
	}))))
}

type table struct {
	circuit   *circuit.Circuit
	key       *secret.Key
	directory string
}

func newTable(t *testing.T) table {
	return table{overPlanes(), secret.Generate(fixture.Space().Ring), t.TempDir()}
}

func planeValues(chunk, plane int) []uint64 {
	return fixture.Values(uint64(chunk*planesInEachChunk+plane), fixture.Space().N(), fixture.Space().T)
}

// write stores a chunk's planes in one file.
func (b table) write(t *testing.T, chunk int) (planes []source.StoredPlane) {
	var data []byte
	file := filepath.Join(b.directory, fmt.Sprint(chunk))
	for plane := range planesInEachChunk {
		var words []int32
		for _, value := range planeValues(chunk, plane) {
			words = append(words, int32(value))
		}
		tag := uint64(chunk<<32 | plane)
		planes = append(planes, source.StoredPlane{File: file, Offset: int64(len(data)), Tag: tag, Label: fmt.Sprintf("Chunk %d", chunk)})
		data = append(data, fixture.Must(b.key.EncryptPlane(b.circuit.Space, storedLevel, tag, words))...)
	}
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return planes
}

func (b table) chunk(planes []source.StoredPlane) backend.Chunk {
	return fixture.Must(source.NewPlanes(b.circuit, fixture.Must(json.Marshal(planes))))
}

func (b table) start() *run.Run { return b.query()() }

// query starts runs of one request, which get no public key.
func (b table) query() func() *run.Run {
	s := b.circuit.Space
	var keys []*evalkey.Key
	for purpose := range b.circuit.Keys {
		keys = append(keys, fixture.Must(evalkey.Read(s.Ring, b.key.ID, purpose, fixture.Must(b.key.EvaluationKey(purpose)))))
	}
	inputs := [][]byte{
		fixture.Must(b.key.EncryptScalars(s, 3, scaleA, []uint64{scalarA})),
		fixture.Must(b.key.EncryptScalars(s, 3, scaleB, []uint64{scalarB})),
	}
	return func() *run.Run { return fixture.Must(run.New(Backend{}, b.circuit, keys, inputs, 1<<30)) }
}

func totalsOf(chunks []int) (totals [3][]uint64) {
	s := fixture.Space()
	for i := range totals {
		totals[i] = make([]uint64, s.N())
	}
	for _, chunk := range chunks {
		x, y := planeValues(chunk, 0), planeValues(chunk, 1)
		for slot := range x {
			products := s.Mul(scalarB+s.T-s.Mul(scalarA, x[slot]), y[slot]) + s.Mul(scalarB, x[slot])
			for i, term := range []uint64{products, s.T - y[slot], scalarB} {
				totals[i][slot] = (totals[i][slot] + term) % s.T
			}
		}
	}
	return totals
}

func TestStoredRunTotalsEachBlock(t *testing.T) {
	b, s := newTable(t), fixture.Space()
	query := b.start()
	for block, batches := range [][][]int{{{0, 1, 2}, {3}}, {{4, 5}}} {
		for _, batch := range batches {
			var chunks []backend.Chunk
			for _, chunk := range batch {
				chunks = append(chunks, b.chunk(b.write(t, chunk)))
			}
			if err := query.Add(chunks); err != nil {
				t.Fatal(err)
			}
		}
		replies := fixture.Must(query.Finish(nil))
		for i, want := range totalsOf(slices.Concat(batches...)) {
			var sum uint64
			for _, value := range want {
				sum += value
			}
			if !slices.Equal(fixture.Must(b.key.Decrypt(s, 1, replies[i])), want) || fixture.Must(b.key.DecryptSums(s, 1, replies[i]))[0] != sum {
				t.Errorf("output %d of block %d is wrong", i, block)
			}
		}
	}
}

func TestDamagedChunkIsNamedAndEndsTheRun(t *testing.T) {
	b := newTable(t)
	sound := b.write(t, 0)
	for cause, damage := range map[string]func(second *source.StoredPlane) error{
		"is missing":     func(p *source.StoredPlane) error { return os.Remove(p.File) },
		"cannot be read": func(p *source.StoredPlane) error { p.File = b.directory; return nil },
		"is cut short":   func(p *source.StoredPlane) error { return os.Truncate(p.File, p.Offset+1000) },
		"fails its checksum": func(p *source.StoredPlane) error {
			data := fixture.Must(os.ReadFile(p.File))
			data[p.Offset+1000] ^= 1
			return os.WriteFile(p.File, data, 0o600)
		},
		"belongs in another place": func(p *source.StoredPlane) error { p.File = sound[0].File; return nil },
		"belongs to another key":   func(p *source.StoredPlane) error { p.File = newTable(t).write(t, 1)[0].File; return nil },
	} {
		planes, query := b.write(t, 1), b.start()
		if err := damage(&planes[1]); err != nil {
			t.Fatal(err)
		}
		err := query.Add([]backend.Chunk{b.chunk(sound), b.chunk(planes)})
		if guard.CodeOf(err) != "DAMAGED_CHUNK" || !strings.HasPrefix(err.Error(), "Chunk 1 is damaged: a plane "+cause) {
			t.Errorf("a plane that %s gave %v", cause, err)
		}
		if replies, err := query.Finish(nil); replies != nil || guard.CodeOf(err) != guard.DamagedChunk {
			t.Errorf("after a plane that %s, finishing gave %v", cause, err)
		}
	}
}

func TestChunkMustBeOfItsCircuitsKind(t *testing.T) {
	stored, public := overPlanes(), everyOperation()
	errorOf := func(_ backend.Chunk, err error) error { return err }
	for name, err := range map[string]error{
		"plaintexts for planes": errorOf(source.NewPlaintexts(stored, source.Entries{Starts: []int32{0, 0, 0}})),
		"planes for plaintexts": errorOf(source.NewPlanes(public, []byte("[{},{}]"))),
		"too few planes":        errorOf(source.NewPlanes(stored, []byte("[{}]"))),
		"broken JSON":           errorOf(source.NewPlanes(stored, []byte("[{},{}"))),
	} {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

package fuzz_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/backend/cpu"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/run"
	"tacit.dev/engine/source"
)

const (
	operands     = 2
	bytesPerNode = 5
	maxNodes     = 12
)

var ops = []circuit.Op{
	circuit.Input, circuit.Add, circuit.Sub, circuit.Rotate, circuit.Shift, circuit.Dot, circuit.Product,
	circuit.Rescale, circuit.Lower, circuit.Total, circuit.Plane, circuit.Negate, circuit.Each, circuit.Accumulate,
}

// step is one node of a program, with its arguments given as distances back.
func step(op circuit.Op, level, first, second, value byte) []byte {
	return []byte{byte(slices.Index(ops, op)), level, first, second, value}
}

var (
	overPlaintexts = slices.Concat(
		step(circuit.Input, 3, 0, 0, 0), step(circuit.Rotate, 3, 1, 0, 2), step(circuit.Add, 3, 1, 2, 0),
		step(circuit.Dot, 3, 1, 0, 1), step(circuit.Rescale, 2, 1, 0, 0), step(circuit.Lower, 2, 5, 0, 0),
		step(circuit.Sub, 2, 1, 2, 0), step(circuit.Total, 2, 1, 0, 0), step(circuit.Shift, 2, 1, 0, 5))
	overPlanes = slices.Concat(
		step(circuit.Input, 2, 0, 0, 0), step(circuit.Plane, 1, 0, 0, 0), step(circuit.Plane, 2, 0, 0, 1),
		step(circuit.Negate, 1, 2, 0, 0), step(circuit.Each, 2, 4, 0, 0), step(circuit.Product, 1, 1, 2, 0),
		step(circuit.Accumulate, 1, 1, 4, 0))
)

// assemble writes a program as a circuit whose last node is its output. Most changes to a program
// get past the check, where most changes to JSON do not.
func assemble(program []byte) []byte {
	s := fixture.Space()
	c := circuit.Circuit{Version: 1, Modulus: s.T, Operands: operands}
	for i := range min(len(program)/bytesPerNode, maxNodes) {
		b := program[i*bytesPerNode:]
		node := circuit.Node{Op: ops[int(b[0])%len(ops)], Level: int(b[1]) % s.Params.QCount(), Value: int(int8(b[4]))}
		for _, back := range b[2:4] {
			if back %= maxNodes; back > 0 {
				node.Args = append(node.Args, i-int(back))
				node.Operands = append(node.Operands, node.Value)
			}
		}
		if node.Op == circuit.Input {
			c.Inputs = append(c.Inputs, circuit.Port{Node: i, Parts: 1})
		}
		c.Nodes, c.Outputs = append(c.Nodes, node), []circuit.Port{{Node: i, Parts: 1}}
	}
	return fixture.Must(json.Marshal(c))
}

// harness has what any circuit of the fixture's space needs to run.
type harness struct {
	keys   []*evalkey.Key
	inputs [][]byte
	planes string
}

func newHarness(f *testing.F) harness {
	s := fixture.Space()
	h := harness{planes: filepath.Join(f.TempDir(), "planes")}
	for _, purpose := range []codec.Purpose{codec.Public, codec.Relinearization, 1, 2} {
		h.keys = append(h.keys, fixture.Must(evalkey.Read(s.Ring, key().ID, purpose, fixture.Must(key().EvaluationKey(purpose)))))
	}
	for level := range s.Params.QCount() {
		h.inputs = append(h.inputs, fixture.Must(key().Encrypt(s, level, 1, make([]uint64, s.N()))))
	}
	if err := os.WriteFile(h.planes, fixture.Must(key().EncryptPlane(s, s.Params.MaxLevel(), planeTag, nil)), 0o600); err != nil {
		f.Fatal(err)
	}
	return h
}

// storedChunk reads one plane from the harness's own file, never from a path that the search made.
func (h harness) storedChunk(c *circuit.Circuit, offset int64, tag uint64, pattern source.Pattern) backend.Chunk {
	planes := []source.StoredPlane{{File: h.planes, Offset: offset, Tag: tag}, {Pattern: &pattern}}
	return fixture.Must(source.NewPlanes(c, fixture.Must(json.Marshal(planes))))
}

// run takes a chunk through to decrypted replies.
func (h harness) run(c *circuit.Circuit, chunk backend.Chunk) error {
	var inputs [][]byte
	for _, port := range c.Inputs {
		inputs = append(inputs, h.inputs[c.Nodes[port.Node].Level])
	}
	query, err := run.New(cpu.Backend{}, c, h.keys, inputs, 1<<30)
	if err != nil {
		return err
	}
	defer query.Close()
	if err := query.Add([]backend.Chunk{chunk}); err != nil {
		return err
	}
	replies, err := query.Finish(slices.Repeat([]backend.Seal{{Results: make([]int32, c.Space.N())}}, len(c.Outputs)))
	for _, reply := range replies {
		if err == nil {
			// A random circuit may have too much noise to decrypt, but its reply must parse.
			_, _, err = key().Phase(c.Space, 1, reply)
		}
	}
	return err
}

func FuzzCircuitJSON(f *testing.F) {
	f.Add(assemble(overPlaintexts))
	f.Add(assemble(overPlanes))
	f.Add([]byte(`{"version":1,"modulus":1}`))
	f.Add([]byte(`{"version":1,"modulus":16385,"operands":4194304}`))
	f.Add([]byte(strings.Repeat("[", 100)))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := circuit.Parse(fixture.Space().Ring, data)
		if err != nil {
			return
		}
		for i, node := range c.Nodes {
			if node.Scale == 0 || node.Scale >= c.Modulus || slices.ContainsFunc(node.Args, func(arg int) bool { return arg < 0 || arg >= i }) {
				t.Fatalf("node %d was accepted as %+v", i, node)
			}
		}
	})
}

// FuzzCheckedCircuitRuns holds the check to its word: what it accepts can run.
func FuzzCheckedCircuitRuns(f *testing.F) {
	h := newHarness(f)
	for _, program := range [][]byte{overPlaintexts, overPlanes} {
		fixture.Must(circuit.Parse(fixture.Space().Ring, assemble(program)))
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, program []byte) {
		c, err := circuit.Parse(fixture.Space().Ring, assemble(program))
		if err != nil {
			return
		}
		var chunk backend.Chunk
		if c.Stored {
			chunk = h.storedChunk(c, 0, planeTag, source.Pattern{Power: 2})
		} else {
			chunk = fixture.Must(source.NewPlaintexts(c, source.Entries{Starts: []int32{0, 0, 2}, Slots: []int32{0, 5}, Values: []uint64{3, 4}}))
		}
		// The harness has two of the rotation keys, and the room for flooding is the planner's to show.
		err = h.run(c, chunk)
		if err != nil && guard.CodeOf(err) != guard.MissingKey && !strings.Contains(err.Error(), "no room for flooding") {
			t.Fatal(err)
		}
	})
}

func FuzzChunkEntries(f *testing.F) {
	s := fixture.Space()
	c := fixture.Must(circuit.Parse(s.Ring, assemble(overPlaintexts)))
	f.Add(int32(0), int32(0), int32(2), int32(0), int32(5), uint64(3), uint64(4))
	f.Add(int32(0), int32(1), int32(2), int32(0), int32(s.N()-1), s.T-1, uint64(1))
	f.Add(int32(0), int32(3), int32(2), int32(0), int32(5), uint64(3), uint64(4))
	f.Add(int32(0), int32(0), int32(2), int32(-1), int32(s.N()), uint64(3), s.T)
	f.Fuzz(func(t *testing.T, first, middle, end, slotA, slotB int32, a, b uint64) {
		plaintexts, err := source.NewPlaintexts(c, source.Entries{Starts: []int32{first, middle, end}, Slots: []int32{slotA, slotB}, Values: []uint64{a, b}})
		if err != nil {
			return
		}
		chunk, err := cpu.Backend{}.Encode(plaintexts, 1<<20)
		if err != nil {
			t.Fatal(err)
		}
		chunk.Close()
	})
}

func FuzzStoredChunk(f *testing.F) {
	h := newHarness(f)
	c := fixture.Must(circuit.Parse(fixture.Space().Ring, assemble(overPlanes)))
	f.Add(int64(0), uint64(planeTag), uint64(0), uint64(3), uint8(0), uint64(0))
	f.Add(int64(0), uint64(planeTag), ^uint64(0), uint64(0), uint8(255), uint64(9))
	f.Add(int64(-1), uint64(planeTag), uint64(0), uint64(0), uint8(0), uint64(0))
	f.Add(int64(1)<<62, uint64(0), uint64(0), uint64(0), uint8(0), uint64(0))
	f.Fuzz(func(t *testing.T, offset int64, tag, first, power uint64, shift uint8, least uint64) {
		err := h.run(c, h.storedChunk(c, offset, tag, source.Pattern{First: first, Power: power, Shift: shift, Least: least}))
		if sound := offset == 0 && tag == planeTag; sound != (err == nil) || (!sound && guard.CodeOf(err) != guard.DamagedChunk) {
			t.Fatalf("got %v", err)
		}
	})
}

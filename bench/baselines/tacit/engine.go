// Package tacit times the engine's own operations, through its exported API.
package tacit

import (
	"encoding/json"

	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/backend/cpu"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/run"
	"tacit.dev/engine/scheme"
	"tacit.dev/engine/secret"
	"tacit.dev/engine/source"
)

const memoryLimit = 1 << 30

// Engine is a new key, whose pool of zeros is empty. It works at the top level.
type Engine struct {
	space *scheme.Space
	key   *secret.Key
	level int
}

// NewEngine takes parameters that list their primes.
func NewEngine(literal bgv.ParametersLiteral) (*Engine, error) {
	r, err := scheme.NewRing(literal.LogN, literal.Q, literal.P)
	if err != nil {
		return nil, err
	}
	space, err := r.Space(literal.PlaintextModulus)
	return &Engine{space, secret.Generate(r), r.Params.MaxLevel()}, err
}

// program is a circuit with its keys, and a chunk with no operands to run it on.
type program struct {
	*Engine
	circuit *circuit.Circuit
	keys    []*evalkey.Key
	chunks  []backend.Chunk
}

// compile makes a circuit that returns the last of the nodes. They follow the inputs, and so are
// numbered after them.
func (e *Engine) compile(inputs int, nodes ...circuit.Node) (*program, error) {
	draft := circuit.Circuit{Version: 1, Modulus: e.space.T}
	for i := range inputs {
		draft.Nodes = append(draft.Nodes, circuit.Node{Op: circuit.Input})
		draft.Inputs = append(draft.Inputs, circuit.Port{Node: i, Parts: 1})
	}
	draft.Nodes = append(draft.Nodes, nodes...)
	last := len(draft.Nodes) - 1
	draft.Nodes = append(draft.Nodes, circuit.Node{Op: circuit.Each, Args: []int{last}}, circuit.Node{Op: circuit.Total, Args: []int{last + 1}})
	draft.Outputs = []circuit.Port{{Node: last + 2, Parts: 1}}
	for i := range draft.Nodes {
		draft.Nodes[i].Level = e.level
	}
	text, err := json.Marshal(draft)
	if err != nil {
		return nil, err
	}
	p := &program{Engine: e}
	if p.circuit, err = circuit.Parse(e.space.Ring, text); err != nil {
		return nil, err
	}
	for purpose := range p.circuit.Keys {
		data, err := e.key.EvaluationKey(purpose)
		if err != nil {
			return nil, err
		}
		key, err := evalkey.Read(e.space.Ring, e.key.ID, purpose, data)
		if err != nil {
			return nil, err
		}
		p.keys = append(p.keys, key)
	}
	chunk, err := source.NewPlaintexts(p.circuit, source.Entries{Starts: []int32{0}})
	p.chunks = []backend.Chunk{chunk}
	return p, err
}

func (p *program) start(inputs ...[]byte) (*run.Run, error) {
	return run.New(cpu.Backend{}, p.circuit, p.keys, inputs, memoryLimit)
}

// finish closes the run and decrypts it. Each slot is a result of its own, so that none is masked.
func (p *program) finish(query *run.Run) ([]uint64, error) {
	defer query.Close()
	results := make([]int32, p.space.N())
	for i := range results {
		results[i] = int32(i)
	}
	replies, err := query.Finish([]backend.Seal{{Results: results}})
	if err != nil {
		return nil, err
	}
	return p.key.Decrypt(p.space, 1, replies[0])
}

// Package circuit parses and checks circuits: DAGs of ciphertext operations, given as plain data.
// The operations are defined in the Java enum Op.
package circuit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/scheme"
)

const formatVersion = 1

// Op is what a node does.
type Op string

// The operations.
const (
	Input   Op = "INPUT"
	Add     Op = "ADD"
	Sub     Op = "SUB"
	Rotate  Op = "ROTATE"
	Shift   Op = "SHIFT"
	Dot     Op = "DOT"
	Product Op = "PRODUCT"
	Rescale Op = "RESCALE"
	Lower   Op = "LOWER"
	Total   Op = "TOTAL"

	Plane      Op = "PLANE"
	Negate     Op = "NEGATE"
	Each       Op = "EACH"
	Accumulate Op = "ACCUMULATE"
	Weigh      Op = "WEIGH"
)

// Phase says how often a node runs.
type Phase int

// A node runs once a query, once a chunk, or once after the chunks of a block.
const (
	Shared Phase = iota
	PerChunk
	Final
)

// Node is one operation on earlier nodes.
type Node struct {
	Op       Op    `json:"op"`
	Level    int   `json:"level"`
	Args     []int `json:"args"`
	Operands []int `json:"operands"`
	Value    int   `json:"value"`
	// Scale is the factor, modulo t, by which the node's plaintext exceeds its value. An input, a
	// lowering or a weighing may state it, and otherwise it is derived.
	Scale uint64 `json:"scale"`

	Phase Phase `json:"-"`
	// Rescales marks a product that is made a level higher, and rescaled as it is relinearized.
	Rescales bool `json:"-"`
}

// Sums reports whether the node adds to a total once for each chunk.
func (n *Node) Sums() bool { return n.Op == Total || n.Op == Accumulate }

// Port is an input or output ciphertext that packs Parts vectors.
type Port struct {
	Node  int `json:"node"`
	Parts int `json:"parts"`
}

// Circuit is a checked circuit.
type Circuit struct {
	Version  int    `json:"version"`
	Modulus  uint64 `json:"modulus"`
	Operands int    `json:"operands"`
	Nodes    []Node `json:"nodes"`
	Inputs   []Port `json:"inputs"`
	Outputs  []Port `json:"outputs"`

	Space *scheme.Space `json:"-"`
	// OperandLevels holds the level at which each plaintext operand is used, or -1.
	OperandLevels []int `json:"-"`
	// Families holds those of the dot products, each under its first node.
	Families map[int]*Family `json:"-"`
	// Stored says that the operands are stored ciphertexts, not plaintexts of the service.
	Stored bool `json:"-"`
	// Packs says that a stored circuit only adds, rotates and shifts its totals. The outputs of
	// stretches of chunks then add up to those of the whole.
	Packs bool `json:"-"`
	// Keys holds the evaluation keys that a run needs.
	Keys map[codec.Purpose]bool `json:"-"`
}

const maxOperands = 1 << 22

// Parse reads a circuit and rejects any that could not run.
func Parse(r *scheme.Ring, data []byte) (*Circuit, error) {
	c := &Circuit{Keys: map[codec.Purpose]bool{}}
	if err := json.Unmarshal(data, c); err != nil {
		return nil, fmt.Errorf("unreadable circuit: %w", err)
	}
	if c.Version != formatVersion || c.Operands < 0 || c.Operands > maxOperands {
		return nil, fmt.Errorf("a circuit of version %d with %d operands is not supported", c.Version, c.Operands)
	}
	var err error
	if c.Space, err = r.Space(c.Modulus); err != nil {
		return nil, err
	}
	c.Stored = slices.ContainsFunc(c.Nodes, func(node Node) bool { return node.Op == Plane })
	if !c.Stored {
		c.Keys[codec.Public] = true
	}
	c.OperandLevels = make([]int, c.Operands)
	for i := range c.OperandLevels {
		c.OperandLevels[i] = -1
	}
	for i := range c.Nodes {
		if err := c.check(i); err != nil {
			return nil, fmt.Errorf("circuit node %d (%s): %w", i, c.Nodes[i].Op, err)
		}
	}
	if err := c.checkPorts(); err != nil {
		return nil, err
	}
	c.Packs = c.Stored && !slices.ContainsFunc(c.Nodes, c.outgrowsPacking)
	c.fuseRescalings()
	c.findFamilies()
	return c, nil
}

func (c *Circuit) outgrowsPacking(node Node) bool {
	return node.Phase == Final && !node.Sums() &&
		(!slices.Contains([]Op{Add, Sub, Rotate, Shift}, node.Op) ||
			slices.ContainsFunc(node.Args, func(arg int) bool { return c.Nodes[arg].Phase != Final }))
}

// Readers counts, for each node, the arguments and outputs that name it.
func (c *Circuit) Readers() []int {
	readers := make([]int, len(c.Nodes))
	for _, node := range c.Nodes {
		for _, arg := range node.Args {
			readers[arg]++
		}
	}
	for _, port := range c.Outputs {
		readers[port.Node]++
	}
	return readers
}

// fuseRescalings moves a product into the rescaling that alone reads it, and leaves it empty.
func (c *Circuit) fuseRescalings() {
	readers := c.Readers()
	for i := range c.Nodes {
		if node := &c.Nodes[i]; node.Op == Rescale {
			if product := &c.Nodes[node.Args[0]]; product.Op == Product && !product.Rescales && readers[node.Args[0]] == 1 {
				node.Op, node.Rescales, node.Args, product.Args = Product, true, product.Args, nil
			}
		}
	}
}

func (c *Circuit) checkPorts() error {
	fed := map[int]bool{}
	for i, port := range append(append([]Port{}, c.Inputs...), c.Outputs...) {
		if err := c.Space.CheckParts(port.Parts); err != nil {
			return err
		}
		if port.Node < 0 || port.Node >= len(c.Nodes) {
			return errors.New("a circuit port names no node")
		}
		if i < len(c.Inputs) {
			fed[port.Node] = true
		} else if c.Nodes[port.Node].Phase != Final {
			return errors.New("a circuit output must follow a total")
		}
	}
	for i, node := range c.Nodes {
		if fed[i] != (node.Op == Input) {
			return errors.New("circuit inputs and input nodes must match")
		}
	}
	return nil
}

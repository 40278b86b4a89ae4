package circuit

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"testing"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/internal/fixture"
)

// build parses nodes over one operand, and feeds each of their inputs.
func build(nodes ...Node) (*Circuit, error) {
	s := fixture.Space()
	var inputs []Port
	for i, node := range nodes {
		if node.Op == Input {
			inputs = append(inputs, Port{Node: i, Parts: 1})
		}
	}
	return Parse(s.Ring, fixture.Must(json.Marshal(Circuit{Version: formatVersion, Modulus: s.T, Operands: 1, Nodes: nodes, Inputs: inputs})))
}

var (
	input = Node{Op: Input, Level: 3}
	plane = Node{Op: Plane, Level: 3}
	dot   = Node{Op: Dot, Level: 3, Args: []int{0}, Operands: []int{0}}
)

func on(op Op, level int, args ...int) Node { return Node{Op: op, Level: level, Args: args} }

func scaled(node Node, scale uint64) Node {
	node.Scale = scale
	return node
}

func TestOnlyACircuitWithoutPlanesNeedsThePublicKey(t *testing.T) {
	for name, c := range map[string]struct {
		nodes  []Node
		stored bool
		keys   []codec.Purpose
	}{
		"plaintexts":         {[]Node{input, dot}, false, []codec.Purpose{codec.Public}},
		"no operands":        {[]Node{input, on(Each, 3, 0)}, false, []codec.Purpose{codec.Public}},
		"planes":             {[]Node{plane, on(Total, 3, 0)}, true, nil},
		"products of planes": {[]Node{input, plane, on(Accumulate, 3, 0, 1)}, true, []codec.Purpose{codec.Relinearization}},
	} {
		got := fixture.Must(build(c.nodes...))
		if got.Stored != c.stored || !slices.Equal(slices.Sorted(maps.Keys(got.Keys)), c.keys) {
			t.Errorf("%s: stored is %t, with keys %v", name, got.Stored, got.Keys)
		}
	}
}

func TestNodesAreCheckedForShapeScaleAndPhase(t *testing.T) {
	for name, c := range map[string]struct {
		nodes []Node
		want  error
	}{
		"a dot before a plane":          {[]Node{input, dot, plane}, errShape},
		"a dot after a plane":           {[]Node{input, plane, dot}, errShape},
		"a plane past the operands":     {[]Node{{Op: Plane, Value: 1}}, errShape},
		"a negative plane":              {[]Node{{Op: Plane, Value: -1}}, errShape},
		"a plane with an argument":      {[]Node{input, on(Plane, 3, 0)}, errShape},
		"a weighing without weights":    {[]Node{input, on(Weigh, 3, 0)}, errShape},
		"a negative weight":             {[]Node{input, {Op: Weigh, Level: 3, Args: []int{0}, Operands: []int{-1}}}, errShape},
		"a weight of t":                 {[]Node{input, {Op: Weigh, Level: 3, Args: []int{0}, Operands: []int{int(fixture.Space().T)}}}, errShape},
		"weighing two scales":           {[]Node{scaled(input, 5), plane, {Op: Weigh, Level: 2, Args: []int{0, 1}, Operands: []int{2, 3}}}, nil},
		"half a pair":                   {[]Node{plane, on(Accumulate, 3, 0, 0, 0)}, errShape},
		"a scale of t":                  {[]Node{scaled(input, fixture.Space().T)}, errShape},
		"a scale stated for a plane":    {[]Node{scaled(plane, 1)}, errShape},
		"a scale stated for a sum":      {[]Node{input, scaled(on(Add, 3, 0, 0), 1)}, errShape},
		"a scale stated for a rescale":  {[]Node{input, scaled(on(Rescale, 2, 0), 5)}, errShape},
		"a sum of two scales":           {[]Node{scaled(input, 5), plane, on(Add, 3, 0, 1)}, errScale},
		"products of two scales":        {[]Node{scaled(input, 5), plane, on(Accumulate, 3, 0, 1, 1, 1)}, errScale},
		"accumulating shared values":    {[]Node{input, on(Accumulate, 3, 0, 0)}, errPhase},
		"accumulating a total":          {[]Node{plane, on(Total, 3, 0), on(Accumulate, 3, 0, 1)}, errPhase},
		"repeating a total in a chunk":  {[]Node{plane, on(Total, 3, 0), on(Each, 3, 1)}, errPhase},
		"the total of a repeated input": {[]Node{input, on(Each, 3, 0), on(Total, 3, 1)}, nil},
		"products of one scale":         {[]Node{scaled(input, 5), plane, on(Accumulate, 3, 0, 1, 1, 0)}, nil},
	} {
		if _, err := build(c.nodes...); !errors.Is(err, c.want) {
			t.Errorf("%s gave %v, not %v", name, err, c.want)
		}
	}
}

func TestStatedScalesCarryThrough(t *testing.T) {
	s := fixture.Space()
	c := fixture.Must(build(scaled(input, 5), plane, scaled(on(Lower, 2, 1), 7), on(Negate, 2, 0), on(Product, 2, 2, 3), on(Rescale, 1, 4)))
	for i, want := range []uint64{5, 1, 7, 5, 35, s.Mul(35, s.Inverse(s.Params.Q()[2]))} {
		if got := c.Nodes[i].Scale; got != want {
			t.Errorf("node %d has scale %d, not %d", i, got, want)
		}
	}
}

func TestOnlyArithmeticAndLoweringDropSpareLimbs(t *testing.T) {
	const from = 2
	same, sameOrLower := []int{from}, []int{0, 1, from}
	for _, c := range []struct {
		node   Node
		levels []int
	}{
		{on(Add, 0, 1, 1), sameOrLower},
		{on(Sub, 0, 1, 1), sameOrLower},
		{on(Negate, 0, 1), sameOrLower},
		{on(Product, 0, 1, 1), sameOrLower},
		{on(Accumulate, 0, 1, 1), sameOrLower},
		{on(Lower, 0, 1), []int{0, 1}},
		{on(Rescale, 0, 1), []int{1}},
		{on(Total, 0, 1), same},
		{on(Each, 0, 0), same},
		{on(Shift, 0, 1), same},
		{Node{Op: Rotate, Args: []int{1}, Value: 1}, same},
		{dot, same},
	} {
		for level := range fixture.Space().Params.MaxLevel() + 1 {
			c.node.Level = level
			want := errLevel
			if slices.Contains(c.levels, level) {
				want = nil
			}
			if _, err := build(on(Input, from), on(Each, from, 0), c.node); !errors.Is(err, want) {
				t.Errorf("%s from level %d to %d gave %v", c.node.Op, from, level, err)
			}
		}
	}
}

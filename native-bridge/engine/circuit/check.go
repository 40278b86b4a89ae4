package circuit

import (
	"errors"
	"slices"

	"tacit.dev/engine/codec"
)

var (
	errShape = errors.New("wrong arguments")
	errLevel = errors.New("levels do not match")
	errPhase = errors.New("mixes chunk values with totals")
	errScale = errors.New("adds values of different scales")
)

// check validates node i against the nodes before it, and derives its phase and scale.
func (c *Circuit) check(i int) error {
	node := &c.Nodes[i]
	if node.Level < 0 || node.Level > c.Space.Params.MaxLevel() {
		return errLevel
	}
	if err := c.checkShape(node); err != nil {
		return err
	}
	perChunk := node.Op == Dot || node.Op == Plane || node.Op == Each
	for _, index := range node.Args {
		if index < 0 || index >= i {
			return errShape
		}
		arg := c.Nodes[index]
		if !allowsDrop(node.Op, arg.Level-node.Level) {
			return errLevel
		}
		perChunk = perChunk || arg.Phase == PerChunk
		node.Phase = max(node.Phase, arg.Phase)
	}
	switch {
	case perChunk && node.Phase == Final, node.Sums() && !perChunk:
		return errPhase
	case node.Sums():
		node.Phase = Final
	case perChunk:
		node.Phase = PerChunk
	}
	return c.deriveScale(node)
}

// allowsDrop says how far above a node its arguments may be. Arithmetic ignores spare limbs, which
// changes neither the scale nor the noise.
func allowsDrop(op Op, drop int) bool {
	switch op {
	case Rescale:
		return drop == 1
	case Lower:
		return drop >= 1
	case Add, Sub, Negate, Product, Accumulate, Weigh:
		return drop >= 0
	default:
		return drop == 0
	}
}

func (c *Circuit) checkShape(node *Node) error {
	args, valid := len(node.Args), false
	switch node.Op {
	case Input:
		valid = args == 0
	case Add, Sub:
		valid = args == 2
	case Plane:
		valid = args == 0 && node.Value >= 0 && node.Value < c.Operands
	case Rescale, Lower, Total, Negate, Each:
		valid = args == 1
	case Shift:
		valid = args == 1 && node.Value > -c.Space.N() && node.Value < c.Space.N()
	case Rotate:
		purpose := codec.Purpose(node.Value)
		valid = args == 1 && purpose > 0 && purpose.Check(c.Space.Ring) == nil
		c.Keys[purpose] = true
	case Product, Accumulate:
		valid = args > 0 && args%2 == 0
		c.Keys[codec.Relinearization] = true
	case Weigh:
		valid = args > 0 && args == len(node.Operands) &&
			!slices.ContainsFunc(node.Operands, func(weight int) bool { return weight < 0 || uint64(weight) >= c.Space.T })
	case Dot:
		// Only the outputs of a circuit without planes are sealed, so no other may read plaintexts.
		valid = args > 0 && args == len(node.Operands) && !c.Stored
		for _, operand := range node.Operands {
			if operand < 0 || operand >= c.Operands {
				return errShape
			}
			c.OperandLevels[operand] = max(c.OperandLevels[operand], node.Level)
		}
	}
	if !valid {
		return errShape
	}
	return nil
}

// deriveScale insists that added terms agree: Lattigo would align them at a cost in noise that the
// planner has not counted. Plaintext operands have scale 1.
func (c *Circuit) deriveScale(node *Node) error {
	s := c.Space
	if node.Scale != 0 {
		if node.Scale >= s.T || (node.Op != Input && node.Op != Lower && node.Op != Weigh) {
			return errShape
		}
		return nil
	}
	switch node.Op {
	case Input, Plane:
		node.Scale = 1
	case Rescale:
		node.Scale = s.Mul(c.Nodes[node.Args[0]].Scale, s.Inverse(s.Params.Q()[node.Level+1]))
	case Lower:
		node.Scale = c.levelScale(c.Nodes[node.Args[0]], node.Level)
	case Weigh:
		scale := c.levelScale(c.Nodes[node.Args[0]], node.Level)
		node.Scale = s.Mul(scale, scale)
	default:
		for i := 0; i < len(node.Args); i++ {
			scale := c.Nodes[node.Args[i]].Scale
			if node.Op == Product || node.Op == Accumulate {
				i++
				scale = s.Mul(scale, c.Nodes[node.Args[i]].Scale)
			}
			if node.Scale != 0 && node.Scale != scale {
				return errScale
			}
			node.Scale = scale
		}
	}
	return nil
}

// levelScale is the scale that squaring and rescaling from would reach at level, so that every
// value of one level has one scale.
func (c *Circuit) levelScale(from Node, level int) uint64 {
	s, scale := c.Space, from.Scale
	for l := from.Level; l > level; l-- {
		scale = s.Mul(s.Mul(scale, scale), s.Inverse(s.Params.Q()[l]))
	}
	return scale
}

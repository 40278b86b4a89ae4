package circuit

// SumShape is the size of a ciphertext that is added to in place.
type SumShape struct {
	Level int
	// Polys is three for products that are not yet relinearized, and otherwise two.
	Polys int
}

// TotalShape is the shape of a summing node's total until its block ends.
func (n *Node) TotalShape() SumShape {
	if n.Op == Accumulate {
		return SumShape{n.Level, 3}
	}
	return SumShape{n.Level, 2}
}

// PartialSum is a node whose value a partial result carries.
type PartialSum struct {
	Node  int
	Shape SumShape
}

// PartialSums lists what a partial result carries, in order: the outputs of a circuit that packs,
// which are far smaller than its totals, and otherwise the totals as they are.
func (c *Circuit) PartialSums() (sums []PartialSum) {
	isOutput := make([]bool, len(c.Nodes))
	for _, port := range c.Outputs {
		isOutput[port.Node] = true
	}
	for i := range c.Nodes {
		switch node := &c.Nodes[i]; {
		case c.Packs && isOutput[i]:
			sums = append(sums, PartialSum{i, SumShape{node.Level, 2}})
		case !c.Packs && node.Sums():
			sums = append(sums, PartialSum{i, node.TotalShape()})
		}
	}
	return sums
}

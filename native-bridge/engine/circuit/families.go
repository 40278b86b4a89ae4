package circuit

import (
	"fmt"
	"slices"
)

// earlyBytes bounds the results that families compute ahead of their place in the circuit.
const earlyBytes = 128 << 20

// Family is dot products that make up a product of two matrices, so that together they read each
// operand and each argument once. All their arguments are there by the time of the first of them.
type Family struct {
	Level int
	// Rows has lists of operands, and Columns lists of arguments, all of one length.
	Rows, Columns [][]int
	// Nodes has the dot product of each row with each column, row after row.
	Nodes []int
}

// findFamilies puts every dot product in one family.
func (c *Circuit) findFamilies() {
	c.Families = map[int]*Family{}
	var dots []int
	bytes := 0
	for i, node := range c.Nodes {
		if node.Op != Dot {
			continue
		}
		if bytes += 16 * (node.Level + 1) * c.Space.N(); bytes > earlyBytes {
			c.addFamilies(dots)
			dots, bytes = nil, 0
		}
		dots = append(dots, i)
	}
	c.addFamilies(dots)
}

func (c *Circuit) addFamilies(dots []int) {
	rows := groupBy(dots, func(dot int) string {
		node := c.Nodes[dot]
		// To wait for another dot product's arguments, a chunk would have to keep this one's.
		if slices.ContainsFunc(node.Args, func(arg int) bool { return c.Nodes[arg].Phase != Shared }) {
			return fmt.Sprint(dot)
		}
		return fmt.Sprint(node.Level, node.Operands)
	})
	columns := func(row []int) (args [][]int) {
		for _, dot := range row {
			args = append(args, c.Nodes[dot].Args)
		}
		return args
	}
	for _, alike := range groupBy(rows, func(row []int) string { return fmt.Sprint(columns(row)) }) {
		family := &Family{Level: c.Nodes[alike[0][0]].Level, Columns: columns(alike[0]), Nodes: slices.Concat(alike...)}
		for _, row := range alike {
			family.Rows = append(family.Rows, c.Nodes[row[0]].Operands)
		}
		c.Families[family.Nodes[0]] = family
	}
}

// groupBy keeps the order of the items, and the groups in that of their first ones.
func groupBy[T any](items []T, keyOf func(T) string) (groups [][]T) {
	places := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

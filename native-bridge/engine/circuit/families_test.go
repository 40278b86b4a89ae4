package circuit

import (
	"reflect"
	"slices"
	"testing"

	"tacit.dev/engine/internal/fixture"
)

func familiesOf(dots ...Node) map[int]*Family {
	inputs := []Node{{Op: Input}, {Op: Input}, {Op: Each, Phase: PerChunk}, {Op: Each, Phase: PerChunk}}
	c := &Circuit{Space: fixture.Space(), Nodes: append(inputs, dots...)}
	c.findFamilies()
	return c.Families
}

func dotOf(arg, operand int) Node { return Node{Op: Dot, Args: []int{arg}, Operands: []int{operand}} }

func TestDotProductsOfSharedValuesMakeAMatrixInAnyOrder(t *testing.T) {
	got := familiesOf(dotOf(0, 7), dotOf(0, 8), dotOf(1, 7), dotOf(1, 9), dotOf(1, 8))
	want := map[int]*Family{
		4: {Rows: [][]int{{7}, {8}}, Columns: [][]int{{0}, {1}}, Nodes: []int{4, 6, 5, 8}},
		7: {Rows: [][]int{{9}}, Columns: [][]int{{1}}, Nodes: []int{7}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestNoDotProductWaitsForAnotherValueOfItsChunk(t *testing.T) {
	got := familiesOf(dotOf(2, 7), dotOf(3, 7), dotOf(2, 8))
	if len(got) != 2 || !slices.Equal(got[4].Nodes, []int{4, 6}) || !slices.Equal(got[5].Nodes, []int{5}) {
		t.Errorf("got %v", got)
	}
}

func TestFamiliesComputeLittleAhead(t *testing.T) {
	most := earlyBytes / (16 * fixture.Space().N())
	var dots []Node
	for operand := range 3 * most {
		dots = append(dots, dotOf(0, operand))
	}
	found := 0
	for _, family := range familiesOf(dots...) {
		if found += len(family.Nodes); len(family.Nodes) > most+1 {
			t.Errorf("a family has %d nodes", len(family.Nodes))
		}
	}
	if found != len(dots) {
		t.Errorf("%d of %d dot products have a family", found, len(dots))
	}
}

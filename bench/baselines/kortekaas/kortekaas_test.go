package kortekaas

import (
	"testing"

	"tacit.dev/baselines/internal/fixture"
	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/tpch"
)

func TestEveryPairOfFourBitsComparesAtTheThesisDepth(t *testing.T) {
	const depth = 5
	key := fixture.InsecureKey(8, depth+1, Rings[0].PlaintextModulus)
	var xs, ys []uint64
	for pair := range uint64(256) {
		xs, ys = append(xs, pair/16), append(ys, pair%16)
	}
	g, x, y := gates{key.NewEvaluator(0)}, encryptWord(key, xs, 4), encryptWord(key, ys, 4)
	expect := func(name any, got []uint64, holds func(x, y uint64) bool) {
		for i := range got {
			if got[i] > 1 || (got[i] == 1) != holds(xs[i], ys[i]) {
				t.Fatalf("relation %v of %d and %d gave %d", name, xs[i], ys[i], got[i])
			}
		}
	}
	less, equal := g.compare(x, y)
	if less.Level() != 0 || equal.Level() != depth-3 {
		t.Errorf("levels are %d and %d", less.Level(), equal.Level())
	}
	expect("=", key.Decrypt(equal), func(x, y uint64) bool { return x == y })
	for _, relation := range []tpch.Relation{tpch.Less, tpch.AtMost, tpch.AtLeast} {
		expect(relation, key.Decrypt(g.holds(x, relation, y)), relation.Holds)
	}
}

func TestQ6IsExactBeyondOneModulus(t *testing.T) {
	var keys [2]*stock.Key
	for i, literal := range Rings {
		keys[i] = fixture.InsecureKey(8, len(literal.LogQ), literal.PlaintextModulus)
	}
	items, _ := fixture.Tables(250)
	query := tpch.Q6(items)
	if _, err := Run(keys, "Q6", query); err != nil || query.Totals()[0][0] < Rings[0].PlaintextModulus {
		t.Fatalf("%v: %v", query.Totals(), err)
	}
}

package nshedb

import (
	"slices"
	"testing"

	"tacit.dev/baselines/internal/fixture"
	"tacit.dev/baselines/tpch"
)

func TestEveryDifferenceComparesRight(t *testing.T) {
	const words = 128
	key := fixture.InsecureKey(7, 10, 257)
	c, values := newComparer(key.NewEvaluator(0)), make([]uint64, words)
	for i := range values {
		values[i] = uint64(i)
	}
	for _, constant := range []uint64{0, 50, words - 1} {
		x, y := key.Encrypt(values), key.Encrypt(slices.Repeat([]uint64{constant}, words))
		for _, relation := range []tpch.Relation{tpch.Less, tpch.AtMost, tpch.AtLeast} {
			for value, got := range key.Decrypt(c.holds(x, relation, y)) {
				if got != bit(relation.Holds(uint64(value), constant)) {
					t.Fatalf("relation %d of %d and %d gave %d", relation, value, constant, got)
				}
			}
		}
	}
}

func TestQ6FitsTheLevelsAndWraps(t *testing.T) {
	key := fixture.InsecureKey(5, len(Ring.LogQ), Ring.PlaintextModulus)
	items, _ := fixture.Tables(key.Params.N() - 1)
	query := tpch.Q6(items)
	result, err := Run(key, "Q6", query)
	if err != nil || query.Totals()[0][0] < result.Modulus {
		t.Fatalf("%v of %v: %v", result, query.Totals(), err)
	}
}

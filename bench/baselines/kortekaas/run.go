// Package kortekaas filters and sums one chunk of rows whose filter columns are encrypted bit by bit,
// as in Kortekaas's thesis "Access Pattern Hiding Aggregation over Encrypted Databases".
package kortekaas

import (
	"slices"
	"sync"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/timing"
	"tacit.dev/baselines/tpch"
)

// Rings have the thesis's degree, its depth for Q6 and its two moduli of 29 bits (V-C). Its BFV
// becomes BGV, whose product is the faster one in Lattigo and gets cheaper level by level.
var Rings = [2]bgv.ParametersLiteral{ringFor(536608769), ringFor(535756801)}

func ringFor(t uint64) bgv.ParametersLiteral {
	return bgv.ParametersLiteral{
		LogN:             15,
		LogQ:             append([]int{58}, slices.Repeat([]int{48}, 12)...),
		LogP:             slices.Repeat([]int{58}, 4),
		PlaintextModulus: t,
	}
}

// Run times the server's work on a query with one sum and no groups. The whole circuit runs under
// each key's modulus, on a core of its own.
func Run(keys [2]*stock.Key, name string, query tpch.Query) (tpch.Result, error) {
	instances := [2]instance{encrypt(keys[0], query), encrypt(keys[1], query)}
	var sums [2]*rlwe.Ciphertext
	spent := timing.Measure(func() {
		var running sync.WaitGroup
		for i := range instances {
			running.Go(func() { sums[i] = instances[i].evaluate() })
		}
		running.Wait()
	})
	total := chineseRemainder(
		keys[0].Decrypt(sums[0])[0], keys[0].Params.PlaintextModulus(),
		keys[1].Decrypt(sums[1])[0], keys[1].Params.PlaintextModulus())
	answer, err := query.Check(tpch.Totals{{total}})
	return tpch.Result{Name: name, Spent: spent, Answer: answer}, err
}

// chineseRemainder is the number that is a modulo p and b modulo q, for primes under 2^32.
func chineseRemainder(a, p, b, q uint64) uint64 {
	return a + p*((b+q-a%q)%q*ring.ModExp(p%q, q-2, q)%q)
}

// instance is what the server holds under one modulus.
type instance struct {
	gates
	filters []filter
	factors []*rlwe.Ciphertext
}

type filter struct {
	column, constant word
	relation         tpch.Relation
}

func encrypt(key *stock.Key, query tpch.Query) instance {
	in, columns := instance{gates: gates{key.NewEvaluator(0)}}, map[*tpch.Column]word{}
	for _, bound := range query.Bounds {
		if columns[bound.Column] == nil {
			columns[bound.Column] = encryptWord(key, bound.Values, bound.Bits)
		}
		constant := encryptWord(key, slices.Repeat([]uint64{bound.Constant}, key.Params.N()), bound.Bits)
		in.filters = append(in.filters, filter{columns[bound.Column], constant, bound.Relation})
	}
	for _, factor := range query.Measures[0].Factors {
		in.factors = append(in.factors, key.Encrypt(factor))
	}
	return in
}

func encryptWord(key *stock.Key, values []uint64, bits int) (w word) {
	plane := make([]uint64, len(values))
	for bit := range bits {
		for row, value := range values {
			plane[row] = value >> bit & 1
		}
		w = append(w, key.Encrypt(plane))
	}
	return w
}

func (in instance) evaluate() *rlwe.Ciphertext {
	var masks []*rlwe.Ciphertext
	for _, f := range in.filters {
		masks = append(masks, in.holds(f.column, f.relation, f.constant))
	}
	return in.SumSlots(in.Times(stock.Tree(masks, in.and), stock.Tree(in.factors, in.Times)), 1)
}

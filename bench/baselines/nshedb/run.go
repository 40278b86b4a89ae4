// Package nshedb filters and sums one chunk of encrypted words as the NSHEDB paper does. Section
// numbers are the paper's.
package nshedb

import (
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"

	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/timing"
	"tacit.dev/baselines/tpch"
)

// Ring has the paper's degree and t, with 17 levels for a comparison and 3 for Q6's products. The
// paper's BFV becomes BGV, whose product is the faster one in Lattigo and gets cheaper level by level.
var Ring = bgv.ParametersLiteral{
	LogN:             15,
	LogQ:             append([]int{44}, slices.Repeat([]int{35}, 20)...),
	LogP:             []int{41, 41, 41},
	PlaintextModulus: 65537,
}

// Run times the server's work on a query with one sum and no groups.
//
// A word holds neither a price nor the total, so the answer is a residue modulo t. One residue
// proves little, so each row's term is checked as well.
func Run(key *stock.Key, name string, query tpch.Query) (tpch.Result, error) {
	c, t := newComparer(key.NewEvaluator(0)), key.Params.PlaintextModulus()
	var columns, constants, factors []*rlwe.Ciphertext
	for _, bound := range query.Bounds {
		columns = append(columns, key.Encrypt(bound.Values))
		constants = append(constants, key.Encrypt(slices.Repeat([]uint64{bound.Constant}, key.Params.N())))
	}
	measure := query.Measures[0]
	for _, factor := range measure.Factors {
		factors = append(factors, key.Encrypt(factor))
	}

	var terms, sum *rlwe.Ciphertext
	spent := timing.Measure(func() {
		masks := inParallel(len(columns), func(i int) *rlwe.Ciphertext {
			return c.holds(columns[i], query.Bounds[i].Relation, constants[i])
		})
		terms = stock.Tree(append([]*rlwe.Ciphertext{stock.Tree(factors, c.Times)}, masks...), c.Times)
		sum = c.SumSlots(terms, 1)
	})

	got := key.Decrypt(terms)
	for row := range query.Rows() {
		if got[row] != bit(query.Selects(row))*measure.At(row)%t {
			return tpch.Result{}, fmt.Errorf("row %d decrypts to something else", row)
		}
	}
	total := key.Decrypt(sum)[0]
	if want := query.Totals()[0][0] % t; total != want {
		return tpch.Result{}, fmt.Errorf("the answer decrypts to %d, not %d", total, want)
	}
	return tpch.Result{Name: name, Spent: spent, Answer: query.Format(tpch.Totals{{total}}), Modulus: t}, nil
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// inParallel gives each predicate a core (5.3). The rest wait, as each holds a gigabyte of powers.
func inParallel(count int, compute func(int) *rlwe.Ciphertext) []*rlwe.Ciphertext {
	results, cores := make([]*rlwe.Ciphertext, count), make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i := range count {
		cores <- struct{}{}
		running.Go(func() {
			results[i] = compute(i)
			<-cores
		})
	}
	running.Wait()
	return results
}

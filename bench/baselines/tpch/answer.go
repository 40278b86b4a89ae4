package tpch

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"tacit.dev/baselines/timing"
)

// Result is one timed run of a query.
type Result struct {
	Name string `json:"name"`
	// Rows counts line items.
	Rows   int `json:"rows"`
	Chunks int `json:"chunks,omitempty"`
	timing.Spent
	// FixedSeconds is the part of the CPU time that does not depend on the rows.
	FixedSeconds float64 `json:"fixedSeconds,omitempty"`
	Answer       Answer  `json:"answer,omitempty"`
	// Modulus is set where the answer is only a residue. It applies to the digits without their point.
	Modulus uint64 `json:"modulus,omitempty"`
}

// Totals has an integer for each group and measure.
type Totals [][]uint64

// Answer has a row for each group: its key, and then its measures as decimals.
type Answer [][]any

// NewTotals is all zero.
func (q Query) NewTotals() Totals {
	totals := make(Totals, len(q.Groups))
	for i := range totals {
		totals[i] = make([]uint64, len(q.Measures))
	}
	return totals
}

// Totals runs the query in plaintext.
func (q Query) Totals() Totals {
	totals := q.NewTotals()
	for g, group := range q.Groups {
		for row := group.Start; row < group.End; row++ {
			if q.Selects(row) {
				for m, measure := range q.Measures {
					totals[g][m] += measure.At(row)
				}
			}
		}
	}
	return totals
}

// Check returns the answer that decrypted totals give, unless the plaintext query has another.
func (q Query) Check(got Totals) (Answer, error) {
	if want := q.Totals(); !slices.EqualFunc(got, want, slices.Equal) {
		return nil, fmt.Errorf("the answer decrypts to %v, not %v", got, want)
	}
	return q.Format(got), nil
}

// Format leaves out a group with no selected row, as SQL does.
func (q Query) Format(totals Totals) (answer Answer) {
	for g, group := range q.Groups {
		if len(group.Key) > 0 && slices.Max(totals[g]) == 0 {
			continue
		}
		var row []any
		for _, key := range group.Key {
			row = append(row, key)
		}
		for m, measure := range q.Measures {
			unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(measure.Decimals)), nil)
			total := new(big.Rat).SetFrac(new(big.Int).SetUint64(totals[g][m]), unit)
			row = append(row, json.Number(total.FloatString(measure.Decimals)))
		}
		answer = append(answer, row)
	}
	return answer
}

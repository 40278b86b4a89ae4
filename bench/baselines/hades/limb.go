package hades

import (
	"github.com/tuneinsight/lattigo/v6/core/rlwe"

	"tacit.dev/baselines/tpch"
)

// limbBits keeps the sum over a chunk below t (4.4).
const limbBits = 3

// limb is one partial sum: some bits of a measure, over the rows of a group that lie in one chunk.
// Groups follow each other with no padding, so that the work grows evenly with the rows.
type limb struct {
	group, measure, shift int
	start, end            int
}

// limbsOf gives a measure only the limbs that its largest value needs.
func limbsOf(query tpch.Query, slots int) (limbs []limb) {
	for m, measure := range query.Measures {
		var largest uint64
		for row := range query.Rows() {
			largest = max(largest, measure.At(row))
		}
		for g, group := range query.Groups {
			for start := group.Start; start < group.End; start += slots - start%slots {
				for shift := 0; largest>>shift > 0; shift += limbBits {
					limbs = append(limbs, limb{g, m, shift, start, min(group.End, start+slots-start%slots)})
				}
			}
		}
	}
	return limbs
}

// weigh multiplies each limb by the indicator of its chunk.
func (s *server) weigh(query tpch.Query, indicators []*rlwe.Ciphertext, limbs []limb) (products []*rlwe.Ciphertext) {
	values := make([]uint64, s.slots)
	for _, l := range limbs {
		clear(values)
		for row := l.start; row < l.end; row++ {
			values[row%s.slots] = query.Measures[l.measure].At(row) >> l.shift % (1 << limbBits)
		}
		products = append(products, s.addProduct(indicators[l.start/s.slots], s.encode(values), s.zero()))
	}
	return products
}

// recompose is the analyst's last step.
func recompose(query tpch.Query, limbs []limb, sums []uint64) tpch.Totals {
	totals := query.NewTotals()
	for i, l := range limbs {
		totals[l.group][l.measure] += sums[i] << l.shift
	}
	return totals
}

package cpu

import (
	"context"
	"slices"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/guard"
)

// rowsAtOnce is how many rows share one reading of the columns.
const rowsAtOnce = 8

func (e *evaluator) Dots(ctx context.Context, family *circuit.Family, columns [][]backend.Value, batch []backend.Chunk) ([]backend.Value, error) {
	rows := make([][]*row, len(batch))
	for i, chunk := range batch {
		own := plainOperandsOf(chunk)
		for _, operands := range family.Rows {
			rows[i] = append(rows[i], &row{chunk: own, operands: operands, sums: make([]ciphertext, len(columns))})
		}
	}
	products := e.products(family.Level, rows, columns)
	err := guard.Share(len(products), func(i int) error { return products[i].run(ctx) })
	values := make([]backend.Value, len(family.Nodes))
	for i := range values {
		sums := make(batched, len(batch))
		for chunk := range sums {
			sums[chunk] = rows[chunk][i/len(columns)].sums[i%len(columns)]
		}
		if err != nil {
			e.Release(sums)
		}
		values[i] = sums.value()
	}
	if err != nil {
		return nil, err
	}
	return values, nil
}

// products deals out the rows of each chunk. Where the chunks share the columns, they go together.
func (e *evaluator) products(level int, rows [][]*row, columns [][]backend.Value) (products []*matrixProduct) {
	if !slices.ContainsFunc(slices.Concat(columns...), func(v backend.Value) bool { _, own := v.(batched); return own }) {
		rows = [][]*row{slices.Concat(rows...)}
	}
	for chunk, own := range rows {
		values := make([][]ciphertext, len(columns))
		for i, column := range columns {
			values[i] = ofChunk(column, chunk)
		}
		// A product keeps a core busy for each limb, so many cores want more products.
		parts := max((len(own)+rowsAtOnce-1)/rowsAtOnce, min(len(own), (guard.Workers()+level)/(level+1)))
		for part := range parts {
			products = append(products, &matrixProduct{Space: e.space, level: level, columns: values, rows: own[part*len(own)/parts : (part+1)*len(own)/parts]})
		}
	}
	return products
}

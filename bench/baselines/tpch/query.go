package tpch

// Relation is how a column must compare with a constant.
type Relation int

// The relations that the queries use.
const (
	Less Relation = iota
	AtMost
	AtLeast
)

// Holds compares in plaintext.
func (r Relation) Holds(value, constant uint64) bool {
	switch r {
	case Less:
		return value < constant
	case AtMost:
		return value <= constant
	default:
		return value >= constant
	}
}

// Column has a value for each row, of a declared width.
type Column struct {
	Bits   int
	Values []uint64
}

// Bound is a condition with a secret constant.
type Bound struct {
	*Column
	Relation Relation
	Constant uint64
}

// Measure is a product of columns to add up. With no factors it counts.
type Measure struct {
	Decimals int
	Factors  [][]uint64
}

// At is the measure of one row.
func (m Measure) At(row int) uint64 {
	product := uint64(1)
	for _, factor := range m.Factors {
		product *= factor[row]
	}
	return product
}

// Group is the rows from Start up to End.
type Group struct {
	Key        []string
	Start, End int
}

// Query sums its measures, group by group, over the rows that are within all its bounds.
type Query struct {
	// Bounds come narrowest first, which suits a tree of products.
	Bounds   []Bound
	Measures []Measure
	Groups   []Group
}

// Rows is the length of every column.
func (q Query) Rows() int { return len(q.Bounds[0].Values) }

// Selects filters one row in plaintext.
func (q Query) Selects(row int) bool {
	for _, bound := range q.Bounds {
		if !bound.Relation.Holds(bound.Values[row], bound.Constant) {
			return false
		}
	}
	return true
}

package tpch

import (
	"slices"
)

// The widths are those of Kortekaas's Table III, and the constants are TPC-H's validation values.
const (
	dateBits     = 16
	quantityBits = 8
	discountBits = 4
)

// Q1 has the sums of quantity, price, discounted price, charge and discount, and the count. Its
// averages are quotients of those.
func Q1(items []Lineitem) Query {
	items, groups := group(items, func(l Lineitem) []string { return []string{l.ReturnFlag, l.LineStatus} })
	price := column(items, func(l Lineitem) uint64 { return l.Price })
	kept := column(items, func(l Lineitem) uint64 { return 100 - l.Discount })
	taxed := column(items, func(l Lineitem) uint64 { return 100 + l.Tax })
	return Query{
		Bounds: []Bound{{shipped(items), AtMost, Day(1998, 12, 1) - 90}},
		Measures: []Measure{
			{0, [][]uint64{quantity(items).Values}},
			{2, [][]uint64{price}},
			{4, [][]uint64{price, kept}},
			{6, [][]uint64{price, kept, taxed}},
			{2, [][]uint64{discount(items).Values}},
			{},
		},
		Groups: groups,
	}
}

// Q4 has a row for each order with a late line among the items. That subquery holds no secret.
func Q4(items []Lineitem, orders []Order) Query {
	late := map[uint64]bool{}
	for _, item := range items {
		late[item.Order] = late[item.Order] || item.Committed < item.Received
	}
	orders = slices.DeleteFunc(slices.Clone(orders), func(o Order) bool { return !late[o.Key] })
	orders, groups := group(orders, func(o Order) []string { return []string{o.Priority} })
	date := &Column{dateBits, column(orders, func(o Order) uint64 { return o.Date })}
	return Query{[]Bound{{date, AtLeast, Day(1993, 7, 1)}, {date, Less, Day(1993, 10, 1)}}, []Measure{{}}, groups}
}

// Q6 has five bounds and one sum.
func Q6(items []Lineitem) Query {
	date, rate := shipped(items), discount(items)
	return Query{
		Bounds: []Bound{
			{rate, AtLeast, 5}, {rate, AtMost, 7},
			{quantity(items), Less, 24},
			{date, AtLeast, Day(1994, 1, 1)}, {date, Less, Day(1995, 1, 1)},
		},
		Measures: []Measure{{4, [][]uint64{column(items, func(l Lineitem) uint64 { return l.Price }), rate.Values}}},
		Groups:   []Group{{End: len(items)}},
	}
}

func shipped(items []Lineitem) *Column {
	return &Column{dateBits, column(items, func(l Lineitem) uint64 { return l.Shipped })}
}

func quantity(items []Lineitem) *Column {
	return &Column{quantityBits, column(items, func(l Lineitem) uint64 { return l.Quantity })}
}

func discount(items []Lineitem) *Column {
	return &Column{discountBits, column(items, func(l Lineitem) uint64 { return l.Discount })}
}

func column[Row any](rows []Row, value func(Row) uint64) []uint64 {
	values := make([]uint64, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}

// group returns the rows in the order of their keys.
func group[Row any](rows []Row, key func(Row) []string) (sorted []Row, groups []Group) {
	sorted = slices.SortedStableFunc(slices.Values(rows), func(a, b Row) int { return slices.Compare(key(a), key(b)) })
	for i, row := range sorted {
		if i == 0 || !slices.Equal(key(row), key(sorted[i-1])) {
			groups = append(groups, Group{Key: key(row), Start: i})
		}
		groups[len(groups)-1].End = i + 1
	}
	return sorted, groups
}

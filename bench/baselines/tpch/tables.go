// Package tpch reads dbgen's files, and states TPC-H's Q1, Q4 and Q6 as filters and sums of integers.
package tpch

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Lineitem holds money and rates in hundredths, and dates in days since 1970.
type Lineitem struct {
	Order, Quantity, Price, Discount, Tax uint64
	ReturnFlag, LineStatus                string
	Shipped, Committed, Received          uint64
}

// Order has the columns that Q4 reads.
type Order struct {
	Key, Date uint64
	Priority  string
}

// ReadLineitems returns the first rows of the directory's lineitem.tbl.
func ReadLineitems(directory string, rows int) ([]Lineitem, error) {
	items, err := read(filepath.Join(directory, "lineitem.tbl"), rows, 16, func(l *line) Lineitem {
		return Lineitem{
			l.number(0, 1), l.number(4, 1), l.number(5, 100), l.number(6, 100), l.number(7, 100),
			l.fields[8], l.fields[9], l.date(10), l.date(11), l.date(12),
		}
	})
	if err == nil && len(items) < rows {
		return nil, fmt.Errorf("lineitem.tbl has %d rows, not %d", len(items), rows)
	}
	return items, err
}

// ReadOrders returns all of the directory's orders.tbl.
func ReadOrders(directory string) ([]Order, error) {
	return read(filepath.Join(directory, "orders.tbl"), math.MaxInt, 9, func(l *line) Order {
		return Order{l.number(0, 1), l.date(4), l.fields[5]}
	})
}

func read[Row any](path string, limit, columns int, parse func(*line) Row) ([]Row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var rows []Row
	lines := bufio.NewScanner(file)
	for len(rows) < limit && lines.Scan() {
		l := &line{fields: strings.Split(lines.Text(), "|")}
		if len(l.fields) < columns {
			return nil, fmt.Errorf("%s:%d: fewer than %d fields", path, len(rows)+1, columns)
		}
		if rows = append(rows, parse(l)); l.err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(rows), l.err)
		}
	}
	return rows, lines.Err()
}

// line collects the errors of its fields.
type line struct {
	fields []string
	err    error
}

// number is exact, since no TPC-H value has more digits than a float.
func (l *line) number(field int, unit float64) uint64 {
	value, err := strconv.ParseFloat(l.fields[field], 64)
	l.err = errors.Join(l.err, err)
	return uint64(math.Round(value * unit))
}

func (l *line) date(field int) uint64 {
	date, err := time.Parse(time.DateOnly, l.fields[field])
	l.err = errors.Join(l.err, err)
	return Day(date.Date())
}

// Day counts from 1970.
func Day(year int, month time.Month, day int) uint64 {
	return uint64(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / (24 * 60 * 60))
}

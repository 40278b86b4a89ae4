package main

import (
	"encoding/json"
	"log"
	"strconv"

	"tacit.dev/baselines/hades"
	"tacit.dev/baselines/kortekaas"
	"tacit.dev/baselines/nshedb"
	"tacit.dev/baselines/stock"
	"tacit.dev/baselines/tpch"
)

// printHadesSizes gives one chunk of line items, and the fewest whole chunks whose orders need two.
func printHadesSizes(out *json.Encoder) error {
	chunk := 1 << hades.Ring.LogN
	return out.Encode(map[string]any{"rows": []int{chunk, 5 * chunk}, "rowsPerChunk": chunk})
}

func printHades(out *json.Encoder, name, count, directory string) error {
	rows, err := strconv.Atoi(count)
	if err != nil || rows < 1 {
		return errUsage
	}
	query, err := readQuery(name, rows, directory)
	if err != nil {
		return err
	}
	key, err := stock.NewKey(hades.Ring)
	if err != nil {
		return err
	}
	reductions := []hades.Reduction{hades.Simple, hades.Optimized, hades.Hybrid}
	if name == "Q1" {
		// With hundreds of partial sums, the simple one would take longer than all the rest.
		reductions = reductions[1:]
	}
	log.Printf("HADES: %s on %d line items", name, rows)
	results, err := hades.Run(key, hades.MappingBits, query, reductions)
	if err != nil {
		return err
	}
	return printResults(out, rows, results...)
}

func printNshedb(out *json.Encoder, directory string) error {
	query, err := readQuery("Q6", 1<<nshedb.Ring.LogN, directory)
	if err != nil {
		return err
	}
	key, err := stock.NewKey(nshedb.Ring)
	if err != nil {
		return err
	}
	log.Printf("NSHEDB: Q6 on %d line items, which takes minutes", query.Rows())
	result, err := nshedb.Run(key, "Q6", query)
	if err != nil {
		return err
	}
	return printResults(out, query.Rows(), result)
}

func printKortekaas(out *json.Encoder, directory string) error {
	query, err := readQuery("Q6", 1<<kortekaas.Rings[0].LogN, directory)
	if err != nil {
		return err
	}
	var keys [2]*stock.Key
	for i, literal := range kortekaas.Rings {
		if keys[i], err = stock.NewKey(literal); err != nil {
			return err
		}
	}
	log.Printf("Kortekaas: Q6 on %d line items", query.Rows())
	result, err := kortekaas.Run(keys, "Q6", query)
	if err != nil {
		return err
	}
	return printResults(out, query.Rows(), result)
}

func readQuery(name string, rows int, directory string) (tpch.Query, error) {
	items, err := tpch.ReadLineitems(directory, rows)
	if err != nil {
		return tpch.Query{}, err
	}
	switch name {
	case "Q1":
		return tpch.Q1(items), nil
	case "Q4":
		orders, err := tpch.ReadOrders(directory)
		return tpch.Q4(items, orders), err
	case "Q6":
		return tpch.Q6(items), nil
	default:
		return tpch.Query{}, errUsage
	}
}

func printResults(out *json.Encoder, rows int, results ...tpch.Result) error {
	for _, result := range results {
		result.Rows = rows
		if err := out.Encode(result); err != nil {
			return err
		}
	}
	return nil
}

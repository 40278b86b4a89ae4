package tpch

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	lineitems = `1|1|1|1|23|100.29|0.05|0.02|N|O|1994-01-01|1994-02-12|1994-02-13|NONE|AIR|a|
1|1|1|2|24|200.00|0.07|0.00|A|F|1994-12-31|1994-02-12|1994-02-01|NONE|AIR|b|
2|1|1|1|1.00|300.00|0.07|0.00|A|F|1998-09-02|1994-02-12|1994-02-12|NONE|AIR|c|
3|1|1|1|1|400.00|0.06|0.00|R|F|1998-09-03|1994-02-12|1994-03-01|NONE|AIR|d|
`
	orders = `1|1|O|1.00|1993-07-01|5-LOW|Clerk#1|0|a|
2|1|O|1.00|1993-08-01|5-LOW|Clerk#1|0|b|
3|1|O|1.00|1993-10-01|2-HIGH|Clerk#1|0|c|
4|1|O|1.00|1993-08-01|5-LOW|Clerk#1|0|d|
`
)

func write(t *testing.T, lineitems string) string {
	directory := t.TempDir()
	for name, text := range map[string]string{"lineitem.tbl": lineitems, "orders.tbl": orders} {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

func TestQueriesAnswerAsSQLDoes(t *testing.T) {
	directory := write(t, lineitems)
	items, itemsErr := ReadLineitems(directory, 4)
	all, ordersErr := ReadOrders(directory)
	if itemsErr != nil || ordersErr != nil {
		t.Fatal(itemsErr, ordersErr)
	}
	for want, query := range map[string]Query{
		`[["A","F",25,500.00,465.0000,465.000000,0.14,2],["N","O",23,100.29,95.2755,97.181010,0.05,1]]`: Q1(items),
		`[["5-LOW",1]]`: Q4(items, all),
		`[[5.0145]]`:    Q6(items),
	} {
		totals := query.Totals()
		answer, err := query.Check(totals)
		if got, _ := json.Marshal(answer); err != nil || string(got) != want {
			t.Errorf("got %s, not %s: %v", got, want, err)
		}
		totals[0][0]++
		if _, err := query.Check(totals); err == nil {
			t.Errorf("a wrong total passed for %s", want)
		}
	}
}

func TestBadFilesAreErrors(t *testing.T) {
	for text, want := range map[string]string{
		lineitems: "has 4 rows, not 5",
		"1|2|\n":  ":1: fewer than 16 fields",
		strings.Replace(lineitems, "200.00", "x", 1):         ":2: ",
		strings.Replace(lineitems, "1998-09-03", "never", 1): ":4: ",
	} {
		if _, err := ReadLineitems(write(t, text), 5); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("expected %q, got %v", want, err)
		}
	}
}

// A table's life through gohbase. The arguments are ZooKeeper's address, and then a command that
// runs the lines of HBase's shell on its standard input, since gohbase cannot split a region.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/filter"
	"github.com/tsuna/gohbase/hrpc"
)

const (
	table = "go_check"
	rows  = 300
)

type option = func(hrpc.Call) error

// gohbase retries until a call's context ends.
var deadline, cancel = context.WithTimeout(context.Background(), 2*time.Minute)

func expect(actual, expected any) {
	if !reflect.DeepEqual(actual, expected) {
		log.Panicf("expected %v but got %v", expected, actual)
	}
}

func expectFailure(err error, class string) {
	if err == nil || !strings.Contains(err.Error(), class) {
		log.Panicf("expected %s but got %v", class, err)
	}
}

func must[T any](value T, err error) T {
	expect(err, nil)
	return value
}

func row(number int) string {
	return fmt.Sprintf("row-%04d", number)
}

func cell(family, text string) map[string]map[string][]byte {
	return map[string]map[string][]byte{family: {"text": []byte(text)}}
}

func put(number int, text string) *hrpc.Mutate {
	return must(hrpc.NewPutStr(deadline, table, row(number), cell("f", text)))
}

func get(client gohbase.Client, number int) (texts []string) {
	for _, found := range must(client.Get(must(hrpc.NewGetStr(deadline, table, row(number))))).Cells {
		texts = append(texts, string(found.Value))
	}
	return texts
}

func scan(client gohbase.Client, start, stop string, options ...option) (texts []string) {
	scanner := client.Scan(must(hrpc.NewScanRangeStr(deadline, table, start, stop, options...)))
	for {
		result, err := scanner.Next()
		if err == io.EOF {
			return texts
		}
		texts = append(texts, string(must(result, err).Cells[0].Value))
	}
}

// Calls that are made at once travel as a batch.
func load(client gohbase.Client, prefix string) {
	var calls sync.WaitGroup
	for number := 0; number < rows; number++ {
		calls.Add(1)
		go func(number int) {
			defer calls.Done()
			text := fmt.Sprint(prefix, number)
			must(client.Put(put(number, text)))
			expect(get(client, number), []string{text})
		}(number)
	}
	calls.Wait()
}

func checkScans(client gohbase.Client) {
	expect(len(scan(client, "", "", hrpc.NumberOfRows(7))), rows)
	expect(scan(client, row(99), row(102)), []string{"v99", "v100", "v101"})
	expect(scan(client, row(201), row(198), hrpc.Reversed()), []string{"v201", "v200", "v199"})
	nineties := filter.NewValueFilter(
		filter.NewCompareFilter(filter.Equal, filter.NewSubstringComparator("99")))
	expect(scan(client, "", "", hrpc.Filters(nineties)), []string{"v99", "v199", "v299"})
}

func checkChanges(client gohbase.Client) {
	for _, first := range []bool{true, false} {
		expect(must(client.CheckAndPut(put(2, "new"), "f", "text", []byte("v2"))), first)
	}
	longer := must(client.Append(must(hrpc.NewAppStr(deadline, table, row(2), cell("f", "er")))))
	expect(string(longer.Cells[0].Value), "newer")
	for _, total := range []int64{5, 10} {
		increment := must(hrpc.NewIncStrSingle(deadline, table, row(2), "f", "count", 5))
		expect(must(client.Increment(increment)), total)
	}
	must(client.Delete(must(hrpc.NewDelStr(deadline, table, row(2), nil))))
	expect(len(get(client, 2)), 0)

	_, err := client.Put(must(hrpc.NewPutStr(deadline, table, row(2), cell("missing", "v"))))
	expectFailure(err, "NoSuchColumnFamilyException")
	_, err = client.Get(must(hrpc.NewGetStr(deadline, "missing", row(2))))
	expect(err, gohbase.TableNotFound)
}

func split(number int) {
	shell := exec.Command(os.Args[2], os.Args[3:]...)
	shell.Stdin = strings.NewReader(fmt.Sprintf("split '%s', '%s'\n", table, row(number)))
	must(shell.Output())
}

func checkSnapshots(admin gohbase.AdminClient) {
	snapshot := must(hrpc.NewSnapshot(deadline, "go_snapshot", table))
	expect(admin.CreateSnapshot(snapshot), nil)
	expect(must(admin.ListSnapshots(hrpc.NewListSnapshots(deadline)))[0].GetTable(), table)
	expect(admin.DeleteSnapshot(snapshot), nil)
}

func main() {
	defer cancel()
	logrus.SetOutput(io.Discard)
	admin := gohbase.NewAdminClient(os.Args[1])
	client := gohbase.NewClient(os.Args[1])
	defer client.Close()

	create := hrpc.NewCreateTable(deadline, []byte(table), map[string]map[string]string{"f": nil},
		hrpc.SplitKeys([][]byte{[]byte(row(100)), []byte(row(200))}))
	expect(admin.CreateTable(create), nil)
	expectFailure(admin.CreateTable(create), "TableExistsException")
	listing := must(hrpc.NewListTableNames(deadline, hrpc.ListRegex("go_.*")))
	expect(string(must(admin.ListTableNames(listing))[0].Qualifier), table)
	expect(len(must(admin.ClusterStatus()).LiveServers), 1)

	load(client, "old")
	split(50)
	load(client, "v")
	split(150)
	checkScans(client)
	checkChanges(client)
	checkSnapshots(admin)

	expect(admin.DisableTable(hrpc.NewDisableTable(deadline, []byte(table))), nil)
	expect(admin.DeleteTable(hrpc.NewDeleteTable(deadline, []byte(table))), nil)
	_, err := client.Get(must(hrpc.NewGetStr(deadline, table, row(7))))
	expect(err, gohbase.TableNotFound)
}

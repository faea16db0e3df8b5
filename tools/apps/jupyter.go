package main

import (
	"encoding/json"
	"fmt"
	"net"
	"strings"
)

type jupyter struct {
	*host
	address, url string
}

func newJupyter(host *host) *jupyter {
	address := host.takeAddress()
	return &jupyter{host, address, "http://" + address}
}

func (j *jupyter) String() string {
	return fmt.Sprintf("JupyterLab  %s/lab  token %s", j.url, j.password)
}

func (j *jupyter) start() error {
	if err := j.seed(); err != nil {
		return err
	}
	ip, port, _ := net.SplitHostPort(j.address)
	server := j.command(j.conda("jupyter-lab"), "--no-browser", "--allow-root", "--ip="+ip, "--port="+port, "--ServerApp.port_retries=0",
		"--ServerApp.root_dir="+j.path("notebooks"),
		// These three would ask outside for news, for updates and for extensions.
		"--LabApp.news_url=None",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
		"--LabApp.extension_manager=readonly",
	)
	server.Env = append(server.Env, "JUPYTER_TOKEN="+j.password)
	return j.launch("jupyter", server, func() error { return newClient(j.ctx, j.url).get("/api/status?token=" + j.password).err })
}

func (j *jupyter) seed() error {
	return writeFiles(j.home, map[string]string{
		// Without an answer, every page would ask whether to fetch news.
		".jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings": `{"fetchNews": "false"}`,

		"notebooks/README.md":            "# Sales\n\nThe orders are in `data/orders.csv`; `analysis.ipynb` sums them.\n",
		"notebooks/inbox/one.txt":        "1",
		"notebooks/inbox/two.txt":        "2",
		"notebooks/inbox/three.txt":      "3",
		"notebooks/inbox/sorted/old.txt": "0",
		"notebooks/todo.txt":             "Check the totals\n",
		"notebooks/draft.txt":            "Green tea sells best in spring.\n",
		"notebooks/archive/winter.txt":   "Black tea sold best in winter.\n",
		"notebooks/reports/summary.md":   "# Summary\n\nNothing yet.\n",
		"notebooks/data/orders.csv":      ordersCSV(),
		"notebooks/analysis.ipynb": notebook("# Orders",
			"import csv\norders = list(csv.DictReader(open('data/orders.csv')))\nprint(len(orders), 'orders')",
			"print(sum(int(order['count']) for order in orders), 'packets')"),
	})
}

// ordersCSV has 2,000 orders, of 6,000 packets in all.
func ordersCSV() string {
	teas := []string{"sencha", "matcha", "assam", "ceylon", "oolong", "rooibos"}
	var rows strings.Builder
	rows.WriteString("order,tea,count,price\n")
	for i := range 2000 {
		fmt.Fprintf(&rows, "%d,%s,%d,%d.50\n", i+1, teas[i%len(teas)], i%5+1, i%len(teas)+3)
	}
	return rows.String()
}

// notebook returns a notebook that has not been run.
func notebook(heading string, sources ...string) string {
	cells := []object{{"id": "heading", "cell_type": "markdown", "metadata": object{}, "source": heading}}
	for i, source := range sources {
		cells = append(cells, object{
			"id": fmt.Sprint("code", i), "cell_type": "code", "metadata": object{}, "source": source,
			"execution_count": nil, "outputs": []object{},
		})
	}
	kernel := object{"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
	encoded, _ := json.Marshal(object{"nbformat": 4, "nbformat_minor": 5, "metadata": object{"kernelspec": kernel}, "cells": cells})
	return string(encoded)
}

// Command bench measures a binary beside Vercel's agent-browser and @playwright/cli, and prints Markdown tables:
// bench BINARY NODE_MODULES.
package main

import (
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/internal/testrig"
	"github.com/agentbrowser/agent-browser/internal/testsite"
)

type scenario struct {
	name    string
	rounds  int
	measure func(t *tool) float64
}

func scenarios(site string) []scenario {
	on := func(page, want string, args ...string) func(*tool) float64 {
		return func(t *tool) float64 {
			t.visit(site + page)
			return t.timed(want, args...)
		}
	}
	return []scenario{
		{"`get url`, ms", 15, on("/login", "/login", "get", "url")},
		{"`fill`, ms", 15, on("/login", "", "fill", "#email", "ada@example.com")},
		{"`click`, ms", 15, on("/login", "", "click", "#count")},
		{"`screenshot`, ms", 9, on("/login", "", "screenshot")},
		{"`snapshot -i`, small page, ms", 15, on("/login", "Password", "snapshot", "-i")},
		{"`snapshot -i`, 500 rows, ms", 3, on("/table?rows=500", "The end", "snapshot", "-i")},
		{"Full snapshot, 500 rows, kB", 1, func(t *tool) float64 { return float64(len(t.do("snapshot"))) / 1000 }},
		{"Cold start, ms", 3, func(t *tool) float64 {
			t.stop()
			return t.timed("Sign in", "open", site+"/login")
		}},
		{"Memory of 8 sessions, MB", 1, func(t *tool) (megabytes float64) {
			t.stop()
			defer t.stop()
			for i := range 8 {
				t.do("--session", fmt.Sprint("s", i), "open", site+"/login")
			}
			time.Sleep(2 * time.Second)
			for id := range testrig.Processes(t.Home) {
				megabytes += float64(testrig.Kilobytes(id, "Pss")) / 1024
			}
			return megabytes
		}},
	}
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

func main() {
	ours, _ := filepath.Abs(os.Args[1])
	nodeModules, _ := filepath.Abs(os.Args[2])
	tools, err := newTools(ours, nodeModules)
	if err != nil {
		log.Fatal(err)
	}
	var users []*testrig.User
	for _, t := range tools {
		defer t.Close()
		users = append(users, t.User)
	}
	testrig.CloseOnInterrupt(users...)
	site := httptest.NewServer(&testsite.Site{}).URL
	row := func(name string, cell func(*tool) string) {
		for _, t := range tools {
			name += " | " + cell(t)
		}
		fmt.Printf("| %s |\n", name)
	}
	row("Median", func(t *tool) string { return t.name })
	fmt.Println("|---|--:|--:|--:|")
	for _, s := range scenarios(site) {
		samples, order := map[*tool][]float64{}, slices.Clone(tools)
		for range s.rounds {
			for _, t := range order {
				samples[t] = append(samples[t], s.measure(t))
			}
			slices.Reverse(order) // whoever goes first has an edge
		}
		row(s.name, func(t *tool) string { return fmt.Sprintf("%.1f", median(samples[t])) })
	}
	row("Sign-in task: turns, tokens", func(t *tool) string {
		defer t.stop()
		turns, printed := t.task(site)
		return fmt.Sprintf("%d, %d", turns, len(printed)/4)
	})
	scaling(tools[0], site)
}

// scaling measures our tool alone, at sizes that the others take minutes over.
func scaling(t *tool, site string) {
	fmt.Println("\n| Ours alone | Median |\n|---|--:|")
	for _, rows := range []int{500, 5000, 50_000} {
		t.do("open", fmt.Sprintf("%s/table?rows=%d", site, rows), "--timeout", "120000")
		var samples []float64
		for range 3 {
			samples = append(samples, t.timed("The end", "snapshot", "-i", "--timeout", "120000"))
		}
		fmt.Printf("| `snapshot -i`, %d rows | %.0f ms |\n", rows, median(samples))
	}
	t.stop()
	var opening, clicking []float64
	for i := range 50 {
		opening = append(opening, t.timed("Sign in", "--session", fmt.Sprint("s", i), "open", site+"/login"))
	}
	for i := range 50 {
		clicking = append(clicking, t.timed("", "--session", fmt.Sprint("s", i), "click", "#count"))
	}
	fmt.Printf("| Opening each of 50 sessions | %.0f ms |\n| A first `click` in each of them | %.0f ms |\n", median(opening), median(clicking))
}

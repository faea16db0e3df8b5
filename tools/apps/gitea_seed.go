package main

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
)

// The database is new, so whatever is seeded is numbered from 1 in the order of this file.
const (
	repository    = "/alice/shop"
	repositoryAPI = "/api/v1/repos" + repository
)

var (
	issueAreas  = []string{"Cart", "Checkout", "Search", "Catalogue", "Invoices", "Shipping", "Accounts", "Reviews", "Coupons"}
	issueTopics = []string{
		"slow with many items", "add keyboard shortcuts", "document the settings", "totals are wrong", "is CSV supported?",
	}
)

func (g *gitea) seed() error {
	api := newClient(g.ctx, g.url)
	api.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("alice:"+g.password)))
	seedRepository(api)
	seedIssues(api)
	seedPullRequests(api)
	if api.err != nil {
		return api.err
	}
	return g.seedBoard()
}

func seedRepository(api *client) {
	api.post("/api/v1/user/repos", object{"name": "shop", "description": "A small tea shop", "default_branch": "main"})
	api.post(repositoryAPI+"/contents", object{"message": "Start the shop", "files": []object{
		newFile("README.md", "# Shop\n\nA small tea shop.\n\n## Running\n\n    python src/cart.py\n"),
		newFile("src/cart.py", "def total(items):\n    return sum(item.price * item.count for item in items)\n"),
		newFile("src/prices.json", `{"green": 4.5, "black": 3.8, "oolong": 6.2}`+"\n"),
		newFile("docs/shipping.md", "# Shipping\n\nOrders leave within two days.\n"),
	}})
	api.sendJSON(http.MethodPut, repositoryAPI+"/collaborators/bob", object{"permission": "write"})
}

func newFile(path, text string) object {
	return object{"operation": "create", "path": path, "content": []byte(text)}
}

// seedIssues makes 45 issues, of which every seventh is closed.
func seedIssues(api *client) {
	for _, label := range [][2]string{
		{"performance", "#fbca04"}, {"enhancement", "#84b6eb"}, {"documentation", "#0075ca"}, {"bug", "#ee0701"}, {"question", "#cc317c"},
		{"urgent", "#b60205"},
	} {
		api.post(repositoryAPI+"/labels", object{"name": label[0], "color": label[1]})
	}
	api.post(repositoryAPI+"/milestones", object{"title": "Version 1.0", "description": "The first release"})
	for i := range len(issueAreas) * len(issueTopics) {
		number, area, topic := i+1, issueAreas[i/len(issueTopics)], i%len(issueTopics)
		issue := object{
			"title":  area + ": " + issueTopics[topic],
			"body":   fmt.Sprintf("Seen in **%s**.\n\n- [ ] Reproduce it\n- [ ] Add a test", area),
			"labels": []int{topic + 1}, // the labels are in the topics' order
			"closed": number%7 == 0,
		}
		if number%3 == 0 {
			issue["milestone"] = 1
		}
		if number%4 == 0 {
			issue["assignees"] = []string{"bob"}
		}
		api.post(repositoryAPI+"/issues", issue)
		if number%5 == 0 {
			api.post(fmt.Sprintf("%s/issues/%d/comments?sudo=bob", repositoryAPI, number), object{"body": "I would like to know too."})
		}
	}
}

func seedPullRequests(api *client) {
	for _, pull := range []struct{ branch, title, path, text string }{
		{"discounts", "Add discounts", "src/discount.py", "def discounted(price, percent):\n    return price * (100 - percent) / 100\n"},
		{"returns", "Describe returns", "docs/returns.md", "# Returns\n\nUnopened tea may be returned for 30 days.\n"},
	} {
		files := []object{newFile(pull.path, pull.text)}
		api.post(repositoryAPI+"/contents?sudo=bob", object{"new_branch": pull.branch, "message": pull.title, "files": files})
		api.post(repositoryAPI+"/pulls?sudo=bob", object{"base": "main", "head": pull.branch, "title": pull.title, "body": "Ready."})
	}
}

// seedBoard posts the site's own forms, as boards have no API.
func (g *gitea) seedBoard() error {
	site := newClient(g.ctx, g.url)
	site.postForm("/user/login", url.Values{"user_name": {"alice"}, "password": {g.password}}).get(repository)
	site.header.Set("X-Csrf-Token", site.cookie("_csrf"))
	// The template's columns are Backlog, To Do, In Progress and Done.
	site.postForm(repository+"/projects/new", url.Values{"title": {"Roadmap"}, "template_type": {"1"}})
	site.postForm(repository+"/issues/projects", url.Values{"id": {"1"}, "issue_ids": {"1,2,3,4,5,6,8,9"}})
	for column, issues := range map[int][]int{2: {4, 5}, 3: {6, 8}, 4: {9}} {
		var cards []object
		for place, issue := range issues {
			cards = append(cards, object{"issueID": issue, "sorting": place})
		}
		site.post(fmt.Sprintf("%s/projects/1/%d/move", repository, column), object{"issues": cards})
	}
	return site.err
}

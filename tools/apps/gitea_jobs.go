package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const newIssueFlow = `# flow: 1
# description: File an issue
# sites: 127.0.0.1
# access: write
# param: title = "Add gift cards"
# param: body = "For the holidays."

open ${repository}/issues/new
fill 'role=textbox[name=Title]' '{{title}}'
fill 'placeholder=Leave a comment' '{{body}}'
click 'role=button[name="Create Issue"]'
`

const newIssueRows = `title,body
Stock: sencha,12 left
Stock: matcha,"3 left, order more"
Stock: assam,None
Stock: pu'er,½ a cake
`

func (g *gitea) signIn() string {
	return "open " + g.url + `/user/login && fill label=Username alice && fill label=Password --secret apps && press Enter`
}

func (g *gitea) jobs(folder string) []job {
	open := "open " + g.url + repository
	return []job{{
		name:  "gitea: file an issue with labels and an attachment",
		files: map[string]string{"trace.txt": "KeyError: 'oolong'\n"},
		steps: []step{
			{run: open + `/issues/new && snapshot -i`},
			{run: `fill @{textbox "Title"} 'Oolong has no price' && fill @{textbox "Leave a comment"} 'The trace is attached.' &&
				upload @{button "Drop files} trace.txt && wait --text 'Copy link' && click @{: Labels} --diff`},
			{run: `click @{"bug"} && click @{"urgent"} && click 'role=textbox[name=Title]'`},
			{run: `click 'role=button[name="Create Issue"]' && get title`, prints: "- Oolong has no price -"},
		},
		check: all(
			g.rows(`SELECT content, label.name FROM issue JOIN issue_label ON issue_id = issue.id JOIN label ON label.id = label_id
				WHERE issue.name = 'Oolong has no price' ORDER BY 2`, "The trace is attached.|bug", "The trace is attached.|urgent"),
			g.rows(`SELECT attachment.name, size FROM attachment JOIN issue ON issue_id = issue.id
				WHERE issue.name = 'Oolong has no price'`, "trace.txt|19"),
		),
	}, {
		name: "gitea: set labels and an assignee with select",
		steps: []step{
			{run: open + `/issues/10 && snapshot -i`},
			{run: `select @{: Labels} bug urgent question && select ~assignees alice`},
		},
		check: all(
			g.rows(`SELECT name FROM issue_label JOIN label ON label.id = label_id WHERE issue_id = 10 ORDER BY 1`, "bug", "question", "urgent"),
			g.rows(`SELECT count(*) FROM issue_assignees WHERE issue_id = 10 AND assignee_id = 1`, "1"),
		),
	}, {
		name: "gitea: file an issue in one brief call",
		steps: []step{{
			run:    open + `/issues && click '~new issue' && form 'title=Tins are dented' comment=Two. labels=bug --submit --brief`,
			prints: "# Tins are dented",
		}},
		check: g.rows(`SELECT content, label.name FROM issue JOIN issue_label ON issue_id = issue.id JOIN label ON label.id = label_id
			WHERE issue.name = 'Tins are dented'`, "Two.|bug"),
	}, {
		name: "gitea: merge a pull request",
		steps: []step{
			{run: open + `/pulls && click 'text=Add discounts' && click 'role=button[name="Create merge commit"]' --diff`},
			{run: `check @{checkbox "Delete Branch} && click @{button "Create merge commit"} && read`, prints: "merged commit"},
		},
		check: all(
			g.rows(`SELECT has_merged FROM pull_request WHERE head_branch = 'discounts'`, "1"),
			g.git("src/discount.py", "ls-tree", "--name-only", "main", "src/discount.py"),
			g.git("", "branch", "--list", "discounts"),
		),
	}, {
		name: "gitea: approve a pull request",
		steps: []step{
			{run: open + `/pulls/47 && click 'text=Files Changed' && click .js-btn-review --diff`},
			{run: `fill @{textbox "Review comment"} 'Reads well.' && click @{button "Approve"} && read`, prints: "approved these changes"},
		},
		check: g.rows(`SELECT type, content FROM review WHERE issue_id = 47`, "1|Reads well."),
	}, {
		name: "gitea: drag a card to another column",
		steps: []step{
			{run: open + `/projects && click text=Roadmap`},
			{run: `drag '.issue-card >> has="Cart: add keyboard shortcuts"' '.project-column >> has="In Progress" >> .cards' --diff`},
		},
		check: g.column(2, "In Progress"),
	}, {
		name:  "gitea: drag a card by its link onto a column's title",
		steps: []step{{run: open + `/projects/1 && drag 'text=Cart: is CSV supported' 'text="Backlog"'`, prints: "it is now item"}},
		check: g.column(5, "Backlog"),
	}, {
		name: "gitea: drag a card onto another, by refs",
		steps: []step{
			{run: open + `/projects/1 && snapshot -i`},
			{run: `drag @{link "Cart: document the settings"} @{link "Checkout: totals are wrong"} --diff`},
		},
		check: g.column(3, "Done"),
	}, {
		name: "gitea: preview an issue, by a tab that has no role",
		steps: []step{
			{run: open + `/issues/new && snapshot -i`},
			{run: `fill @{textbox "Title"} 'Offer samples' && fill @{textbox "Leave a comment"} '## Small tins' &&
				click @{"Preview"} --diff`, prints: `heading "Small tins"`},
			{run: `snapshot`},
			{run: `click @{button "Create Issue"} && get title`, prints: "- Offer samples -"},
		},
		check: g.rows(`SELECT content FROM issue WHERE name = 'Offer samples'`, "## Small tins"),
	}, {
		name: "gitea: comment on an issue, after wait --load networkidle",
		steps: []step{
			{run: open + `/issues/11 && wait --load networkidle && fill 'placeholder=Leave a comment' 'An index would help.'`},
			{run: `click 'role=button[name=Comment]' && wait --load networkidle && read`, prints: "An index would help."},
		},
		check: g.rows(`SELECT content FROM comment WHERE issue_id = 11 AND type = 0`, "An index would help."),
	}, {
		name: "gitea: rename an issue, by what --diff prints",
		steps: []step{
			{run: open + `/issues/12 && click 'role=button[name=Edit]' --diff`, omits: "still busy"},
			{run: `fill @{textbox} 'Search: focus with a slash' && click @{button "Save"} --diff`,
				prints: `heading "Search: focus with a slash #12"`, omits: "still busy"},
		},
		check: g.rows(`SELECT name FROM issue WHERE id = 12`, "Search: focus with a slash"),
	}, {
		name: "gitea: close the issues that a search finds",
		steps: []step{
			{run: open + `/issues && fill role=searchbox Invoices && press Enter && check 'title=all items' --diff`},
			{run: `click @{button "Close"} && get count '#issue-list .flex-item'`, prints: "\n0"},
		},
		check: g.rows(`SELECT id FROM issue WHERE is_closed AND id % 7 != 0 AND NOT is_pull`, "22", "23", "24", "25"),
	}, {
		name: "gitea: edit a file and commit it",
		steps: []step{
			{run: open + `/src/branch/main/docs/shipping.md && click 'role=link[name="Edit File"]' && wait --text 'Orders leave' && snapshot -i`},
			{run: `type @{textbox "Editor content"} '  Tracking (free'`},
			{run: `click 'role=button[name="Commit Changes"]' && get url`, prints: "/src/branch/main/docs/shipping.md"},
		},
		check: g.git("# Shipping\n\nOrders leave within two days.\n  Tracking (free", "show", "main:docs/shipping.md"),
	}, {
		name:      "gitea: file four issues with flow run --each",
		isSeveral: true,
		files: map[string]string{
			".agent-browser/flows/new-issue.ab": strings.ReplaceAll(newIssueFlow, "${repository}", g.url+repository),
			"issues.csv":                        newIssueRows,
		},
		steps: []step{{run: `flow run new-issue --each issues.csv`}},
		check: g.rows(`SELECT name, content FROM issue WHERE name LIKE 'Stock:%' ORDER BY id`,
			"Stock: sencha|12 left", "Stock: matcha|3 left, order more", "Stock: assam|None", "Stock: pu'er|½ a cake"),
	}, {
		name:  "gitea: extract every page of open issues",
		reads: true,
		steps: []step{
			{run: open + `/issues`},
			{run: `extract '#issue-list .flex-item' --field title=.issue-title --csv --next 'role=link[name=Next]' -o open.csv`},
		},
		check: func() error {
			extracted, err := os.ReadFile(filepath.Join(folder, "open.csv"))
			if err != nil {
				return err
			}
			titles := strings.Split(strings.TrimSpace(string(extracted)), "\n")[1:]
			slices.Sort(titles)
			return g.rows(`SELECT name FROM issue WHERE NOT is_closed AND NOT is_pull ORDER BY name`, titles...)()
		},
	}}
}

// rows checks what a query of the database returns, with | between columns.
func (g *gitea) rows(query string, want ...string) check {
	return equals(strings.Join(want, "\n"), func() (string, error) { return g.query(query) })
}

func (g *gitea) query(query string) (string, error) {
	const script = `import sqlite3, sys
for row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2]): print(*row, sep="|")`
	return g.output(g.conda("python"), "-c", script, g.path("gitea", "data", "gitea.db"), query)
}

// column checks where an issue's card is on the board.
func (g *gitea) column(issue int, want string) check {
	const query = `SELECT title FROM project_issue JOIN project_board ON project_board.id = project_board_id WHERE issue_id = %d`
	return g.rows(fmt.Sprintf(query, issue), want)
}

// git checks what a git command prints in the repository.
func (g *gitea) git(want string, args ...string) check {
	return equals(want, func() (string, error) {
		return g.output(g.conda("git"), append([]string{"--git-dir", g.path("gitea", "repositories", repository+".git")}, args...)...)
	})
}

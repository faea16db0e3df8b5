package main

import (
	"fmt"
	"strings"
)

// replays are the steps that follow a recording: the flow runs in a fresh session, over 20 rows, and as a Playwright test.
// Each run gives the parameter title a value that begins with the flow's name.
func replays(name, recordedTitle string) []step {
	return []step{
		{run: fmt.Sprintf(`flow save %s --param 'title=%s' && flow show %[1]s && state save login.json`, name, recordedTitle), omits: "@e"},
		{run: fmt.Sprintf(`close && state load login.json && flow run %s --param 'title=%[1]s afresh'`, name)},
		{run: fmt.Sprintf(`flow run %s --each %[1]s.csv --parallel 4 --timeout 60000`, name), prints: "20/20 done, 0 failed"},
		{run: fmt.Sprintf(`flow run %s --each %[1]s.csv --parallel 4 --resume`, name), prints: "20 rows were done before"},
		{run: fmt.Sprintf(`flow export %s --playwright`, name)},
		{test: name, env: []string{"PARAM_TITLE=" + name + " exported"}, prints: "1 passed"},
	}
}

// twentyRows is a file for replays.
func twentyRows(name string) map[string]string {
	var rows strings.Builder
	rows.WriteString("title\n")
	for i := range 20 {
		fmt.Fprintf(&rows, "%s row %d\n", name, i+1)
	}
	return map[string]string{name + ".csv": rows.String(), "note.txt": "A note\n"}
}

func (g *gitea) flowJobs() []job {
	site := " --param site=" + g.url + " --param repo=alice/shop"
	return []job{{
		name:      "gitea: record a flow, and replay it afresh, over 20 rows and under Playwright",
		isSeveral: true,
		files:     twentyRows("restock"),
		steps: append([]step{
			{run: "flow record && open " + g.url + repository + `/issues && snapshot -i`},
			{run: `click @{link "New Issue"} && snapshot -i`},
			{run: `fill @{textbox "Title"} 'restock first' && fill @{textbox "Leave a comment"} 'See the note.' &&
				upload @{button "Drop files} note.txt && wait --text 'Copy link' && select @{: Milestone} 'Version 1.0' && click @{: Labels} --diff`},
			{run: `click @{"urgent"} && snapshot -i`},
			{run: `click @{textbox "Title"} && click @{button "Create Issue"}`},
		}, replays("restock", "restock first")...),
		check: g.rows(`SELECT count(*), count(DISTINCT issue.name) FROM issue JOIN issue_label ON issue_label.issue_id = issue.id
			JOIN attachment ON attachment.issue_id = issue.id WHERE issue.name LIKE 'restock %' AND milestone_id = 1 AND label_id = 6`, "23|23"),
	}, {
		name:      "gitea: use the bundled commands",
		isSeveral: true,
		steps: []step{
			{run: `flow run gitea-new-issue --param 'title=Lids & "tins"' --param body=Loose.` + site, prints: `"number":`},
			{run: `flow run gitea-issues` + site, prints: `"title":"Lids & \"tins\""`},
			{run: `flow run gitea-issues --param query=Coupons` + site, prints: "is CSV supported?", omits: "Cart:"},
			{run: `js 'const {result} = await flows.giteaIssues({site: "` + g.url + `", repo: "alice/shop", state: "all"});
				result.filter(issue => issue.number <= 45 && issue.labels.length).reduce((sum, issue) => sum + issue.number, 0)'`, prints: "1035"},
		},
		check: g.rows(`SELECT content FROM issue WHERE name = 'Lids & "tins"'`, "Loose."),
	}}
}

func (w *wordPress) flowJobs() []job {
	site := " --param site=" + w.url
	return []job{{
		name:      "wordpress: record a flow, and replay it afresh, over 20 rows and under Playwright",
		isSeveral: true,
		files:     twentyRows("harvest"),
		steps: append([]step{
			{run: "flow record && open " + w.url + `/wp-admin/edit-tags.php?taxonomy=category && snapshot -i`},
			{run: `click @{button "Screen Options"} && snapshot -i`},
			{run: `fill @{textbox "Name"} 'harvest first' && select @{combobox "Parent Category"} Guides &&
				fill @{textbox "Description"} 'From the garden.' && click @{button "Add New Category"}`},
		}, replays("harvest", "harvest first")...),
		check: w.rows(`SELECT count(*), count(DISTINCT name) FROM wp_terms JOIN wp_term_taxonomy USING (term_id)
			WHERE name LIKE 'harvest %' AND description = 'From the garden.' AND parent > 0`, "23|23"),
	}, {
		name:      "wordpress: use the bundled commands",
		isSeveral: true,
		steps: []step{
			{run: `flow run wordpress-new-post --param 'title=Pots & "cups"' --param content=Warm.` + site, prints: `"status":"draft"`},
			{run: `flow run wordpress-posts --param status=draft --param query=cups` + site, prints: `"title":"Pots & \"cups\""`},
			{run: `open ` + w.url + `/wp-login.php?action=logout && click "text=log out" &&
				flow run wordpress-posts` + site, prints: "Tasting assam", omits: "cups"},
		},
		check: w.rows(`SELECT post_status, post_content FROM wp_posts WHERE post_title = 'Pots & "cups"' AND post_type = 'post'`, "draft|Warm."),
	}}
}

func (j *jupyter) flowJobs() []job {
	site := " --param site=" + j.url
	return []job{{
		name: "jupyter: use the bundled commands, and write a file through the API",
		steps: []step{
			{run: `flow run jupyter-files` + site, prints: `"path":"analysis.ipynb"`},
			{run: `flow run jupyter-notebook --param path=analysis.ipynb` + site, prints: `"type":"code"`},
			{run: `js 'const {value} = (await page.cookiesGet()).cookies.find(cookie => cookie.name === "_xsrf");
				const body = {type: "file", format: "text", content: "Sent."};
				await page.fetch("/api/contents/sent.txt", {method: "PUT", headers: {"X-XSRFToken": value}, body})'`},
		},
		check: j.holds("sent.txt", "Sent."),
	}}
}

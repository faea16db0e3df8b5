package main

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var guard = flag.String("guard", "", "once signed in, do the jobs in a session that is read-only, or in one that must confirm each write")

// guarded is an application whose jobs can be run under a rule on writes.
type guarded interface {
	// records returns all that a job could change.
	records() (string, error)
	// safeAddresses are those to which it sends a POST that only reads.
	safeAddresses() string
}

func (g *gitea) safeAddresses() string { return g.url + "/*/markup," + g.url + "/-/fetch-redirect" }

func (w *wordPress) safeAddresses() string { return w.url + "/wp-admin/async-upload.php?fetch=3" }

func (g *gitea) records() (string, error) {
	return g.queryAll("issue", "comment", "label", "issue_label", "issue_assignees", "milestone", "attachment", "project", "project_issue",
		"review", "pull_request", "release", "branch", "repository", "user", "email_address")
}

func (g *gitea) queryAll(tables ...string) (all string, err error) {
	for _, table := range tables {
		columns := "*"
		if table == "user" {
			columns = "name, full_name, location" // the rest notes each visit
		}
		rows, err := g.query(fmt.Sprintf("SELECT %s FROM `%s`", columns, table))
		if err != nil {
			return "", err
		}
		all += rows
	}
	return all, nil
}

// records leaves out the empty draft, and the theme's empty styles, that WordPress makes for a GET of its editor.
func (w *wordPress) records() (string, error) {
	return w.query(`SELECT * FROM wp_posts WHERE post_status != 'auto-draft' AND post_type != 'wp_global_styles';
		SELECT * FROM wp_terms JOIN wp_term_taxonomy USING (term_id) LEFT JOIN wp_term_relationships USING (term_taxonomy_id)
			WHERE taxonomy != 'wp_theme';
		SELECT * FROM wp_comments; SELECT * FROM wp_users; SELECT * FROM wp_usermeta WHERE meta_key = 'nickname';
		SELECT option_value FROM wp_options WHERE option_name IN ('blogname', 'blogdescription', 'start_of_week', 'default_category')`)
}

func (j job) onlyReads() bool { return j.reads || j.goal != nil && j.check == nil }

// suitsGuard leaves out tasks and many jobs in one when writes are confirmed, and a task that signs in when the session is read-only.
func (j job) suitsGuard() bool {
	if *guard == "write" {
		return j.goal == nil && !j.isSeveral
	}
	return j.goal == nil || !j.goal.signedOut
}

// doReadOnly passes a reading job that is done, and a writing one that is refused and has changed nothing.
func (j job) doReadOnly(browser *browser, application guarded) error {
	before, err := application.records()
	if err != nil {
		return err
	}
	browser.variables = []string{"AGENT_BROWSER_READ_ONLY=1", "AGENT_BROWSER_SAFE_ADDRESSES=" + application.safeAddresses()}
	failure := j.work(browser)
	_, _ = browser.run("close")
	after, err := application.records()
	switch {
	case err != nil:
		return err
	case after != before:
		changed := slices.DeleteFunc(strings.Split(after, "\n"), func(row string) bool { return strings.Contains(before, row) })
		return fmt.Errorf("the records have changed: %.1000s", strings.Join(changed, "\n"))
	case j.onlyReads():
		return failure
	case failure == nil || !browser.wasRefused:
		return fmt.Errorf("it did not end at the refusal of its write: %w", failure)
	}
	return nil
}

var (
	confirmationID = regexp.MustCompile("`deny (c_\\w+)`")
	chainJoint     = regexp.MustCompile(`\s&&\s+`)
)

// runApproving runs a chain one command at a time, and approves each write as a person would.
func (b *browser) runApproving(chain string) (all string, err error) {
	for _, command := range chainJoint.Split(chain, -1) {
		printed, err := b.call(command)
		for asked := confirmationID.FindStringSubmatch(printed); asked != nil; asked = confirmationID.FindStringSubmatch(printed) {
			b.approvals, all = b.approvals+1, all+printed+"\n"
			printed, err = b.call("confirm", asked[1])
		}
		if all += printed + "\n"; err != nil {
			return all, err
		}
	}
	return all, nil
}
